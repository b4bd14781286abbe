"""Chat Completions: entry points, parameters, parts and odd replies."""

import openai
import pydantic
import pytest

import genaitrace
from tests.kit.replies import json_reply, sse_reply
from tests.openai.bodies import (
    MODEL,
    QUESTION,
    USAGE_CHUNK,
    answer,
    chat_helpers,
    chunk,
    completion,
    inputs,
    outputs,
    text,
    text_chunks,
    under,
    weather_call,
)

pytestmark = pytest.mark.usefixtures("capture")
ASK = {"model": MODEL, "messages": QUESTION}


class City(pydantic.BaseModel):
    name: str


def read_stream(client, mode, server, *chunks, **request):
    server.queue(sse_reply(*chunks, "[DONE]"))
    return list(mode.iterate(mode.call(client.chat.completions.create(**ASK, stream=True, **request))))


def through_helper(client, mode):
    with mode.enter(chat_helpers(client).stream(**ASK)) as stream:
        mode.call(stream.get_final_completion())


def through_raw_response(client, mode):
    raw = mode.call(client.chat.completions.with_raw_response.create(**ASK, stream=True))
    list(mode.iterate(raw.parse()))


def through_streaming_response(client, mode):
    with mode.enter(client.chat.completions.with_streaming_response.create(**ASK, stream=True)) as raw:
        list(mode.iterate(mode.call(raw.parse())))


def through_lines(client, mode):
    with mode.enter(client.chat.completions.with_streaming_response.create(**ASK, stream=True)) as raw:
        list(mode.iterate(raw.iter_lines()))


@pytest.mark.parametrize("read", [through_helper, through_raw_response, through_streaming_response, through_lines])
def test_every_way_to_read_a_stream_gives_one_full_span(genai, client, server, mode, read):
    server.queue(sse_reply(*text_chunks("Os", "l", "o."), USAGE_CHUNK, "[DONE]"))
    read(client, mode)

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("stop",)
    assert (genai.tokens.total, outputs(genai)) == (17, answer(text("Oslo.")))


def test_a_raw_response_that_is_never_parsed_has_its_usage(genai, client, server, mode):
    server.queue(json_reply(completion(), headers={"x-request-id": "req_1"}))
    mode.call(client.chat.completions.with_raw_response.create(**ASK))

    assert (genai.tokens.total, genai.span().attributes["genaitrace.request.id"]) == (17, "req_1")


def test_parse_keeps_the_bill_of_a_reply_that_it_rejects(genai, client, server, mode):
    server.queue(completion('{"na', "length"))
    with pytest.raises(openai.LengthFinishReasonError):
        mode.call(chat_helpers(client).parse(**ASK, response_format=City))

    attributes = genai.span().attributes
    assert (attributes["gen_ai.output.type"], attributes["gen_ai.response.finish_reasons"]) == ("json", ("length",))
    assert genai.tokens.total == 17


def test_parameters_are_recorded_as_sent(genai, client, server, mode):
    server.queue(completion(service_tier="flex", system_fingerprint="fp_1"))
    request = {"temperature": 0, "seed": 0, "top_p": openai.NOT_GIVEN, "frequency_penalty": None, "stop": "END", "n": 2}
    request |= {"max_completion_tokens": 9, "reasoning_effort": "low", "service_tier": "flex", "top_logprobs": 3}
    mode.call(client.chat.completions.create(**ASK, **request, extra_body={"model": "other", "top_k": 4}))

    assert under("gen_ai.request.", genai.span("chat other")) == {
        "model": "other",
        "temperature": 0.0,
        "seed": 0,
        "stop_sequences": ("END",),
        "choice.count": 2,
        "max_tokens": 9,
        "reasoning.level": "low",
        "service_tier": "flex",
        "top_k": 4,
    }
    assert under("openai.", genai.span()) == {
        "api.type": "chat_completions",
        "request.service_tier": "flex",
        "response.service_tier": "flex",
        "response.system_fingerprint": "fp_1",
    }


def test_a_history_of_sdk_objects_and_generators_is_sent_and_recorded(genai, client, server, mode):
    call = {"id": "call_1", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Oslo"}'}}
    server.queue(completion(None, "tool_calls", {"tool_calls": [call]}), completion())
    earlier = mode.call(client.chat.completions.create(**ASK)).choices[0].message
    genai.clear()
    history = [
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "name": "ada", "content": (part for part in [{"type": "text", "text": "Rain?"}])},
        earlier,
        {"role": "tool", "tool_call_id": "call_1", "content": '{"rain": true}'},
    ]
    mode.call(client.chat.completions.create(model=MODEL, messages=iter(history)))

    assert server.requests[1].json["messages"][1]["content"] == [{"type": "text", "text": "Rain?"}]
    assert inputs(genai) == [
        {"role": "system", "parts": [text("Be brief.")]},
        {"role": "user", "name": "ada", "parts": [text("Rain?")]},
        {"role": "assistant", "parts": [weather_call()]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "call_1", "response": {"rain": True}}]},
    ]


