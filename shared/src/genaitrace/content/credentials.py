"""Recognises credentials, which are recorded in no mode."""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

MASK = "[credential]"

_NAME = (
    r"(?:authorization(?:[-_]?token)?|cookie|password|passwd|passphrase|credentials?|(?:api|app|client|webhook)[-_]?secret"
    r"|(?:api|access|secret|private|subscription)[-_ ]?key(?:[-_]?id)?"
    r"|(?:api|access|auth|bearer|refresh|security|session)[-_ ]?token)"
)
_FIELD = re.compile(rf"{_NAME}\Z", re.IGNORECASE)
_HEADER = re.compile(r"auth|cookie|credential|key|password|secret|signature|token", re.IGNORECASE)
_USERINFO = re.compile(r"(?<=://)[^\s/?#\"<>]+@")
_SECRET_PARAMETER = re.compile(
    rf"([?&][\w-]{{0,32}}(?:{_NAME}|key|secret|token|sig|signature)=)[^\s&#\"'<>]+", re.IGNORECASE
)

# Each pattern's group is kept, and the rest of its match is masked.
_IN_ERRORS = [
    re.compile(pattern)
    for pattern in (
        r"(\?)(?=[\w.%-]{1,64}=)[^\s\"'<>]+",
        r"(?i)(header value:? b?['\"]?)[^'\"\n]+",
        r"(?i)\b((?:bearer|basic) )(?![a-z]{1,16}\b(?![-.]\w))[\w.~+/=*-]+",
        rf"(?i)({_NAME}(?: provided)?\\?['\"]? ?[:=] ?\\?['\"]?(?:(?:bearer|basic) )?+)(?!\[credential)[^\s,;'\"\\]+",
        r"\b()(?:(?:sk|pk|rk|gsk|xai|hf|pplx|nvapi|bedrock-api-key)[-_]|AIza|AKIA|ASIA|ABSK|ya29\.|eyJ)[\w.*+/=-]{8,}",
    )
]
# Where the errors of httpx and its SDKs, of google-genai, and of aiohttp keep the request that failed.
_REQUESTS = [attrgetter(path) for path in ("request", "response.request", "response.request_info", "request_info")]
_SHORTEST_KEY = 6  # Masking a stand-in such as "x" or "none" would garble the message.
_MOST_CAUSES = 8


def is_credential(field: str) -> bool:
    return _FIELD.search(field[-32:]) is not None


def masked_urls(text: str) -> str:
    """`text` without the passwords and keys in its URLs."""
    if "://" not in text:
        return text
    return _SECRET_PARAMETER.sub(rf"\1{MASK}", _USERINFO.sub(f"{MASK}@", text))


def masked_error(text: str, sent: list[str]) -> str:
    """An error's text without the credentials that were `sent`, and without whatever looks like one."""
    for secret in sent:
        text = text.replace(secret, MASK)
    text = _USERINFO.sub(f"{MASK}@", text)
    for pattern in _IN_ERRORS:
        text = pattern.sub(rf"\1{MASK}", text)
    return text


def sent_with(error: BaseException | None, request: Any) -> list[str]:
    """The credentials of `request` and of any behind `error`, longest first. A server may quote them in any words."""
    found = set(_in_request(request) if request is not None else ())
    for _ in range(_MOST_CAUSES):
        if error is None:
            break
        for request_of in _REQUESTS:
            try:
                found.update(_in_request(request_of(error)))
            except Exception:  # Most errors have no request, and httpx says so with a RuntimeError.
                pass
        error = error.__cause__ or error.__context__
    return sorted((secret for secret in found if len(secret) >= _SHORTEST_KEY), key=len, reverse=True)


def _in_request(request: Any) -> Iterator[str]:
    url = urlsplit(str(request.url))
    yield unquote(url.password or url.username or "")
    for name, value in (*request.headers.items(), *parse_qsl(url.query)):
        if _HEADER.search(name):
            secret = (value.decode("latin-1") if isinstance(value, bytes) else value).strip()  # botocore's are bytes.
            yield secret
            yield secret.rpartition(" ")[2]
