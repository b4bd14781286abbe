import asyncio
import inspect
from contextlib import nullcontext, suppress

import pytest
from mcp import Client, MCPError, types
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.shared import _otel
from opentelemetry.trace import SpanKind, StatusCode

import genaitrace

SECRET = "heron-7731"


@pytest.fixture(autouse=True)
def native_spans(genai, monkeypatch):
    """The SDK's own spans go to the global provider. Show them here, so that a duplicate would be seen."""
    monkeypatch.setattr(_otel._tracer, "_real_tracer", genai.tracer)


@pytest.fixture(params=["auto", "legacy"])
def talk(request):
    return lambda conversation, **options: converse(conversation, mode=request.param, **options)


def library():
    server = MCPServer("library", log_level="CRITICAL")

    @server.tool()
    @genaitrace.tool
    def shelve(title: str) -> dict[str, str]:
        return {"shelved": title}

    @server.tool()
    def burn(title: str) -> str:
        raise ValueError(f"will not burn {title}")

    @server.tool()
    def refuse(title: str) -> str:
        raise MCPError(code=-32050, message=f"refused {title}")

    @server.tool()
    async def wait() -> str:
        await asyncio.Event().wait()

    @server.tool()
    async def consult(ctx: Context) -> str:
        await ctx.session.send_ping()
        await ctx.session.send_tool_list_changed()
        return "done"

    @server.tool()
    def reserve(ctx: Context) -> str | types.InputRequiredResult:
        return "reserved" if ctx.request_state else types.InputRequiredResult(request_state="checking")

    @server.tool()
    def lend(card: bool) -> str:
        if not card:
            raise MCPError(code=-32050, message="no card")
        return "lent"

    @server.prompt()
    def review(title: str) -> str:
        return f"Review {title}"

    @server.resource("books://catalogue")
    def catalogue() -> str:
        return "many"

    return server


def converse(conversation, **options):
    async def run():
        async with Client(library(), **options) as client:
            try:
                return await conversation(client)
            except MCPError as error:
                return error

    return asyncio.run(run())


def pair(genai, name):
    sent, received = (span for span in genai.spans if span.name == name)
    assert (sent.kind, received.kind) == (SpanKind.CLIENT, SpanKind.SERVER)
    assert received.parent.span_id == sent.context.span_id
    return sent, received


def everything(genai):
    return repr([(dict(span.attributes), span.status.description, span.events) for span in genai.spans]) + repr(
        [dict(event.attributes) for event in genai.events]
    )


def test_a_tool_call_has_one_span_on_each_side(genai, talk):
    result = talk(lambda client: client.call_tool("shelve", {"title": SECRET}))

    assert result.structured_content == {"shelved": SECRET}
    for span in pair(genai, "tools/call shelve"):
        assert span.attributes["mcp.method.name"] == "tools/call"
        assert span.attributes["gen_ai.operation.name"] == "execute_tool"
        assert span.attributes["gen_ai.tool.name"] == "shelve"
        assert span.attributes["mcp.protocol.version"].startswith("202")
        assert span.status.status_code is StatusCode.UNSET
    assert [span.name for span in genai.spans if "shelve" in span.name] == ["tools/call shelve"] * 2
    assert {span.instrumentation_scope.name for span in genai.spans} == {"genaitrace"}
    assert SECRET not in everything(genai)


def test_messages_and_sessions_are_measured_on_both_sides(genai, talk):
    talk(lambda client: client.call_tool("shelve", {"title": "Emma"}))

    for side in ("client", "server"):
        points = genai.metrics[f"mcp.{side}.operation.duration"]
        [call] = (point for point in points if point.attributes["mcp.method.name"] == "tools/call")
        assert call.count == 1
        assert call.attributes["gen_ai.tool.name"] == "shelve"
        assert "jsonrpc.request.id" not in call.attributes
        assert tuple(call.explicit_bounds)[-3:] == (60, 120, 300)
        assert [point.count for point in genai.metrics[f"mcp.{side}.session.duration"]] == [1]


def test_arguments_results_and_prompt_variables_are_recorded_when_asked_for(genai, talk):
    genaitrace.configure(capture="SPAN_ONLY")

    talk(lambda client: client.call_tool("shelve", {"title": "Emma"}))
    talk(lambda client: client.get_prompt("review", {"title": "Persuasion"}))

    for span in pair(genai, "tools/call shelve"):
        assert genai.content("gen_ai.tool.call.arguments", span) == {"title": "Emma"}
        assert genai.content("gen_ai.tool.call.result", span) == {"shelved": "Emma"}
    for span in pair(genai, "prompts/get review"):
        assert span.attributes["gen_ai.prompt.name"] == "review"
        assert genai.content("gen_ai.prompt.variables", span) == {"title": "Persuasion"}


def test_a_resource_is_named_in_an_attribute_without_its_credentials(genai, talk):
    talk(lambda client: client.read_resource(f"books://reader:{SECRET}@catalogue?key={SECRET}"))

    assert {span.attributes["mcp.resource.uri"] for span in pair(genai, "resources/read")} == {"books://catalogue"}
    assert SECRET not in everything(genai)