@pytest.mark.parametrize(
    ("kind", "source", "part"),
    [
        ("image_url", {"url": "data:image/png;base64,AAAA"}, ("blob", "image", {"mime_type": "image/png", "size": 3})),
        ("image_url", "https://u:p@x.example/a.png?sig=1", ("uri", "image", {"uri": "https://x.example/a.png"})),
        ("input_audio", {"data": "AAAA", "format": "mp3"}, ("blob", "audio", {"mime_type": "audio/mpeg", "size": 3})),
        ("file", {"file_id": "file-1"}, ("file", "document", {"file_id": "file-1"})),
        (
            "file",
            {"file_data": "AAAA", "filename": "a.pdf"},
            ("blob", "document", {"mime_type": "application/pdf", "size": 3}),
        ),
    ],
)
def test_media_is_recorded_without_its_bytes(genai, client, server, mode, kind, source, part):
    server.queue(completion())
    content = [{"type": kind, kind: source}, {"type": "hologram", "hologram": "AAAA"}]
    mode.call(client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": content}]))

    assert inputs(genai)[0]["parts"] == [{"type": part[0], "modality": part[1], **part[2]}, {"type": "openai.hologram"}]


THOUGHT = {"type": "reasoning", "content": "Hm."}
MESSAGES = {
    "refusal": ({"refusal": "No."}, [text("No.")]),
    "deepseek": ({"reasoning_content": "Hm.", "content": "Oslo."}, [THOUGHT, text("Oslo.")]),
    "openrouter": ({"reasoning": "Hm.", "reasoning_details": [{"text": "Hm."}, {"data": "b3BhcXVl"}]}, [THOUGHT]),
    "mistral": (
        {"content": [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "Oslo."}]},
        [THOUGHT, text("Oslo.")],
    ),
    "audio": (
        {"audio": {"id": "audio_1", "data": "AAAA", "transcript": "Oslo."}},
        [{"type": "blob", "modality": "audio", "size": 3}, {"type": "transcription", "content": "Oslo."}],
    ),
    "image": (
        {"images": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]},
        [{"type": "blob", "modality": "image", "mime_type": "image/png", "size": 3}],
    ),
    "function_call": (
        {"function_call": {"name": "weather", "arguments": '{"ci'}},
        [{"type": "tool_call", "name": "weather", "arguments": '{"ci'}],
    ),
    "custom_tool": (
        {"tool_calls": [{"id": "call_1", "type": "custom", "custom": {"name": "sql", "input": "SELECT 1"}}]},
        [{"type": "tool_call", "id": "call_1", "name": "sql", "arguments": "SELECT 1"}],
    ),
    "arguments_as_object": (
        {"tool_calls": [{"id": "call_1", "function": {"name": "weather", "arguments": {"city": "Oslo"}}}]},
        [weather_call()],
    ),
    "groq_search": (
        {"executed_tools": [{"index": 0, "type": "search", "arguments": '{"q": 1}', "output": "Found."}]},
        [
            {
                "type": "server_tool_call",
                "name": "search",
                "server_tool_call": {"type": "search", "arguments": {"q": 1}},
            },
            {"type": "server_tool_call_response", "server_tool_call_response": {"type": "search", "output": "Found."}},
        ],
    ),
}


@pytest.mark.parametrize("case", MESSAGES)
def test_output_is_the_same_whole_or_streamed(genai, client, server, mode, case):
    message, parts = MESSAGES[case]
    server.queue(completion(None, message=message))
    mode.call(client.chat.completions.create(**ASK))
    read_stream(client, mode, server, chunk(message), chunk(finish="stop"))

    assert [genai.content("gen_ai.output.messages", span) for span in genai.spans] == [answer(*parts)] * 2
    assert "gen_ai.response.time_to_first_chunk" in genai.spans[1].attributes


def piece(arguments, name=None, **fields):
    return {**fields, "function": {"name": name, "arguments": arguments}}


START, OSLO, ROME = '{"city":', '"Oslo"}', '"Rome"}'
TOOL_DELTAS = {
    "interleaved": [
        piece(None, "weather", index=0, id="a"),
        piece(START, "weather", index=1, id="b"),
        piece(START + OSLO, index=0),
        piece(ROME, index=1),
    ],
    "no index": [piece(START, "weather", id="a"), piece(OSLO), piece(START, "weather", id="b"), piece(ROME, id="b")],
    "one index": [piece(START + OSLO, "weather", index=0, id="a"), piece(START + ROME, "weather", index=0, id="b")],
    "repeated names": [
        piece(START, "weather", index=0, id="a"),
        piece(OSLO, "weather", index=0, id="a"),
        piece("", "wea", index=1, id="b"),
        piece(START + ROME, "ther", index=1, id=""),
    ],
}


