"""A tool runner is an agent's run, with no tracing code in the application."""

import functools
import inspect
import threading

import anthropic
import pytest
from opentelemetry.trace import StatusCode, get_current_span

import genaitrace
from genaitrace_anthropic import AnthropicInstrumentor
from tests.anthropic.wire import (
    ASK,
    MODEL,
    connect,
    feature,
    has_native_spans,
    message,
    refusal,
    reply,
    text,
    tokens,
    tool_use,
    traced_natively,
)
from tests.kit.replies import sse_reply

pytestmark = pytest.mark.skipif(not hasattr(anthropic, "beta_tool"), reason="This SDK has no tool runner.")

CALLS = message(tool_use("locate", {"city": "Oslo"}), stop_reason="tool_use")
TREE = [
    ("invoke_agent", None),
    (f"chat {MODEL}", "invoke_agent"),
    ("execute_tool locate", "invoke_agent"),
    (f"chat {MODEL}", "invoke_agent"),
]


def locate(city: str) -> str:
    """Finds a city."""
    return "Norway"


@pytest.fixture
def client(genai, server, mode):
    native = {"open_telemetry": traced_natively(genai)} if hasattr(anthropic.Anthropic, "open_telemetry") else {}
    return connect(mode, server, **native)


@pytest.fixture
def as_tool(mode):
    def make(function, decorate=lambda function: function):
        @functools.wraps(function)
        async def awaited(**arguments):
            return function(**arguments)

        sdk_tool = mode.pick(anthropic.beta_tool, anthropic.beta_async_tool)
        return sdk_tool(name="locate")(decorate(mode.pick(function, awaited)))

    return make


@pytest.fixture
def run(client, as_tool, server):
    """Starts a runner whose model calls the tool once."""

    def start(tool=None, stream=False, calls=CALLS, **options):
        server.queue(reply(calls, stream), reply(message(), stream))
        return client.beta.messages.tool_runner(**ASK, tools=[tool or as_tool(locate)], stream=stream, **options)

    return start


def tree(genai):
    names = {span.context.span_id: span.name for span in genai.spans}
    return [(span.name, span.parent and names[span.parent.span_id]) for span in genai.spans]


def test_a_run_is_one_tree_with_totals(genai, mode, run, stream):
    genaitrace.configure(capture="SPAN_ONLY")

    mode.call(run(stream=stream).until_done())

    agent, tool = genai.span("invoke_agent"), genai.span("execute_tool")
    assert tree(genai) == TREE
    assert (tokens(agent), agent.attributes["genaitrace.agent.tool_calls"]) == ((20, 30), 1)
    assert "genaitrace.usage.incomplete" not in agent.attributes
    assert tool.attributes["gen_ai.tool.call.id"] == "toolu_1"
    assert tool.attributes["gen_ai.tool.description"] == "Finds a city."
    assert genai.content("gen_ai.tool.call.arguments", tool) == {"city": "Oslo"}
    assert genai.content("gen_ai.tool.call.result", tool) == "Norway"


def test_the_body_of_the_loop_is_outside_the_run_but_its_tools_are_inside(genai, mode, run):
    runner = run()
    for _ in mode.iterate(runner):
        assert not get_current_span().is_recording()
        mode.call(runner.generate_tool_call_response())
    assert tree(genai) == TREE


def test_work_inside_a_tool_is_its_child(genai, mode, run, as_tool):
    def look_up(city: str) -> str:
        with genai.tracer.start_as_current_span("query"):
            return "Norway"

    mode.call(run(as_tool(look_up)).until_done())
    assert ("query", "execute_tool locate") in tree(genai)


def test_a_tool_that_raises_fails_its_span_and_not_the_run(genai, server, mode, run, as_tool):
    def lost(city: str) -> str:
        raise KeyError(city)

    mode.call(run(as_tool(lost)).until_done())

    tool = genai.span("execute_tool")
    assert (tool.attributes["error.type"], tool.status.description) == ("KeyError", None)
    assert genai.span("invoke_agent").status.status_code is StatusCode.UNSET
    assert server.requests[1].json["messages"][-1]["content"][0]["is_error"] is True


def test_an_image_that_a_tool_returns_is_recorded_by_size(genai, mode, run, as_tool):
    genaitrace.configure(capture="SPAN_ONLY")

    def draw(city: str) -> list:
        return [text("Map"), {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}]

    mode.call(run(as_tool(draw)).until_done())
    assert genai.content("gen_ai.tool.call.result", "execute_tool")[1]["size"] == 3


