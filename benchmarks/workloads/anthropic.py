"""Messages."""

from typing import Any

from anthropic import Anthropic, AsyncAnthropic

from benchmarks.workloads import anthropic_wire
from benchmarks.workloads.shapes import Call, Shape, Usage, encode
from benchmarks.workloads.transports import Body, Server, http_client, sse


def caller(shape: Shape, server: Server) -> Call:
    client: Any = (AsyncAnthropic if shape.is_async else Anthropic)(
        api_key="dummy", http_client=http_client(server, shape.is_async)
    )
    request = {"model": anthropic_wire.MODEL, **anthropic_wire.request(shape)}
    if shape.chunks:
        request["stream"] = True
    if shape.api == "raw":
        return lambda: client.messages.with_raw_response.create(**request).parse()
    return lambda: client.messages.create(**request)


def reply(shape: Shape, usage: Usage) -> Body:
    if shape.chunks:
        return [sse(event) for event in anthropic_wire.events(shape, usage)]
    return encode(anthropic_wire.message(usage))
