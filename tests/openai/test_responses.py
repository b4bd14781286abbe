"""The Responses API: entry points, statuses, items and stored responses."""

import openai
import pydantic
import pytest
from opentelemetry.sdk.trace import SpanProcessor

import genaitrace
from genaitrace_openai._responses import ResponsesMapper
from tests.kit.replies import sse_reply
from tests.openai.bodies import (
    MODEL,
    WEATHER,
    answer,
    called,
    inputs,
    needs,
    outputs,
    response,
    response_events,
    said,
    streamed,
    text,
    under,
    weather_call,
)

pytestmark = pytest.mark.usefixtures("capture")
ASK = {"model": MODEL, "input": "Rain in Oslo?"}


class City(pydantic.BaseModel):
    name: str


@pytest.fixture(params=["whole", "streamed"])
def respond(request, client, server, mode):
    """Makes a call that gets this response."""

    def respond(whole):
        stream = request.param == "streamed"
        server.queue(streamed(whole) if stream else whole)
        result = mode.call(client.responses.create(**ASK, stream=stream))
        return list(mode.iterate(result)) if stream else result

    return respond


@pytest.mark.skipif(openai.__version__ == "1.66.0", reason="It misparses events with missing fields, traced or not.")
def test_parse_and_the_stream_helper_give_one_span_each(genai, client, server, mode):
    whole = response(said('{"name": "Oslo"}'))
    server.queue(whole, streamed(whole))
    parsed = mode.call(client.responses.parse(**ASK, text_format=City))
    with mode.enter(client.responses.stream(**ASK, text_format=City)) as stream:
        assert mode.call(stream.get_final_response()).output_parsed == parsed.output_parsed

    assert [span.attributes["gen_ai.output.type"] for span in genai.spans] == ["json", "json"]
    assert genai.tokens.total == 34


def test_beta_responses_are_traced(genai, client, server, mode):
    beta = needs(client, "beta.responses")
    server.always(response(said("Yes.")))
    mode.call(beta.retrieve(mode.call(beta.create(**ASK)).id))

    assert ([span.name for span in genai.spans], genai.tokens.total) == ([f"chat {MODEL}", "fetch_response"], 17)


@pytest.mark.parametrize(
    ("whole", "reason", "error_type"),
    [
        (response(said("Yes.")), "stop", None),
        (response(said("Wait."), called()), "tool_call", None),
        (response(status="incomplete", incomplete_details={"reason": "max_output_tokens"}), "length", None),
        (response(status="incomplete", incomplete_details={"reason": "content_filter"}), "content_filter", None),
        (response(status="failed", error={"code": "server_error", "message": "Sorry."}), "error", "server_error"),
        (response(status="Finished"), "finished", None),
    ],
)
def test_a_status_gives_the_finish_reason(genai, respond, whole, reason, error_type):
    respond(whole)

    attributes = genai.span().attributes
    assert (attributes["gen_ai.response.finish_reasons"], attributes.get("error.type")) == ((reason,), error_type)
    assert genai.tokens.total == 17


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(("code", "error_type"), [("overloaded", "overloaded"), (None, "_OTHER")])
def test_an_error_event_fails_the_span(genai, client, server, mode, named, code, error_type):
    failure = {"type": "error", "code": code, "message": "Sorry."}
    server.queue(sse_reply(response_events(response())[0], failure, named=named))
    list(mode.iterate(mode.call(client.responses.create(**ASK, stream=True))))

    assert genai.span().attributes["error.type"] == error_type


def test_citations_are_on_their_text(genai, respond):
    citation = {"type": "file_citation", "file_id": "file_1", "filename": "rain.pdf", "index": 4}
    item = said("Yes.")
    item["content"][0]["annotations"] = [citation]
    respond(response(item))

    assert outputs(genai) == answer({**text("Yes."), "citations": [citation]})


def hosted(kind, call, result=None, name=None):
    parts = [{"type": "server_tool_call", "name": name or kind, "server_tool_call": {"type": kind, **call}}]
    if result:
        parts.append({"type": "server_tool_call_response", "server_tool_call_response": {"type": kind, **result}})
    return [{**part, "id": "item_1"} for part in parts]


