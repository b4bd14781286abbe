"""An agent that calls a tool on an MCP server in another process. Both sides land in one trace:

genaitrace run -- python examples/mcp_agent.py
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters, stdio_client
from mcp.server import MCPServer

import genaitrace

genaitrace.instrument()
server = MCPServer("timetable")
SAILINGS = {"Bergen": ["08:15", "16:30"], "Stavanger": ["11:00"]}


@server.tool()
def next_ferries(destination: str) -> list[str]:
    """List today's sailings to a port."""
    with genaitrace.retrieval(query=destination) as search:
        search.documents = [{"id": f"timetable/{destination}"}]
        return SAILINGS.get(destination, [])


@genaitrace.agent("travel")
async def plan_trip(destination: str) -> str:
    # The SDK gives a server next to no environment unless told to, and the OpenTelemetry settings are in there.
    command = StdioServerParameters(command=sys.executable, args=[__file__, "serve"], env=dict(os.environ))
    async with Client(stdio_client(command)) as timetable:
        sailings = await timetable.call_tool("next_ferries", {"destination": destination})
    return f"Ferries to {destination}: {', '.join(sailings.structured_content['result'])}"


if __name__ == "__main__":
    if sys.argv[1:] == ["serve"]:
        server.run()
    else:
        print(asyncio.run(plan_trip("Bergen")))