@pytest.mark.parametrize(("tool", "error_type"), [("burn", "tool_error"), ("refuse", "-32050")])
def test_a_failed_tool_fails_both_spans_without_quoting_content(genai, talk, tool, error_type):
    talk(lambda client: client.call_tool(tool, {"title": SECRET}))

    for span in pair(genai, f"tools/call {tool}"):
        assert (span.status.status_code, span.attributes["error.type"]) == (StatusCode.ERROR, error_type)
    assert SECRET not in everything(genai)


def test_a_request_that_the_server_does_not_know_fails_only_the_sender(genai, talk):
    request = types.Request(method="library/dust", params={})

    error = talk(lambda client: client.session.send_request(request, types.EmptyResult))

    sent, received = pair(genai, "library/dust")
    assert error.code == -32601
    assert sent.attributes["rpc.status_code"] == received.attributes["rpc.status_code"] == "-32601"
    assert (sent.status.status_code, received.status.status_code) == (StatusCode.ERROR, StatusCode.UNSET)
    assert "error.type" not in received.attributes


def test_a_cancelled_call_ends_its_spans(genai, talk):
    async def give_up(client):
        with suppress(TimeoutError):
            await asyncio.wait_for(client.call_tool("wait"), 0.2)

    talk(give_up)

    assert {span.attributes["error.type"] for span in pair(genai, "tools/call wait")} == {
        "asyncio.exceptions.CancelledError"
    }


def test_what_a_server_sends_is_traced_into_the_client(genai):
    converse(lambda client: client.call_tool("consult"), mode="legacy")

    _, handler = pair(genai, "tools/call consult")
    request, received = pair(genai, "ping")
    notification, _ = pair(genai, "notifications/tools/list_changed")
    assert request.parent.span_id == notification.parent.span_id == handler.context.span_id
    assert request.attributes["jsonrpc.request.id"] == received.attributes["jsonrpc.request.id"]
    assert "jsonrpc.request.id" not in notification.attributes


def test_a_tool_span_around_the_call_takes_its_attributes(genai, talk):
    async def call(client):
        with genaitrace.agent("librarian"), genaitrace.tool("shelve"):
            await client.call_tool("shelve", {"title": "Emma"})

    talk(call)

    tool, received = genai.span("execute_tool shelve"), genai.span("tools/call shelve")
    assert tool.attributes["mcp.method.name"] == "tools/call"
    assert received.parent.span_id == tool.context.span_id
    assert genai.span("invoke_agent").attributes["genaitrace.agent.tool_calls"] == 1
    methods = [point.attributes["mcp.method.name"] for point in genai.metrics["mcp.client.operation.duration"]]
    assert methods.count("tools/call") == 1


def test_a_call_counts_as_a_tool_call_of_its_agent(genai, talk):
    async def call(client):
        with genaitrace.agent("librarian"):
            await client.call_tool("shelve", {"title": "Emma"})

    talk(call)

    assert genai.span("invoke_agent").attributes["genaitrace.agent.tool_calls"] == 1


@pytest.mark.parametrize("covered", [False, True], ids=["bare", "in a tool span"])
def test_a_call_that_takes_several_rounds_counts_once(genai, covered):
    async def call(client):
        with genaitrace.agent("librarian"), genaitrace.tool("reserve") if covered else nullcontext():
            await client.call_tool("reserve")

    converse(call)

    assert len([span for span in genai.spans if span.kind is SpanKind.SERVER and "reserve" in span.name]) == 2
    assert genai.span("invoke_agent").attributes["genaitrace.agent.tool_calls"] == 1


@pytest.mark.parametrize("card", [False, True], ids=["fails again", "succeeds"])
def test_a_tool_span_has_the_outcome_of_its_retry(genai, talk, card):
    async def call(client):
        with genaitrace.tool("lend"):
            for arguments in ({"card": False}, {"card": card}):
                with suppress(MCPError):
                    await client.call_tool("lend", arguments)

    talk(call)

    attributes = genai.span("execute_tool lend").attributes
    assert attributes.get("error.type") == attributes.get("rpc.status_code") == (None if card else "-32050")


@pytest.mark.skipif("middleware" not in inspect.signature(Client).parameters, reason="needs client middleware")
def test_a_call_through_client_middleware_has_one_span(genai, talk):
    async def pass_on(message, call_next):
        return await call_next(message)

    talk(lambda client: client.call_tool("shelve", {"title": "Emma"}), middleware=[pass_on])

    pair(genai, "tools/call shelve")
    assert {span.instrumentation_scope.name for span in genai.spans} == {"genaitrace"}


def test_suppression_silences_the_sdks_own_spans_too(genai, talk):
    with genaitrace.suppress():
        talk(lambda client: client.call_tool("shelve", {"title": "Emma"}))

    assert not genai.spans
    assert not genai.metrics


def test_uninstrumenting_gives_the_sdk_its_own_spans_back(genai):
    genaitrace.uninstrument()

    converse(lambda client: client.call_tool("burn", {"title": "Emma"}), mode="legacy")

    assert {"MCP send tools/call burn", "tools/call burn"} <= {span.name for span in genai.spans}
    assert not genai.metrics