PNG, IMAGE = "data:image/png;base64,AAAA", {"type": "blob", "modality": "image", "mime_type": "image/png", "size": 3}
SEARCH, CLICK = {"type": "search", "query": "rain"}, {"type": "click", "x": 1, "y": 2}
ITEMS = {
    "reasoning": (
        {"summary": [{"type": "summary_text", "text": "Hm."}], "encrypted_content": "b3BhcXVl"},
        [{"type": "reasoning", "content": "Hm."}],
    ),
    "web_search_call": ({"action": SEARCH}, hosted("web_search", {"action": SEARCH})),
    "file_search_call": (
        {"queries": ["rain"], "results": [{"file_id": "file-1"}]},
        hosted("file_search", {"queries": ["rain"]}, {"results": [{"file_id": "file-1"}]}),
    ),
    "code_interpreter_call": (
        {"code": "plot()", "outputs": [{"type": "image", "url": PNG}]},
        hosted("code_interpreter", {"code": "plot()"}, {"outputs": [IMAGE]}),
    ),
    "image_generation_call": (
        {"result": "AAAA", "output_format": "png"},
        hosted("image_generation", {}, {"result": IMAGE}),
    ),
    "mcp_call": (
        {"name": "ask", "server_label": "wiki", "arguments": '{"q": 1}', "output": "Wet."},
        hosted("mcp", {"server_label": "wiki", "arguments": {"q": 1}}, {"output": "Wet."}, name="ask"),
    ),
    "computer_call": (
        {"call_id": "call_1", "action": CLICK},
        [{"type": "tool_call", "id": "call_1", "name": "computer", "arguments": CLICK}],
    ),
    "custom_tool_call": (
        {"call_id": "call_1", "name": "sql", "input": "SELECT 1"},
        [{"type": "tool_call", "id": "call_1", "name": "sql", "arguments": "SELECT 1"}],
    ),
    "teleport_call": ({"to": "Oslo"}, [{"type": "openai.teleport_call"}]),
}


@pytest.mark.parametrize("kind", ITEMS)
def test_output_items_become_parts_in_order(genai, respond, kind):
    fields, parts = ITEMS[kind]
    respond(response({"type": kind, "id": "item_1", **fields}, said("Yes.")))

    assert outputs(genai) == answer(*parts, text("Yes."))


def test_a_history_reads_like_the_other_apis(genai, client, server, mode):
    server.queue(response(said("Wait."), called()), response(said("Yes.")))
    earlier = mode.call(client.responses.create(**ASK)).output
    genai.clear()
    history = [
        {
            "role": "user",
            "content": [{"type": "input_text", "text": "Rain?"}, {"type": "input_image", "image_url": PNG}],
        },
        *earlier,
        {"type": "function_call_output", "call_id": "call_1", "output": [{"type": "input_text", "text": "Wet."}]},
        {"type": "computer_call_output", "call_id": "b", "output": {"type": "computer_screenshot", "image_url": PNG}},
    ]
    mode.call(client.responses.create(model=MODEL, input=history))

    assert inputs(genai) == [
        {"role": "user", "parts": [text("Rain?"), IMAGE]},
        {"role": "assistant", "parts": [text("Wait."), weather_call()]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "call_1", "response": "Wet."}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "b", "response": [IMAGE]}]},
    ]


def test_tool_definitions_hold_no_credentials(genai, client, server, mode):
    server.queue(response())
    function = {"type": "function", **WEATHER}
    remote = {"type": "mcp", "server_label": "wiki", "authorization": "secret", "headers": {"X-Key": "secret"}}
    mode.call(client.responses.create(**ASK, tools=[remote, {"type": "namespace", "name": "n", "tools": [function]}]))

    assert genai.content("gen_ai.tool.definitions") == [{"type": "openai.mcp", "name": "wiki"}, function]


