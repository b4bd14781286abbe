"""`@genaitrace.tool` together with the SDKs' own ways of making a function into a tool."""

import asyncio
from typing import Literal

import pytest

import genaitrace
from tests.core.model import ask


def find(city: str, cabin: Literal["first", "economy"] = "economy", limit: int = 3) -> str:
    """Find flights.

    Args:
        city: Where to.
    """
    return f"{limit} to {city}"


async def find_later(city: str, limit: int = 3) -> str:
    """Find flights."""
    return find(city, limit=limit)


@pytest.mark.parametrize("ours", ["inside", "outside"])
def test_anthropics_tool_decorator_stacks_in_either_order(genai, mode, ours):
    anthropic = pytest.importorskip("anthropic")
    if not hasattr(anthropic, "beta_tool"):
        pytest.skip("This SDK has no tool decorator.")
    function, theirs = mode.pick((find, anthropic.beta_tool), (find_later, anthropic.beta_async_tool))
    stacked = theirs(genaitrace.tool(function)) if ours == "inside" else genaitrace.tool(theirs(function))
    oslo, rome = {"city": "Oslo", "limit": "2"}, {"city": "Rome"}

    with genaitrace.agent("a"):
        ask(("rome", function.__name__, rome), ("oslo", function.__name__, oslo))
        assert mode.call(stacked.call(oslo)) == "2 to Oslo"

    assert (type(stacked), stacked.to_dict()) == (type(theirs(function)), theirs(function).to_dict())
    assert genai.span("execute_tool").attributes["gen_ai.tool.call.id"] == "oslo"


def test_a_tool_may_take_the_model_that_openai_parsed(genai):
    openai, pydantic = pytest.importorskip("openai"), pytest.importorskip("pydantic")

    class Find(pydantic.BaseModel):
        city: str
        limit: int = 3

    name = openai.pydantic_function_tool(Find)["function"]["name"]

    with genaitrace.agent("a"):
        ask(("rome", name, {"city": "Rome"}), ("oslo", name, {"city": "Oslo"}))
        genaitrace.tool(name)(lambda request: None)(Find(city="Oslo"))

    assert genai.span("execute_tool").attributes["gen_ai.tool.call.id"] == "oslo"


@pytest.mark.parametrize("function", [find, find_later])
def test_google_declares_a_decorated_function_as_it_does_the_original(function):
    declaration = pytest.importorskip("google.genai.types").FunctionDeclaration
    if not hasattr(declaration, "from_callable_with_api_option"):
        pytest.skip("This SDK needs a client to declare a function.")
    declare = declaration.from_callable_with_api_option

    assert declare(callable=genaitrace.tool(function)) == declare(callable=function)


@pytest.mark.parametrize("function", [find, find_later])
def test_an_mcp_server_lists_and_runs_a_decorated_function_with_one_span(genai, function):
    mcp = pytest.importorskip("mcp")
    from mcp.server.mcpserver import MCPServer

    async def use(tool):
        server = MCPServer("flights")
        server.tool()(tool)
        async with mcp.Client(server) as client:
            result = await client.call_tool(function.__name__, {"city": "Oslo"})
            return (await client.list_tools()).tools, result.content, sorted(genai.tools)

    plain = asyncio.run(use(function))
    genai.clear()

    assert asyncio.run(use(genaitrace.tool(function))) == plain