@pytest.mark.parametrize("case", TOOL_DELTAS)
def test_streamed_tool_calls_are_put_back_together(genai, client, server, mode, case):
    read_stream(client, mode, server, *(chunk({"tool_calls": [delta]}) for delta in TOOL_DELTAS[case]))

    assert outputs(genai) == answer(weather_call("a", "Oslo"), weather_call("b", "Rome"))


def test_a_streamed_tool_call_is_linked_without_capture(genai, client, server, mode):
    genaitrace.configure(capture="NO_CONTENT")

    @genaitrace.tool
    def weather(city):
        return "rain"

    with genaitrace.agent("guide"):
        read_stream(client, mode, server, *(chunk({"tool_calls": [delta]}) for delta in TOOL_DELTAS["interleaved"]))
        weather("Rome")

    assert genai.span("execute_tool").attributes["gen_ai.tool.call.id"] == "b"


def test_interleaved_choices_stay_apart(genai, client, server, mode):
    words = [chunk({"content": word}, index=index) for index, word in [(1, "B"), (0, "A"), (1, "b"), (0, "a")]]
    read_stream(client, mode, server, *words, chunk(finish="length", index=1), chunk(finish="stop"), n=2)

    assert outputs(genai) == answer(text("Aa")) + answer(text("Bb"))
    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("stop", "length")


def test_a_role_and_usage_are_not_output(genai, client, server, mode):
    read_stream(client, mode, server, *text_chunks(), chunk(choices=None, usage=USAGE_CHUNK["usage"]))

    assert "gen_ai.response.time_to_first_chunk" not in genai.span().attributes
    assert genai.tokens.total == 17


def test_leaving_the_helper_early_keeps_what_was_seen(genai, client, server, mode):
    server.queue(sse_reply(*text_chunks("Os", "lo."), "[DONE]"))
    with mode.enter(chat_helpers(client).stream(**ASK)) as stream:
        next(event for event in mode.iterate(stream) if event.type == "content.delta" and event.delta)

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("interrupted",)
    assert (genai.span().status.status_code.name, outputs(genai)) == ("UNSET", answer(text("Os")))


def test_an_error_in_mid_stream_keeps_what_was_seen(genai, client, server, mode):
    with pytest.raises(openai.APIError):
        read_stream(client, mode, server, chunk({"content": "Os"}), {"error": {"message": "Overloaded."}})

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("error",)
    assert (genai.span().attributes["error.type"], outputs(genai)) == ("openai.APIError", answer(text("Os")))


def test_usage_that_comes_with_a_streams_error_is_counted(genai, client, server, mode):
    last = {**USAGE_CHUNK, "error": {"code": 400, "message": "Token limit reached."}}
    with pytest.raises(openai.APIError):
        read_stream(client, mode, server, chunk({"content": "Os"}), last)

    assert (genai.span().attributes["error.type"], genai.tokens.total) == ("openai.APIError", 17)


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
def test_citations_are_on_their_text(genai, client, server, mode, stream):
    place = {"title": "Oslo", "url": "https://a.test/o", "start_index": 0, "end_index": 4}
    annotations = [{"type": "url_citation", "url_citation": {**place, "url": "https://a.test/o?key=secret"}}]
    if stream:
        read_stream(
            client, mode, server, chunk({"content": "Os"}), chunk({"content": "lo.", "annotations": annotations})
        )
    else:
        server.queue(completion(message={"annotations": annotations}))
        mode.call(client.chat.completions.create(**ASK))

    assert outputs(genai) == answer({**text("Oslo."), "citations": [{"type": "url_citation", **place}]})


@pytest.mark.parametrize(("code", "error_type"), [(502, "502"), ("You asked about Norway", "_OTHER")])
def test_an_error_sent_with_a_good_status_fails_the_span(genai, client, server, mode, code, error_type):
    server.queue({"error": {"code": code, "message": "Upstream failed."}})
    mode.call(client.chat.completions.create(**ASK))

    assert genai.span().attributes["error.type"] == error_type


def test_retries_are_one_span(genai, client, server, mode):
    server.queue(json_reply({}, status=429, headers={"retry-after-ms": "1"}), completion())
    mode.call(client.with_options(max_retries=1).chat.completions.create(**ASK))

    assert (genai.span().attributes["genaitrace.retry.count"], genai.tokens.total) == (1, 17)


def test_other_routes_are_left_alone(genai, client, server, mode):
    server.always({"data": [], "results": []})
    mode.call(client.models.list())
    mode.call(client.moderations.create(input="Hello."))
    mode.call(client.chat.completions.messages.list("chatcmpl-1"))

    assert (len(server.requests), genai.spans) == (3, [])