def test_a_prompt_template_is_named_and_its_variables_are_content(genai, client, server, mode):
    server.always(response(prompt={"id": "pmpt_1", "version": "7"}))
    prompt = {"id": "pmpt_1", "variables": {"city": "Oslo", "map": {"type": "input_image", "image_url": PNG}}}
    mode.call(client.responses.create(**ASK, extra_body={"prompt": prompt}))
    assert genai.content("gen_ai.prompt.variables") == {"city": "Oslo", "map": IMAGE}

    with genaitrace.capture("NO_CONTENT"):
        mode.call(client.responses.create(**ASK, extra_body={"prompt": prompt}))
    assert under("gen_ai.prompt.", genai.spans[1]) == {"name": "pmpt_1", "version": "7"}


@pytest.mark.parametrize("conversation", ["conv_1", {"id": "conv_1"}])
def test_the_providers_conversation_id_is_there_from_the_start(genai, client, server, mode, conversation):
    at_start = []

    class Watcher(SpanProcessor):
        def on_start(self, span, parent_context=None):
            at_start.append(span.attributes["gen_ai.conversation.id"])

    genai.tracer_provider.add_span_processor(Watcher())
    server.queue(response())
    with genaitrace.conversation("ours"):
        mode.call(client.responses.create(**ASK, extra_body={"conversation": conversation}))

    assert at_start == ["conv_1"]


@pytest.mark.parametrize(("count", "parts"), [(4, [text("Wa")]), (9, [text("Wait."), weather_call()])])
def test_a_stream_closed_early_keeps_its_output_so_far(genai, client, server, mode, count, parts):
    server.queue(streamed(response(said("Wait."), called())))
    with mode.enter(mode.call(client.responses.create(**ASK, stream=True))) as stream:
        events = mode.iterate(stream)
        seen = [next(events) for _ in range(count)]

    assert seen[-1].type.endswith(".delta")
    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("interrupted",)
    assert (outputs(genai), under("gen_ai.usage.", genai.span())) == (answer(*parts), {})


def test_a_last_event_without_output_loses_nothing(genai, client, server, mode):
    *events, last = response_events(response(said("Wait."), called()))
    server.queue(sse_reply(*events, {**last, "response": response()}))
    list(mode.iterate(mode.call(client.responses.create(**ASK, stream=True))))

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("tool_call",)
    assert outputs(genai) == answer(text("Wait."), weather_call())


def test_a_background_response_has_no_result_yet(genai, client, server, mode):
    server.queue(response(status="queued", usage=None))
    mode.call(client.responses.create(**ASK, extra_body={"background": True}))

    assert set(under("gen_ai.response.", genai.span())) == {"id", "model"}
    assert (genai.span().attributes["genaitrace.usage.incomplete"], outputs(genai)) == (True, None)


def test_fetching_a_failed_response_is_not_a_failure(genai, client, server, mode):
    server.queue(response(status="failed", error={"code": "server_error"}, instructions="Be brief."))
    mode.call(client.responses.retrieve("resp_1"))

    assert "error.type" not in genai.span().attributes
    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("error",)
    assert genai.content("gen_ai.system_instructions") == [text("Be brief.")]


def test_a_resumed_stream_is_a_fetch(genai, client, server, mode):
    retrieve = needs(client, "responses.retrieve", "starting_after")
    server.queue(sse_reply(*response_events(response(said("Yes."), instructions="Be brief."))[4:]))
    list(mode.iterate(mode.call(retrieve("resp_1", stream=True, starting_after=3))))

    assert under("gen_ai.request.", genai.span("fetch_response")) == {"stream": True, "stream_cursor": "3"}
    assert (outputs(genai), under("gen_ai.usage.", genai.span())) == (answer(text("Yes.")), {})
    assert genai.content("gen_ai.system_instructions") == [text("Be brief.")]


def test_hosted_searches_are_noted_for_the_price():
    mapper = ResponsesMapper()
    searches = [{"type": "web_search_call", "action": {"type": kind}} for kind in ("search", "open_page", "search")]
    mapper.read_reply(response(*searches, {"type": "file_search_call"}))

    assert mapper.reply.billed_units == {"web_searches": 2, "storage_searches": 1}
