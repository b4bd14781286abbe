"""Finds keys, signatures and account ids in bytes, and puts placeholders in their place."""

import os
import re
from urllib.parse import quote_from_bytes

PLACEHOLDER = b"SCRUBBED"
# Digits stay digits, so that an ARN stays an ARN and a JSON number a number.
NUMERIC_PLACEHOLDER = b"999999999999"

_SECRET_HEADER = re.compile(
    r"(?<!www-)auth|cookie|(?<!idempotency-)key$|token$|secret|password|signature|(?<!allow-)credential"
    r"|organi[sz]ation|project|account|workspace|tenant",
    re.IGNORECASE,
)
_SECRET_VARIABLE = re.compile(
    r"(_KEY|APIKEY|TOKEN|SECRET|PASSWORD|_CLOUD_PROJECT|_(KEY|ORG|PROJECT|ACCOUNT|WORKSPACE)_ID)$", re.IGNORECASE
)
# A request may carry headers for the provider to pass on, as to an MCP server.
_HEADERS_IN_JSON = re.compile(rb'"headers"\s*:\s*\{(?:[^"{}]|"(?:[^"\\]|\\.)*+")*+\}')
_HEADER_IN_JSON = re.compile(rb'("([\w-]+)"\s*:\s*")((?:[^"\\]|\\.)+)"')
# Not a bare `signature`, which a thinking block has, nor `account_id`, which an application's own tool may take.
_FIELD = (
    rb"(?:api[-_]?key|(?:access|refresh|id|session|security|auth|authorization|bearer|subject)[-_]?token|authorization"
    rb"|client[-_]?(?:secret|assertion)|private[-_]?key|secret[-_]?access[-_]?key|access[-_]?key[-_]?id|password)"
)
_PARAMETER = rb"(?:key|token|sig|signature|assertion|x-(?:amz|goog)-(?:signature|credential|security-token))"
_COLON, _SLASH = rb"(?::|%3[Aa])", rb"(?:/|%2[Ff])"
_TOKEN_SHAPES = (
    rb"sk-[\w*-]{16,}",  # OpenAI and Anthropic, also as an error message masks it
    rb"ek_[0-9a-f]{20,}",  # OpenAI's short-lived keys
    rb"(?:org-|proj_|wrkspc_)[A-Za-z0-9]{20,}",
    rb"AIza[\w-]{35}(?![\w+-])",
    rb"ya29\.[\w.-]{16,}",
    rb"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    rb"(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/]{40,}(?:=|\b)=?",
    rb"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",  # JSON Web Tokens
)
# In each, group 1 is the secret.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        # Not in the middle of a word or of base64, though a JSON or URL escape may come before.
        rb"(?:(?<![\w+-])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))(" + b"|".join(_TOKEN_SHAPES) + rb")",
        rb"arn" + (_COLON + rb"[a-z0-9-]*") * 3 + _COLON + rb"(\d{12})",
        rb"(?i:account(?:[-_ ]?id)?|bucketOwner)\W{1,8}(\d{12})\b",
        rb"projects" + _SLASH + rb"([\w.:-]+)" + _SLASH + rb"locations",
        rb"(?:projects/|project_number:|[?&]project=)(\d{6,})",
        rb"@([a-z0-9-]+)\.iam\.gserviceaccount\.com",
        rb"://([^/\s\"@:]*:[^/\s\"@]+)@",
        rb"\bSignature=([0-9a-f]{64})",
        rb"(?i)(?:^|[?&]|&amp;|\\u0026)(?:" + _PARAMETER + rb"|" + _FIELD + rb")=([^&\s\"'\\<#)]+)",
        rb"(?i)\"(?:x-)?" + _FIELD + rb"\"\s*:\s*\"((?:[^\"\\]|\\.)+)\"",
        rb"(?i)\\\"(?:x-)?" + _FIELD + rb"\\\"\s*:\s*\\\"([^\"\\]+)\\\"",  # JSON inside a JSON string
        rb"(?i)\"client_secret\"\s*:\s*\{[^{}]*?\"value\"\s*:\s*\"([^\"]+)\"",
        rb"(?i)<" + _FIELD + rb">([^<]+)</",
    )
]


def is_secret_header(name: str) -> bool:
    return _SECRET_HEADER.search(name) is not None


class Secrets:
    """Knows a secret by its shape or its place, and from then on by its value, wherever that turns up."""

    def __init__(self) -> None:
        self._values: set[bytes] = set()

    def learn_environment(self) -> None:
        for name, value in os.environ.items():
            if _SECRET_VARIABLE.search(name):
                self._learn(os.fsencode(value))

    def learn_header(self, value: bytes) -> None:
        """Learn a secret header's value, also without a scheme such as `Bearer`, or as a cookie's value."""
        self._learn(value)
        if with_scheme := re.fullmatch(rb"\w+ (\S+)", value):
            self._learn(with_scheme[1])
        for name, cookie in re.findall(rb'([\w.-]+)="?([^;,\s"]+)', value):
            if name.lower() not in (b"domain", b"path", b"expires", b"max-age", b"signedheaders"):
                self._learn(cookie)

    def scrub(self, data: bytes) -> bytes:
        data = _HEADERS_IN_JSON.sub(lambda headers: _HEADER_IN_JSON.sub(self._replace_header, headers[0]), data)
        for pattern in _PATTERNS:
            data = pattern.sub(self._replace, data)
        for value in sorted(self._values, key=len, reverse=True):
            data = data.replace(value, _placeholder(value))
        return data

    def _replace_header(self, match: re.Match[bytes]) -> bytes:
        opening, name, value = match.groups()
        if not is_secret_header(name.decode()):
            return match[0]
        self.learn_header(value)
        return opening + PLACEHOLDER + b'"'

    def _replace(self, match: re.Match[bytes]) -> bytes:
        self._learn(match[1])
        start, end = match.start(1) - match.start(), match.end(1) - match.start()
        return match[0][:start] + _placeholder(match[1]) + match[0][end:]

    def _learn(self, value: bytes) -> None:
        # A key such as `ollama` or a project called `analytics` is also a word that a model may write.
        if len(value) >= (16 if value.isalpha() else 8):
            self._values |= {value, quote_from_bytes(value, safe="").encode()}


def _placeholder(value: bytes) -> bytes:
    return NUMERIC_PLACEHOLDER if value.isdigit() else PLACEHOLDER
