import time

import pytest
from google.genai import _extra_utils

import genaitrace
from genaitrace_google_genai import GoogleGenAIInstrumentor
from tests.google_genai.replies import MODEL, answer, call, chunk, hello_stream, needs
from tests.kit.replies import sse_reply


def find(city: str) -> dict:
    """Finds a flight."""
    if city == "Atlantis":
        raise LookupError(f"No airport in {city}")
    return {"flight": "SK1", "to": city}


def children(genai, parent):
    return [span for span in genai.spans if span.parent and span.parent.span_id == parent.context.span_id]


def tool_spans(genai):
    return [span for span in genai.spans if span.name.startswith("execute_tool")]


@pytest.fixture(params=["models", "models stream", "chat", "chat stream"])
def ask(request, client, server, mode):
    """Runs one turn in which the model gives these replies."""
    streams = "stream" in request.param

    def ask(*replies, **config):
        server.queue(*(sse_reply(reply) if streams else reply for reply in replies))
        if "chat" in request.param:
            chat = client.chats.create(model=MODEL)
            result = (chat.send_message_stream if streams else chat.send_message)("Hi", config)
        else:
            method = client.models.generate_content_stream if streams else client.models.generate_content
            result = method(model=MODEL, contents="Hi", config=config)
        return list(mode.iterate(mode.call(result))) if streams else mode.call(result)

    return ask


def test_a_tool_loop_is_one_tree(genai, cassette, connect, mode):
    cassette.script(answer(call("find", city="Oslo")), answer("Take SK1."))
    chat = connect().chats.create(model=MODEL, config={"tools": [find]})

    mode.call(chat.send_message("Find me a flight to Oslo."))

    loop = genai.span("invoke_agent")
    first, tool, second = children(genai, loop)
    assert [first.name, tool.name, second.name] == [f"generate_content {MODEL}", "execute_tool find", first.name]
    total = sum(span.attributes["gen_ai.usage.input_tokens"] for span in (first, second))
    assert loop.attributes["gen_ai.usage.input_tokens"] == genai.tokens.input == total


def test_parallel_calls_get_their_own_ids_arguments_and_results(genai, ask):
    genaitrace.configure(capture="SPAN_ONLY")
    calls = [call("find", "c1", city="Oslo"), call("find", "c2", city="Rome"), call("find", "c3", city="Oslo")]

    ask(answer(*calls), answer("Done."), tools=[find])

    assert len(children(genai, genai.span("invoke_agent"))) == 5
    tools = tool_spans(genai)
    assert [span.attributes["gen_ai.tool.call.id"] for span in tools] == ["c1", "c2", "c3"]
    assert genai.content("gen_ai.tool.call.arguments", tools[1]) == {"city": "Rome"}
    assert genai.content("gen_ai.tool.call.result", tools[1]) == find("Rome")
    assert tools[1].attributes["gen_ai.tool.description"] == "Finds a flight."


@pytest.mark.parametrize("more", [False, True], ids=["in the last chunk", "in mid-stream"])
def test_a_streamed_request_does_not_last_longer_for_the_tool_that_it_called(genai, client, server, mode, more):
    def slow(city: str) -> str:
        time.sleep(0.05)
        return city

    asked = call("slow", "c1", city="Oslo")
    server.queue(sse_reply(*([chunk(asked), answer("Wait.")] if more else [answer(asked)])), hello_stream())

    stream = client.models.generate_content_stream(model=MODEL, contents="Hi", config={"tools": [slow]})
    list(mode.iterate(mode.call(stream)))

    if more and len(server.requests) == 1:
        pytest.skip("This SDK asks again only after a call in the last chunk.")
    first, tool, second = sorted(children(genai, genai.span("invoke_agent")), key=lambda span: span.start_time)
    assert first.end_time + (tool.end_time - tool.start_time) <= second.start_time


def test_no_id_is_made_up_and_no_content_is_kept_by_default(genai, ask):
    ask(answer(call("find", city="Oslo")), answer("Done."), tools=[find])

    assert "gen_ai.tool.call.id" not in genai.span("execute_tool").attributes
    assert "Oslo" not in "".join(span.to_json() for span in genai.spans)


