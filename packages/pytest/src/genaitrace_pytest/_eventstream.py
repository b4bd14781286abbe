"""The frames of an AWS event stream: two lengths, a checksum, headers, a payload and another checksum."""

import base64
import re
import struct
import zlib
from collections.abc import Callable, Iterator

CONTENT_TYPE = "application/vnd.amazon.eventstream"
_PRELUDE = struct.Struct(">III")
_CHECKSUM = struct.Struct(">I")
_VALUE_LENGTH = struct.Struct(">H")
# By a header value's type. The other two types, bytes and text, start with their length.
_VALUE_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}
# Bedrock wraps a model's or an agent's own output in base64.
_WRAPPED = re.compile(rb'("bytes"\s*:\s*")((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)"')


def frame(headers: bytes, payload: bytes) -> bytes:
    """One frame around already encoded headers."""
    lengths = struct.pack(">II", _PRELUDE.size + len(headers) + len(payload) + _CHECKSUM.size, len(headers))
    message = lengths + _CHECKSUM.pack(zlib.crc32(lengths)) + headers + payload
    return message + _CHECKSUM.pack(zlib.crc32(message))


def rewrite(stream: bytes, change: Callable[[bytes], bytes]) -> bytes:
    """Pass every header value and payload through `change`, and give each frame its new lengths and checksums."""

    def change_wrapped(match: re.Match[bytes]) -> bytes:
        return match[1] + base64.b64encode(change(base64.b64decode(match[2]))) + b'"'

    pieces = []
    for headers, payload in _split(stream):
        changed = change(_WRAPPED.sub(change_wrapped, payload))
        pieces.append(changed if headers is None else frame(b"".join(_rewrite_headers(headers, change)), changed))
    return b"".join(pieces)


def _rewrite_headers(headers: bytes, change: Callable[[bytes], bytes]) -> Iterator[bytes]:
    while headers:
        type_at = 1 + headers[0]
        start = type_at + 1
        if headers[type_at] in _VALUE_SIZES:
            end = start + _VALUE_SIZES[headers[type_at]]
            yield headers[:end]
        else:
            end = start + _VALUE_LENGTH.size + _VALUE_LENGTH.unpack_from(headers, start)[0]
            value = change(headers[start + _VALUE_LENGTH.size : end])
            yield headers[:start] + _VALUE_LENGTH.pack(len(value)) + value
        headers = headers[end:]


def _split(stream: bytes) -> Iterator[tuple[bytes | None, bytes]]:
    """Each frame's headers and payload. From the first frame that is cut or corrupt, None and the remaining bytes."""
    start = 0
    while len(stream) - start >= _PRELUDE.size:
        length, headers_length, _ = _PRELUDE.unpack_from(stream, start)
        whole = stream[start : start + length]
        payload_start = _PRELUDE.size + headers_length
        headers, payload = whole[_PRELUDE.size : payload_start], whole[payload_start : -_CHECKSUM.size]
        if frame(headers, payload) != whole:
            break
        yield headers, payload
        start += length
    if start < len(stream):
        yield None, stream[start:]
