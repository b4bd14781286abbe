import threading

import pytest

import genaitrace
from tests.google_genai.replies import MODEL, event, interaction, needs_interactions, refusal, said, streamed_step
from tests.kit.replies import RESET, STALL, sse_reply
from tests.kit.schema import check_content

pytestmark = [needs_interactions, pytest.mark.filterwarnings("ignore:.*(experimental|aiohttp)")]

CALL = {"type": "function_call", "id": "c1", "name": "find", "arguments": {"city": "Oslo"}}
CALL_PART = {"type": "tool_call", "id": "c1", "name": "find", "arguments": {"city": "Oslo"}}


def text(content):
    return {"type": "text", "content": content}


def opening():
    return [
        event("interaction.created", interaction=interaction(status="in_progress", usage=None)),
        event("step.start", index=0, step={"type": "model_output"}),
        event("step.delta", index=0, delta={"type": "text", "text": "Hel"}),
    ]


def hello_events():
    rest = [event("step.delta", index=0, delta={"type": "text", "text": "lo."}), event("step.stop", index=0)]
    return sse_reply(*opening(), *rest, event("interaction.completed", interaction=interaction()), "[DONE]")


@pytest.mark.parametrize("backend", ["gemini", "vertex"])
def test_an_interaction_is_traced(genai, cassette, connect, mode, backend):
    cassette.script(interaction(said("Hello.")), live=backend == "gemini")

    reply = mode.call(connect(vertex=backend == "vertex").interactions.create(model=MODEL, input="Say hello."))

    attributes = genai.span(f"generate_content {MODEL}").attributes
    assert attributes["gen_ai.provider.name"] == {"gemini": "gcp.gemini", "vertex": "gcp.vertex_ai"}[backend]
    assert (attributes["gen_ai.response.id"], attributes["gen_ai.response.finish_reasons"]) == (reply.id, ("stop",))
    assert genai.tokens.input == reply.usage.total_input_tokens
    assert genai.tokens.output == reply.usage.total_output_tokens + reply.usage.total_thought_tokens


def test_a_streamed_interaction_is_traced(genai, cassette, connect, mode):
    cassette.script(hello_events())

    stream = mode.call(connect().interactions.create(model=MODEL, input="Say hello.", stream=True))
    last = list(mode.iterate(stream))[-1].model_dump(warnings=False)["interaction"]

    attributes = genai.span().attributes
    assert (attributes["gen_ai.response.id"], attributes["gen_ai.response.finish_reasons"]) == (last["id"], ("stop",))
    assert genai.tokens.input == last["usage"]["total_input_tokens"]
    assert "gen_ai.response.time_to_first_chunk" in attributes


def test_fetching_an_interaction_counts_no_tokens(genai, cassette, connect, mode):
    asked = {"type": "user_input", "content": [{"type": "text", "text": "Hi"}]}
    cassette.script(interaction(asked, said("Hello."), system_instruction="Be brief."), live=False)
    genaitrace.configure(capture="SPAN_ONLY")

    reply = mode.call(connect().interactions.get("int-1"))

    attributes = genai.span("fetch_response").attributes
    assert (attributes["gen_ai.response.id"], attributes["gen_ai.response.status"]) == (reply.id, reply.status)
    assert not [key for key in attributes if "usage" in key or "input" in key]
    assert genai.content("gen_ai.output.messages") == [{"role": "assistant", "parts": [text("Hello.")]}]
    assert genai.content("gen_ai.system_instructions") == [text("Be brief.")]


def test_a_hosted_agent_is_invoked(genai, cassette, connect, mode):
    cassette.script(interaction(said("Found it."), model=None, agent="deep-research"), live=False)

    reply = mode.call(
        connect().interactions.create(agent="deep-research", input="Dig.", previous_interaction_id="int-0")
    )

    span = genai.span("invoke_agent deep-research")
    assert span.kind.name == "CLIENT"
    assert span.attributes["gen_ai.request.previous_response.id"] == "int-0"
    assert span.attributes["gen_ai.usage.input_tokens"] == reply.usage.total_input_tokens


