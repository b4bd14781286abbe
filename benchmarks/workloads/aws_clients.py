"""boto3 and aiobotocore clients whose requests a `Server` answers in place of the network."""

import asyncio
import io
from collections.abc import AsyncIterator, Iterator
from types import SimpleNamespace
from typing import Any

import boto3  # type: ignore[import-untyped]
from botocore.awsrequest import AWSResponse  # type: ignore[import-untyped]

from benchmarks.workloads.transports import Body, Server, paced

_ACCOUNT = {"region_name": "us-east-1", "aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}


def client(service: str, server: Server) -> Any:
    def respond(request: Any, **_: object) -> Any:
        status, body = server.answer()
        return AWSResponse(request.url, status, _headers(body), _Raw(body))

    made = boto3.client(service, **_ACCOUNT)
    made.meta.events.register("before-send", respond)
    return made


def async_client(service: str, server: Server) -> Any:
    from aiobotocore.awsrequest import AioAWSResponse  # type: ignore[import-untyped]
    from aiobotocore.session import get_session  # type: ignore[import-untyped]

    async def respond(request: Any, **_: object) -> Any:
        await server.wait()
        status, body = server.answer()
        return AioAWSResponse(request.url, status, _headers(body), _AsyncRaw(body, server))

    # It never opens a connection, so it works on any event loop and has nothing to close.
    made = asyncio.run(get_session().create_client(service, **_ACCOUNT).__aenter__())
    made.meta.events.register("before-send", respond)
    return made


def _headers(body: Body) -> dict[str, str]:
    content_type = "application/json" if isinstance(body, bytes) else "application/vnd.amazon.eventstream"
    return {"x-amzn-requestid": "req-1", "content-type": content_type}


class _Raw(io.BytesIO):
    """What botocore uses of urllib3's response."""

    def __init__(self, body: Body) -> None:
        super().__init__(body if isinstance(body, bytes) else b"")
        self._frames = [body] if isinstance(body, bytes) else body

    def stream(self, *_: object, **__: object) -> Iterator[bytes]:
        return iter(self._frames)


class _AsyncRaw:
    """What aiobotocore uses of aiohttp's response."""

    def __init__(self, body: Body, server: Server) -> None:
        async def read() -> Body:
            return body

        async def iter_chunks() -> AsyncIterator[tuple[bytes, bool]]:
            async for frame in paced([body] if isinstance(body, bytes) else body, server):
                yield frame, True

        self.read, self.content = read, SimpleNamespace(iter_chunks=iter_chunks)

    def close(self) -> None:
        pass
