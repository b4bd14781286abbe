"""A tool call from an MCP client to a server in the same process."""

import asyncio
from typing import Any

from mcp import Client
from mcp.server import MCPServer
from mcp.shared import _otel
from opentelemetry.trace import NoOpTracer

from benchmarks.workloads.shapes import PROMPT, PROSE, REPLY, Call, Shape, Usage
from benchmarks.workloads.transports import Body, Server

# The SDK has no switch for its own spans, and a bare call is to make none.
_otel._tracer = NoOpTracer()


def caller(shape: Shape, server: Server) -> Call:
    tides = MCPServer("tides", log_level="ERROR")

    @tides.tool()
    async def look_up(question: str, notes: list[str]) -> str:
        return REPLY

    async def stay_connected() -> None:
        async with Client(tides) as client:
            await client.call_tool("look_up", arguments)  # The first call lists the tools as well.
            connected.set_result(client)
            await asyncio.Event().wait()

    arguments = {"question": PROMPT, "notes": [PROSE] * 3 * shape.rounds}
    loop = asyncio.new_event_loop()
    connected: asyncio.Future[Client] = loop.create_future()
    session = loop.create_task(stay_connected())
    either: list[asyncio.Future[Any]] = [connected, session]
    loop.run_until_complete(asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED))
    if session.done():
        session.result()
    client = connected.result()
    return lambda: session.get_loop().run_until_complete(client.call_tool("look_up", arguments))


def reply(shape: Shape, usage: Usage) -> Body:
    return b""
