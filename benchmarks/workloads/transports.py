"""Stand-ins for the network, which hand an SDK the bytes that a `Server` answers."""

import json
import struct
import zlib
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any, Protocol

import httpx2

from benchmarks.workloads.shapes import Json, encode

Body = bytes | Iterable[bytes]
"""A whole reply, or the frames of a stream."""


class Server(Protocol):
    def answer(self) -> tuple[int, Body]:
        """The status and body for the request that is being made."""

    async def wait(self) -> None:
        """Awaited by async clients before the answer and after each frame."""


class Constant:
    def __init__(self, body: Body) -> None:
        self._answer = (200, body)

    def answer(self) -> tuple[int, Body]:
        return self._answer

    async def wait(self) -> None:
        pass


def sse(event: Json) -> bytes:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


def aws_frame(kind: str, payload: Json) -> bytes:
    """One message of `application/vnd.amazon.eventstream`."""
    string_type, headers = 7, b""
    for name, value in {":event-type": kind, ":content-type": "application/json", ":message-type": "event"}.items():
        headers += bytes([len(name)]) + name.encode() + struct.pack(">BH", string_type, len(value)) + value.encode()
    body = encode(payload)
    prelude = _with_checksum(struct.pack(">II", 16 + len(headers) + len(body), len(headers)))
    return _with_checksum(prelude + headers + body)


def _with_checksum(data: bytes) -> bytes:
    return data + struct.pack(">I", zlib.crc32(data))


async def paced(frames: Iterable[bytes], server: Server) -> AsyncIterator[bytes]:
    for frame in frames:
        yield frame
        await server.wait()


def http_client(server: Server, is_async: bool) -> Any:
    def respond(request: httpx2.Request) -> httpx2.Response:
        status, body = server.answer()
        if isinstance(body, bytes):
            return httpx2.Response(status, headers={"content-type": "application/json"}, content=body)
        frames: Iterator[bytes] | AsyncIterator[bytes] = paced(body, server) if is_async else iter(body)
        return httpx2.Response(status, headers={"content-type": "text/event-stream"}, content=frames)

    async def respond_later(request: httpx2.Request) -> httpx2.Response:
        await server.wait()
        return respond(request)

    if is_async:
        return httpx2.AsyncClient(transport=httpx2.MockTransport(respond_later), trust_env=False)
    return httpx2.Client(transport=httpx2.MockTransport(respond), trust_env=False)