def test_a_tool_that_raises_fails_only_its_own_span(genai, ask):
    genaitrace.configure(capture="SPAN_ONLY")

    ask(answer(call("find", "c1", city="Atlantis")), answer("Sorry."), tools=[find])

    failed = {span.name: span.attributes["error.type"] for span in genai.spans if "error.type" in span.attributes}
    assert failed == {"execute_tool find": "LookupError"}
    assert genai.content("gen_ai.tool.call.arguments", genai.span("execute_tool")) == {"city": "Atlantis"}


def test_a_call_of_an_unknown_function_fails_the_loop(genai, ask):
    with pytest.raises(KeyError):
        ask(answer(call("book", "c1", seat=1)), tools=[find])

    assert genai.span("invoke_agent").attributes["error.type"] == "KeyError"


def test_the_requests_are_those_sent_untraced(genai, ask, server):
    replies = answer(call("find", "c1", city="Atlantis"), call("find", "c2", city="Oslo")), answer("Done.")

    ask(*replies, tools=[find])
    GoogleGenAIInstrumentor().uninstrument()
    ask(*replies, tools=[find])

    traced, untraced = server.requests[:2], server.requests[2:]
    assert [(sent.path, sent.body) for sent in traced] == [(sent.path, sent.body) for sent in untraced]
    assert len(genai.spans) == 5


@pytest.mark.parametrize(
    "config",
    [
        {"tools": [{"function_declarations": [{"name": "find"}]}]},
        {"tools": [find], "automatic_function_calling": {"disable": True}},
        pytest.param(
            {"tools": [find, {"function_declarations": [{"name": "book"}]}]},
            marks=needs(_extra_utils, "find_afc_incompatible_tool_indexes"),
        ),
    ],
    ids=["declared", "disabled", "mixed"],
)
def test_there_is_no_loop_when_the_sdk_will_call_nothing(genai, ask, config):
    ask(answer(call("find", "c1", city="Oslo")), **config)

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("tool_call",)


def test_the_applications_own_agent_and_tool_are_not_doubled(genai, ask):
    with genaitrace.agent("travel"):
        ask(answer(call("find", "c1", city="Oslo")), answer("Done."), tools=[genaitrace.tool(find)])

    assert len(children(genai, genai.span("invoke_agent travel"))) == len(genai.spans) - 1 == 3
    assert genai.span("execute_tool").attributes["gen_ai.tool.call.id"] == "c1"


@pytest.mark.parametrize("mode", ["sync"], indirect=True)
def test_a_model_call_inside_a_tool_is_its_child(genai, client, server):
    def summarise(topic: str) -> str:
        return "".join(item.text for item in client.models.generate_content_stream(model="small", contents=topic))

    server.queue(sse_reply(answer(call("summarise", topic="Oslo"))), hello_stream(), hello_stream())

    list(client.models.generate_content_stream(model=MODEL, contents="Hi", config={"tools": [summarise]}))

    assert [span.name for span in children(genai, genai.span("execute_tool"))] == ["generate_content small"]


@pytest.mark.parametrize("mode", ["async"], indirect=True)
def test_an_async_tool_is_awaited_inside_its_span(genai, ask):
    async def book(seat: int) -> str:
        with genai.tracer.start_as_current_span("payment"):
            return "booked"

    ask(answer(call("book", "c1", seat=4)), answer("Done."), tools=[book])

    assert [span.name for span in children(genai, genai.span("execute_tool book"))] == ["payment"]


@pytest.mark.parametrize("mode", ["async"], indirect=True)
@pytest.mark.parametrize("fails", [False, True])
def test_an_mcp_sessions_tool_is_traced(genai, ask, fails):
    mcp = pytest.importorskip("mcp")

    class Session(mcp.ClientSession):
        def __init__(self):
            pass

        async def list_tools(self):
            return mcp.types.ListToolsResult(tools=[mcp.types.Tool(name="find", inputSchema={"type": "object"})])

        async def call_tool(self, name, arguments):
            return mcp.types.CallToolResult(content=[], isError=fails)

    ask(answer(call("find", "c1", city="Oslo")), answer("Done."), tools=[Session()])

    tool = genai.span("execute_tool find")
    assert tool in children(genai, genai.span("invoke_agent"))
    assert tool.attributes["gen_ai.tool.call.id"] == "c1"
    assert tool.attributes.get("error.type") == ("tool_error" if fails else None)