def test_a_resumed_stream_records_its_cursor(genai, client, server, mode):
    server.queue(hello_events())

    list(mode.iterate(mode.call(client.interactions.get("int-1", stream=True, last_event_id="e7"))))

    attributes = genai.span("fetch_response").attributes
    assert (attributes["gen_ai.request.stream"], attributes["gen_ai.request.stream_cursor"]) == (True, "e7")
    assert attributes["gen_ai.response.status"] == "completed"


def test_a_request_is_captured_without_its_tools_credentials(genai, connect, server, mode):
    server.queue(interaction(said("SK1.")))
    genaitrace.configure(capture="SPAN_ONLY")
    image = {"type": "image", "data": "AAAA", "mime_type": "image/png"}
    steps = [
        {"type": "user_input", "content": [{"type": "text", "text": "Fly me."}, image]},
        {"type": "thought", "signature": "c2VjcmV0", "summary": [{"type": "text", "text": "Hm."}]},
        CALL,
        {"type": "function_result", "call_id": "c1", "result": [{"type": "text", "text": "SK1"}]},
    ]
    mcp_server = {"type": "mcp_server", "name": "crm", "url": "https://crm", "headers": {"Authorization": "secret"}}

    mode.call(
        connect(server.url, vertex=True).interactions.create(
            model=MODEL,
            input=steps,
            tools=[{"type": "function", "name": "find"}, mcp_server],
            generation_config={"temperature": 0, "thinking_level": "low"},
            response_mime_type="application/json",
        )
    )

    span = genai.span()
    check_content(span)
    assert genai.content("gen_ai.input.messages") == [
        {
            "role": "user",
            "parts": [text("Fly me."), {"type": "blob", "modality": "image", "mime_type": "image/png", "size": 3}],
        },
        {"role": "assistant", "parts": [{"type": "reasoning", "content": "Hm."}, CALL_PART]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": "SK1"}]},
    ]
    assert genai.content("gen_ai.tool.definitions") == [
        {"type": "function", "name": "find"},
        {"type": "google.mcp_server", "name": "crm"},
    ]
    keys = ("provider.name", "request.temperature", "request.reasoning.level", "output.type")
    assert [span.attributes[f"gen_ai.{key}"] for key in keys] == ["gcp.vertex_ai", 0, "low", "json"]


def test_a_stream_gives_the_same_output_as_the_whole_reply(genai, client, server, mode):
    genaitrace.configure(capture="SPAN_ONLY")
    thought, search = {"type": "text", "text": "Hm."}, {"type": "google_search_call", "arguments": {"queries": ["SK"]}}
    whole = [{"type": "thought", "summary": [thought]}, {**search, "id": "s1"}, said("Hello."), CALL]
    events = [
        *streamed_step(
            0,
            {"type": "thought"},
            {"type": "thought_summary", "content": thought},
            {"type": "thought_signature", "signature": "c2ln"},
        ),
        *streamed_step(1, {**search, "id": "s1", "arguments": {}}, search),
        *streamed_step(2, {"type": "model_output"}, *({"type": "text", "text": piece} for piece in ("Hel", "lo."))),
        *streamed_step(
            3,
            {**CALL, "arguments": {}},
            *({"type": "arguments_delta", "arguments": piece} for piece in ('{"city":', '"Oslo"}')),
        ),
        event("interaction.completed", interaction=interaction(status="requires_action")),
    ]
    server.queue(interaction(*whole, status="requires_action"), sse_reply(*events))

    mode.call(client.interactions.create(model=MODEL, input="Hi"))
    list(mode.iterate(mode.call(client.interactions.create(model=MODEL, input="Hi", stream=True))))

    plain, streamed = genai.spans
    assert plain.attributes.items() <= streamed.attributes.items()
    assert plain.attributes["gen_ai.response.finish_reasons"] == ("tool_call",)
    kinds = [part["type"] for part in genai.content("gen_ai.output.messages", plain)[0]["parts"]]
    assert kinds == ["reasoning", "server_tool_call", "text", "tool_call"]


@pytest.mark.parametrize("ending", ["closed", "dropped"])
def test_an_interaction_left_early_is_interrupted(genai, client, server, mode, ending):
    server.queue(sse_reply(*opening(), STALL))
    stream = mode.call(client.interactions.create(model=MODEL, input="Hi", stream=True))
    next(mode.iterate(stream))

    if ending == "closed":
        mode.close(stream)
    else:
        del stream
        mode.settle()

    attributes = genai.span().attributes
    assert (attributes["gen_ai.response.finish_reasons"], attributes["gen_ai.response.id"]) == (
        ("interrupted",),
        "int-1",
    )


def test_a_cut_interaction_fails(genai, client, server, mode):
    cut = threading.Event()
    server.queue(sse_reply(*opening(), cut, RESET))
    events = mode.iterate(mode.call(client.interactions.create(model=MODEL, input="Hi", stream=True)))
    next(events)
    cut.set()

    with pytest.raises(Exception, match=r"reset|^$|Connection"):
        list(events)

    assert genai.span().attributes["error.type"].endswith("ReadError")


def test_an_error_event_fails_the_interaction(genai, client, server, mode):
    server.queue(sse_reply(*opening(), event("error", error={"code": "gateway_timeout", "message": "Too slow."})))

    list(mode.iterate(mode.call(client.interactions.create(model=MODEL, input="Hi", stream=True))))

    assert genai.span().attributes["error.type"] == "gateway_timeout"


def test_a_failed_interaction_fails_its_creation_but_not_its_fetch(genai, client, server, mode):
    server.always(interaction(status="failed"))

    mode.call(client.interactions.create(model=MODEL, input="Hi"))
    mode.call(client.interactions.get("int-1"))

    assert [span.attributes.get("error.type") for span in genai.spans] == ["failed", None]
    assert {span.attributes["gen_ai.response.finish_reasons"] for span in genai.spans} == {("error",)}


@pytest.mark.parametrize("stream", [False, True])
def test_a_refused_interaction_is_named_by_its_status(genai, client, server, mode, stream):
    server.queue(refusal(400, "Bad prompt: private words"))

    with pytest.raises(Exception, match="private words"):
        mode.call(client.interactions.create(model=MODEL, input="private words", stream=stream))

    span = genai.span()
    assert (span.attributes["error.type"], span.attributes["genaitrace.request.id"]) == ("400", "req-1")
    assert "private" not in span.to_json()


def test_a_retried_interaction_is_one_span(genai, connect, server, mode):
    busy = refusal(503)
    busy.headers["retry-after-ms"] = "1"
    server.queue(busy, interaction(said("Hello.")))
    client = connect(server.url, retry_options={"attempts": 2, "initial_delay": 0.001, "max_delay": 0.001})

    mode.call(client.interactions.create(model=MODEL, input="Hi"))

    assert genai.span().attributes["genaitrace.retry.count"] == 1


def test_raw_responses_are_traced(genai, client, server, mode):
    server.queue(interaction(said("Hello.")), hello_events())

    mode.call(client.interactions.with_raw_response.create(model=MODEL, input="Hi"))
    with mode.enter(client.interactions.with_streaming_response.create(model=MODEL, input="Hi", stream=True)) as raw:
        list(mode.iterate(raw.iter_lines()))

    assert [span.attributes["gen_ai.usage.input_tokens"] for span in genai.spans] == [12, 12]


def test_cancelling_and_deleting_are_not_traced(genai, client, server, mode):
    server.queue(interaction(status="cancelled"), {})

    mode.call(client.interactions.cancel("int-1"))
    mode.call(client.interactions.delete("int-1"))

    assert (len(server.requests), genai.spans) == (2, [])
