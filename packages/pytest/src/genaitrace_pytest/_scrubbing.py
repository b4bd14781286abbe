"""Scrubs vcrpy's requests and responses at the last moment, as a cassette is written."""

import copy
import json
import os
from typing import Any

from vcr.filters import decode_response  # type: ignore[import-untyped]
from vcr.request import Request  # type: ignore[import-untyped]
from vcr.util import read_body  # type: ignore[import-untyped]

from genaitrace_pytest import _eventstream as eventstream
from genaitrace_pytest._secrets import PLACEHOLDER, Secrets, is_secret_header


class ScrubbingPersister:
    """Stands before the real persister, so that no record mode, filter or hook can write a secret back."""

    def __init__(self, persister: Any) -> None:
        self._persister = persister
        self.load_cassette = persister.load_cassette

    def save_cassette(self, path: str, cassette: dict[str, Any], serializer: Any) -> None:
        secrets = Secrets()
        secrets.learn_environment()
        # Twice, because a value may be quoted before the place that shows it to be a secret.
        for _ in range(2):
            requests = [scrub_request(request, secrets) for request in cassette["requests"]]
            responses = [scrub_response(response, secrets) for response in cassette["responses"]]
        self._persister.save_cassette(path, {**cassette, "requests": requests, "responses": responses}, serializer)


def scrub_request(request: Any, secrets: Secrets) -> Any:
    headers = {name: _scrub_header(name, value, secrets) for name, value in request.headers.items()}
    uri = _scrub_text(request.uri, secrets)
    return Request(request.method, uri, secrets.scrub(body_of(request)) or None, headers)


def scrub_response(response: dict[str, Any], secrets: Secrets) -> dict[str, Any]:
    response = decode_response(copy.deepcopy(response))
    headers = {
        name: [_scrub_header(name, value, secrets) for value in values] for name, values in response["headers"].items()
    }
    named = {name.lower(): name for name in headers}
    first = {lower: headers[name][0] for lower, name in named.items()}
    if first.get("content-encoding", "identity") != "identity":
        raise ValueError(
            f"The cassette was not written: a reply compressed with {first['content-encoding']!r} cannot be scrubbed."
            " Send `Accept-Encoding: gzip` while recording."
        )
    body = _to_bytes(response["body"].get("string"))
    is_event_stream = first.get("content-type", "").startswith(eventstream.CONTENT_TYPE)
    scrubbed = eventstream.rewrite(body, secrets.scrub) if is_event_stream else secrets.scrub(body)
    headers.pop(named.get("set-cookie"), None)
    if scrubbed != body and "content-length" in named:
        headers[named["content-length"]] = [str(len(scrubbed))]
    return {**response, "headers": headers, "body": {"string": scrubbed}}


def body_of(request: Any) -> bytes:
    return _to_bytes(read_body(request))


def _to_bytes(body: Any) -> bytes:
    if body is None or isinstance(body, bytes | bytearray):
        return bytes(body or b"")
    # For aiohttp's `json=` and forms, vcrpy keeps the caller's own object.
    return (body if isinstance(body, str) else json.dumps(body, default=lambda value: type(value).__name__)).encode()


def _scrub_header(name: str, value: Any, secrets: Secrets) -> str:
    text = os.fsdecode(value) if isinstance(value, bytes) else str(value)
    if not is_secret_header(name):
        return _scrub_text(text, secrets)
    secrets.learn_header(os.fsencode(text))
    return PLACEHOLDER.decode()


def _scrub_text(text: str, secrets: Secrets) -> str:
    return os.fsdecode(secrets.scrub(os.fsencode(text)))
