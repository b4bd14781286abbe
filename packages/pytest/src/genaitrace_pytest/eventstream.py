"""The frames of an AWS event stream: two lengths, a checksum, headers, a payload and another checksum."""

import struct
import zlib
from collections.abc import Iterator

CONTENT_TYPE = "application/vnd.amazon.eventstream"
_PRELUDE = struct.Struct(">III")
_CHECKSUM = struct.Struct(">I")


def frame(headers: bytes, payload: bytes) -> bytes:
    """One frame around already encoded headers."""
    lengths = struct.pack(">II", _PRELUDE.size + len(headers) + len(payload) + _CHECKSUM.size, len(headers))
    message = lengths + _CHECKSUM.pack(zlib.crc32(lengths)) + headers + payload
    return message + _CHECKSUM.pack(zlib.crc32(message))


def split(stream: bytes) -> Iterator[tuple[bytes | None, bytes]]:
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
