import asyncio

import pytest


def _talk(s, ask):
    mcp = pytest.importorskip("mcp")
    server = pytest.importorskip("mcp.server").MCPServer("atlas", log_level="CRITICAL")

    def answer(text):
        if s.fails:
            raise mcp.MCPError(code=-32050, message=s.local.error)
        return text()

    @server.tool(structured_output=False)
    def find(city: str):
        image = mcp.types.ImageContent(type="image", data=s.image_base64, mime_type="image/png")
        return [answer(lambda: s.local.result), image]

    @server.prompt()
    def greet(name: str):
        return answer(lambda: s.never.prompt)

    async def talk():
        async with mcp.Client(server) as client:
            await ask(client)

    asyncio.run(talk())


def tool(s):
    _talk(s, lambda client: client.call_tool("find", {"city": s.local.argument}))


def prompt(s):
    _talk(s, lambda client: client.get_prompt("greet", {"name": s.local.variable}))


SCENARIOS = [tool, prompt]
WITH_IMAGE = [tool]
