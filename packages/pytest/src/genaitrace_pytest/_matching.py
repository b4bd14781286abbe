"""Matches a live request, which has its secrets or dummies for them, with a recorded one, which has placeholders."""

import json
import re
from collections.abc import Callable
from functools import cache, wraps
from typing import Any
from urllib.parse import unquote

from genaitrace_pytest._scrubbing import body_of, scrub_request
from genaitrace_pytest._secrets import NUMERIC_PLACEHOLDER, PLACEHOLDER, Secrets

Matcher = Callable[[Any, Any], object]

_PLACEHOLDERS = re.compile(f"{PLACEHOLDER.decode()}|{NUMERIC_PLACEHOLDER.decode()}")
_CONTEXT = 60


def _canonical_body(request: Any) -> str:
    body = body_of(request)
    if boundary := re.search(r'boundary="?([^";]+)', str(request.headers.get("content-type"))):
        body = body.replace(boundary[1].encode(), b"boundary")
    try:
        return json.dumps(json.loads(body), sort_keys=True)
    except ValueError:
        return body.decode("latin-1")


# In place of vcrpy's matchers of the same names. HTTP libraries differ in a method's case and in what they escape.
_PARTS: dict[str, Callable[[Any], str]] = {
    "method": lambda request: request.method.upper(),
    "host": lambda request: str(request.host),
    "path": lambda request: unquote(request.path),
    "query": lambda request: str(request.query),
    "uri": lambda request: unquote(request.uri),
    "body": _canonical_body,
}


def after_scrubbing(matchers: list[Matcher]) -> list[Matcher]:
    """The same matchers, blind to secrets."""

    # vcrpy tries each matcher on each recorded request, and scrubbing a long conversation takes milliseconds.
    @cache
    def scrubbed(request: Any) -> Any:
        return scrub_request(request, Secrets())

    def adapt(matcher: Matcher) -> Matcher:
        is_built_in = getattr(matcher, "__module__", None) == "vcr.matchers"
        part = _PARTS.get(matcher.__name__) if is_built_in else None

        @wraps(matcher)
        def match(live: Any, recorded: Any) -> object:
            live, recorded = scrubbed(live), scrubbed(recorded)
            return _assert_fits(part(live), part(recorded)) if part else matcher(live, recorded)

        return match

    return [adapt(matcher) for matcher in matchers]


def _assert_fits(live: str, recorded: str) -> bool:
    """A placeholder stands for any one value, since what was known to be a secret then may not be known now."""
    if live == recorded:
        return True
    pieces = _PLACEHOLDERS.split(recorded)
    if len(pieces) > 1 and re.fullmatch(r"[\w.:=+/%~-]+".join(map(re.escape, pieces)), live):
        return True
    pairs = enumerate(zip(live, recorded, strict=False))
    differs_at = next((at for at, (a, b) in pairs if a != b), min(len(live), len(recorded)))
    around = slice(max(differs_at - _CONTEXT, 0), differs_at + _CONTEXT)
    raise AssertionError(f"sent:     {live[around]}\nrecorded: {recorded[around]}")