def test_our_decorators_add_no_second_span(genai, mode, run, as_tool):
    def find_city(city: str) -> str:
        return "Norway"

    with genaitrace.agent("guide"):
        mode.call(run(as_tool(find_city, genaitrace.tool)).until_done())

    assert [span.name for span in genai.spans] == ["invoke_agent guide", *(name for name, _ in TREE[1:])]


def test_a_failed_request_fails_the_run(genai, server, mode, client, as_tool):
    server.queue(refusal(400, "invalid_request_error"))
    with pytest.raises(anthropic.BadRequestError):
        mode.call(client.beta.messages.tool_runner(**ASK, tools=[as_tool(locate)]).until_done())
    assert [span.attributes["error.type"] for span in genai.spans] == ["anthropic.BadRequestError"] * 2


@pytest.mark.parametrize("ending", ["close", "drop"])
def test_a_runner_left_early_ends_its_spans(genai, mode, run, stream, ending):
    runner = run(stream=stream)
    close = feature(type(runner), "close") if ending == "close" else None
    mode.call(mode.pick(next, anext)(runner))

    if close:
        mode.call(close(runner))
    else:
        del runner
        mode.settle()

    assert tree(genai) == TREE[:2]
    assert {span.status.status_code for span in genai.spans} == {StatusCode.UNSET}


def test_a_tool_run_while_the_reply_streams_is_inside_the_run(genai, mode, client, run):
    if "run_tools_eagerly" not in inspect.signature(client.beta.messages.tool_runner).parameters:
        pytest.skip("This SDK runs no tool early.")

    for reply_stream in mode.iterate(run(stream=True, run_tools_eagerly=True)):
        list(mode.iterate(reply_stream))
        assert genai.tools == ["locate"]

    assert tree(genai) == TREE


def test_the_runner_of_a_thread_is_traced(genai, server, mode, client, as_tool):
    thread = feature(client.beta.messages, "thread")(**ASK, tools=[as_tool(locate)])
    server.queue(CALLS, message())
    mode.call(thread.tool_runner().until_done())
    assert tree(genai) == TREE


def test_a_suppressed_runner_leaves_no_span(genai, mode, run):
    with genaitrace.suppress():
        mode.call(run().until_done())
    assert genai.spans == []


def test_an_opt_out_holds_for_the_rest_of_a_run(genai, mode, run):
    genaitrace.configure(capture="SPAN_ONLY")
    runner = run()
    mode.call(mode.pick(next, anext)(runner))

    with genaitrace.capture("NO_CONTENT"):
        mode.call(runner.until_done())

    assert tree(genai) == TREE
    assert not [span for span in genai.spans[2:] if "Oslo" in str(dict(span.attributes))]


@has_native_spans
def test_the_conversation_id_given_to_the_client_reaches_every_span(genai, server, mode, as_tool):
    server.queue(CALLS, message())
    client = connect(mode, server, open_telemetry={"conversation_id": "c-1"})
    mode.call(client.beta.messages.tool_runner(**ASK, tools=[as_tool(locate)]).until_done())
    assert [span.attributes["gen_ai.conversation.id"] for span in genai.spans] == ["c-1"] * 4


@has_native_spans
def test_the_native_spans_of_a_run_are_back_after_uninstrument(genai, mode, run):
    runner = run()
    AnthropicInstrumentor().uninstrument()
    mode.call(runner.until_done())
    assert [span.name.partition(".")[0] for span in genai.spans] == ["anthropic"] * 4


@has_native_spans
@pytest.mark.parametrize("mode", ["async"], indirect=True)
def test_the_tools_of_a_hosted_session_are_traced_once(genai, server, mode, client, as_tool):
    call = {"type": "agent.custom_tool_use", "id": "sevt_1", "name": "locate", "input": {"city": "Oslo"}}
    waiting = {"type": "requires_action", "event_ids": ["sevt_1"]}
    idle = {"type": "session.status_idle", "id": "sevt_2", "stop_reason": waiting}

    answered = threading.Event()

    def session(request):
        if "/stream" in request.path:
            return sse_reply(call, idle, answered, {"type": "session.status_terminated", "id": "sevt_3"}, named=True)
        if request.method == "POST":
            answered.set()
        return {"data": []} if "/events" in request.path else {"id": "sesn_1", "status": "running"}

    server.always(session)

    runner = client.beta.sessions.events.tool_runner("sesn_1", tools=[as_tool(locate, genaitrace.tool)])
    [served] = mode.iterate(runner)

    tool = genai.span("execute_tool")
    assert (tool.name, tool.attributes["gen_ai.tool.call.id"]) == ("execute_tool locate", served.tool_use_id)
