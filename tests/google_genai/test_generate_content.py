import base64
import copy
import json
import socket

import pytest
from google.genai import errors, types

import genaitrace
from tests.google_genai.replies import (
    MODEL,
    answer,
    call,
    candidate,
    chunk,
    generation,
    hello_stream,
    needs,
    refusal,
    usage,
)
from tests.kit.replies import json_reply, raw_reply, sse_reply
from tests.kit.schema import check_content

PNG = b"\x89PNG" + bytes(range(256))


def text(content):
    return {"type": "text", "content": content}


@pytest.fixture(params=["whole", "streamed"])
def generate(request, genai, client, server, mode):
    """Makes one call that gets this reply, whole or as a stream of one chunk, and returns its span's attributes."""

    def generate(reply, **arguments):
        arguments = {"model": MODEL, "contents": "Hi", **arguments}
        if request.param == "whole":
            server.queue(reply)
            mode.call(client.models.generate_content(**arguments))
        else:
            server.queue(sse_reply(reply))
            list(mode.iterate(mode.call(client.models.generate_content_stream(**arguments))))
        return genai.span().attributes

    return generate


@pytest.mark.parametrize("backend", ["gemini", "vertex"])
def test_a_generation_is_traced(genai, cassette, connect, mode, backend):
    cassette.script(answer("Hello."), live=backend == "gemini")
    genaitrace.configure(capture="SPAN_ONLY")

    client = connect(vertex=backend == "vertex")
    reply = mode.call(client.models.generate_content(model=MODEL, contents="Say hello."))

    attributes, counts = genai.span(f"generate_content {MODEL}").attributes, reply.usage_metadata
    assert (attributes["gen_ai.provider.name"], attributes["server.address"], attributes["server.port"]) == {
        "gemini": ("gcp.gemini", "generativelanguage.googleapis.com", 443),
        "vertex": ("gcp.vertex_ai", "us-central1-aiplatform.googleapis.com", 443),
    }[backend]
    assert attributes["gen_ai.response.model"] == reply.model_version
    assert attributes["gen_ai.response.finish_reasons"] == ("stop",)
    assert genai.tokens.input == counts.prompt_token_count
    assert genai.tokens.output == counts.candidates_token_count + (counts.thoughts_token_count or 0)
    assert genai.content("gen_ai.output.messages") == [{"role": "assistant", "parts": [text(reply.text)]}]


@pytest.mark.parametrize("backend", ["gemini", "vertex"])
def test_a_stream_is_traced(genai, cassette, connect, mode, backend):
    cassette.script(hello_stream(), live=backend == "gemini")
    genaitrace.configure(capture="SPAN_ONLY")

    client = connect(vertex=backend == "vertex")
    chunks = list(mode.iterate(mode.call(client.models.generate_content_stream(model=MODEL, contents="Say hello."))))

    attributes, counts = genai.span().attributes, chunks[-1].usage_metadata
    assert attributes["gen_ai.request.stream"] is True
    assert "gen_ai.response.time_to_first_chunk" in attributes
    assert genai.tokens.input == counts.prompt_token_count
    assert genai.tokens.output == counts.candidates_token_count + (counts.thoughts_token_count or 0)
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [text("".join(item.text or "" for item in chunks))]


def test_a_chat_sends_its_streamed_answer_back_as_one_message(genai, cassette, connect, mode):
    cassette.script(hello_stream(), answer("Bye."))
    genaitrace.configure(capture="SPAN_ONLY")
    chat = connect().chats.create(model=MODEL)

    chunks = list(mode.iterate(mode.call(chat.send_message_stream("Say hello."))))
    mode.call(chat.send_message("Say goodbye."))

    assert [span.name for span in genai.spans] == [f"generate_content {MODEL}"] * 2
    assert genai.content("gen_ai.input.messages", genai.spans[1]) == [
        {"role": "user", "parts": [text("Say hello.")]},
        {"role": "assistant", "parts": [text("".join(item.text or "" for item in chunks))]},
        {"role": "user", "parts": [text("Say goodbye.")]},
    ]


def test_parameters_are_recorded_zeros_included(generate):
    config = {
        "temperature": 0,
        "top_p": 0.9,
        "top_k": 40,
        "seed": 0,
        "candidate_count": 2,
        "max_output_tokens": 64,
        "stop_sequences": ["END"],
        "presence_penalty": 0.1,
        "frequency_penalty": 0.2,
    }

    attributes = generate(answer("Hi."), config=config)

    prefix = "gen_ai.request."
    found = {key.removeprefix(prefix): value for key, value in attributes.items() if key.startswith(prefix)}
    found.pop("stream", None)
    assert found == {
        "model": MODEL,
        "temperature": 0.0,
        "top_p": 0.9,
        "top_k": 40,
        "seed": 0,
        "choice.count": 2,
        "max_tokens": 64,
        "stop_sequences": ("END",),
        "presence_penalty": 0.1,
        "frequency_penalty": 0.2,
    }
    assert type(found["top_k"]) is int


@needs(types.GenerateContentConfig, "service_tier")
def test_the_thinking_level_and_service_tiers_are_recorded(generate):
    config = {"thinking_config": {"thinking_level": "LOW"}, "service_tier": "flex"}

    attributes = generate(answer("Hi.", tokens=usage(9, 8, trafficType="ON_DEMAND_FLEX")), config=config)

    assert attributes["gen_ai.request.reasoning.level"] == "LOW"
    assert attributes["gen_ai.request.service_tier"] == "flex"
    assert attributes["gen_ai.response.service_tier"] == "ON_DEMAND_FLEX"


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"response_mime_type": "application/json"}, "json"),
        ({"response_modalities": ["TEXT", "IMAGE"]}, "image"),
        ({"response_modalities": ["AUDIO"]}, "speech"),
        ({"temperature": 1}, None),
    ],
)
def test_the_output_type_is_the_one_asked_for(generate, config, expected):
    assert generate(answer("{}"), config=config).get("gen_ai.output.type") == expected


@pytest.mark.parametrize("model", ["models/gemini-2.5-flash", "tunedModels/mine-1"])
def test_the_model_is_named_as_it_was_given(generate, model):
    assert generate(answer("Hi."), model=model)["gen_ai.request.model"] == model


def test_thinking_tool_use_and_modalities_add_up(generate):
    def split(**counts):
        return [{"modality": modality, "tokenCount": count} for modality, count in counts.items()]

    tokens = usage(
        130,
        5,
        thoughtsTokenCount=343,
        toolUsePromptTokenCount=9,
        cachedContentTokenCount=100,
        promptTokensDetails=split(TEXT=30, AUDIO=60, VIDEO=40),
        toolUsePromptTokensDetails=split(TEXT=9),
        cacheTokensDetails=split(AUDIO=60, VIDEO=40),
        candidatesTokensDetails=split(TEXT=1, IMAGE=4),
    )

    attributes = generate(answer("Hi.", tokens=tokens))

    prefix = "gen_ai.usage."
    assert {key.removeprefix(prefix): value for key, value in attributes.items() if key.startswith(prefix)} == {
        "input_tokens": 139,
        "output_tokens": 348,
        "reasoning.output_tokens": 343,
        "cache_read.input_tokens": 100,
        "text.input_tokens": 39,
        "audio.input_tokens": 60,
        "audio.cache_read.input_tokens": 60,
        "text.output_tokens": 1,
        "image.output_tokens": 4,
    }


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (answer("Hi", finish="MAX_TOKENS"), "length"),
        (answer(finish="SAFETY"), "content_filter"),
        (answer(finish="RECITATION"), "recitation"),
        (answer(call("find")), "tool_call"),
    ],
)
def test_finish_reasons_are_normalised(generate, reply, expected):
    assert generate(reply)["gen_ai.response.finish_reasons"] == (expected,)


def test_a_blocked_prompt_is_filtered_rather_than_failed(genai, generate):
    genaitrace.configure(capture="SPAN_ONLY")

    attributes = generate(generation(promptFeedback={"blockReason": "OTHER"}, tokens=usage(9, totalTokenCount=9)))

    assert attributes["gen_ai.response.finish_reasons"] == ("content_filter",)
    assert (attributes["gen_ai.usage.input_tokens"], attributes["gen_ai.usage.output_tokens"]) == (9, 0)
    assert not {"error.type", "gen_ai.output.messages", "genaitrace.usage.incomplete"} & set(attributes)


def test_a_conversation_is_captured_without_changing_it(genai, generate):
    genaitrace.configure(capture="SPAN_ONLY")
    result = {"function_response": {"id": "c1", "name": "find", "response": {"found": 2}}}
    contents = [
        types.Content(
            role="user", parts=[types.Part(text="Look."), types.Part.from_bytes(data=PNG, mime_type="image/png")]
        ),
        {
            "role": "user",
            "parts": [{"file_data": {"file_uri": "https://me:pw@host/a.pdf?key=1", "mime_type": "application/pdf"}}],
        },
        {
            "role": "model",
            "parts": [
                {"text": "Hm.", "thought": True},
                {"function_call": {"id": "c1", "name": "find", "args": {"q": 1}}},
            ],
        },
        {"role": "user", "parts": [result, {"text": "And?"}]},
    ]
    before = copy.deepcopy(contents)

    generate(answer("Two."), contents=contents, config={"system_instruction": "Be brief."})

    check_content(genai.span())
    assert contents == before
    assert genai.content("gen_ai.system_instructions") == [text("Be brief.")]
    assert genai.content("gen_ai.input.messages") == [
        {
            "role": "user",
            "parts": [text("Look."), {"type": "blob", "modality": "image", "mime_type": "image/png", "size": len(PNG)}],
        },
        {
            "role": "user",
            "parts": [
                {"type": "uri", "modality": "document", "mime_type": "application/pdf", "uri": "https://host/a.pdf"}
            ],
        },
        {
            "role": "assistant",
            "parts": [
                {"type": "reasoning", "content": "Hm."},
                {"type": "tool_call", "id": "c1", "name": "find", "arguments": {"q": 1}},
            ],
        },
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": {"found": 2}}]},
        {"role": "user", "parts": [text("And?")]},
    ]


@needs(types.FunctionResponse, "parts")
def test_media_in_a_tools_result_is_noted_by_size(genai, generate):
    genaitrace.configure(capture="SPAN_ONLY")
    result = {"name": "look", "response": {}, "parts": [{"inline_data": {"data": PNG, "mime_type": "image/png"}}]}

    generate(answer("A cat."), contents=[{"role": "user", "parts": [{"function_response": result}]}])

    (part,) = genai.content("gen_ai.input.messages")[0]["parts"]
    assert (part["name"], part["response"][0]["size"]) == ("look", len(PNG))


def test_every_kind_of_output_keeps_its_order(genai, generate):
    genaitrace.configure(capture="SPAN_ONLY")
    parts = [
        {"text": "Let me see.", "thought": True},
        {"text": "", "thoughtSignature": "c2VjcmV0"},
        {"executableCode": {"language": "PYTHON", "code": "print(4)"}},
        {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "4"}},
        "It is ",
        "4.",
        {"inlineData": {"mimeType": "image/png", "data": base64.b64encode(PNG).decode()}},
    ]

    generate(answer(*parts))

    check_content(genai.span())
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [
        {"type": "reasoning", "content": "Let me see."},
        {
            "type": "server_tool_call",
            "name": "code_execution",
            "server_tool_call": {"type": "code_execution", "language": "PYTHON", "code": "print(4)"},
        },
        {
            "type": "server_tool_call_response",
            "server_tool_call_response": {"type": "code_execution", "outcome": "OUTCOME_OK", "output": "4"},
        },
        text("It is 4."),
        {"type": "blob", "modality": "image", "mime_type": "image/png", "size": len(PNG)},
    ]


def test_tool_definitions_are_json_schema(genai, generate):
    genaitrace.configure(capture="SPAN_ONLY")
    stops = {"type": "ARRAY", "min_items": 1, "items": {"type": "STRING", "nullable": True}}
    parameters = {"type": "OBJECT", "properties": {"via_stops": stops, "type": {"type": "INTEGER"}}}
    tools = [
        {"function_declarations": [{"name": "find", "description": "Finds.", "parameters": parameters}]},
        {"google_search": {}},
    ]

    generate(answer("Hi."), config={"tools": tools})

    properties = {
        "via_stops": {"type": "array", "minItems": 1, "items": {"type": ["string", "null"]}},
        "type": {"type": "integer"},
    }
    assert sorted(genai.content("gen_ai.tool.definitions"), key=lambda tool: tool["name"]) == [
        {
            "type": "function",
            "name": "find",
            "description": "Finds.",
            "parameters": {"type": "object", "properties": properties},
        },
        {"type": "google.google_search", "name": "google_search"},
    ]


def test_interleaved_candidates_stay_apart(genai, client, server, mode):
    genaitrace.configure(capture="SPAN_ONLY")
    server.queue(
        sse_reply(
            generation(candidate("B", index=1)),
            chunk("A"),
            generation(candidate("b", index=1, finish="MAX_TOKENS")),
            answer("a"),
        )
    )

    list(mode.iterate(mode.call(client.models.generate_content_stream(model=MODEL, contents="Hi"))))

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("stop", "length")
    assert [message["parts"] for message in genai.content("gen_ai.output.messages")] == [[text("Aa")], [text("Bb")]]


def test_a_refusal_is_named_by_its_status_and_quotes_nothing(genai, client, server, mode):
    server.queue(refusal(400, "Bad prompt: private words"))

    with pytest.raises(errors.ClientError):
        mode.call(client.models.generate_content(model=MODEL, contents="private words"))

    span = genai.span()
    assert (span.attributes["error.type"], span.attributes["genaitrace.request.id"]) == ("400", "req-1")
    assert "genaitrace.usage.incomplete" not in span.attributes
    assert "private" not in span.to_json() + str([dict(event.attributes) for event in genai.events])


@pytest.mark.parametrize("mode", ["sync"], indirect=True)
def test_a_request_that_never_left_is_not_missing_from_the_totals(genai, connect):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        client = connect(f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        with pytest.raises(Exception, match="refused"):
            client.models.generate_content(model=MODEL, contents="Hi")

    assert genai.span().attributes["error.type"].endswith("ConnectError")
    assert "genaitrace.usage.incomplete" not in genai.span().attributes


def test_a_reply_that_is_not_json_is_a_failure(genai, client, server, mode):
    server.queue(raw_reply(b"<html>Sign in</html>"))

    with pytest.raises(json.JSONDecodeError):
        mode.call(client.models.generate_content(model=MODEL, contents="Hi"))

    assert genai.span().attributes["error.type"] == "json.decoder.JSONDecodeError"


@needs(types.HttpOptions, "retry_options")
def test_retries_are_one_span(genai, connect, server, mode):
    server.queue(refusal(503), refusal(429), answer("Hi."))
    client = connect(server.url, retry_options={"attempts": 3, "initial_delay": 0.001, "max_delay": 0.001})

    mode.call(client.models.generate_content(model=MODEL, contents="Hi"))

    assert genai.span().attributes["genaitrace.retry.count"] == 2
    assert "error.type" not in genai.span().attributes


@needs(types.HttpOptions, "extra_body")
def test_a_calls_own_http_options_are_what_counts(genai, connect, server, mode):
    server.queue(answer("Hi."))
    options = {"base_url": server.url, "extra_body": {"generationConfig": {"temperature": 0.7}}}

    config = {"temperature": 0.1, "http_options": options}
    mode.call(connect().models.generate_content(model=MODEL, contents="Hi", config=config))

    attributes = genai.span().attributes
    assert (attributes["server.address"], attributes["server.port"]) == (server.host, server.port)
    assert attributes["gen_ai.request.temperature"] == 0.7


@needs(types.Candidate, "continuation_token")
def test_each_continuation_is_a_request_of_its_own(genai, client, server, mode):
    server.queue(
        generation(candidate("Hel", finish="CONTINUATION", continuationToken="bW9yZQ=="), tokens=usage(9, 2)),
        answer("lo."),
    )

    reply = mode.call(client.models.generate_content(model=MODEL, contents="Hi"))

    assert [span.attributes["gen_ai.response.finish_reasons"] for span in genai.spans] == [("continuation",), ("stop",)]
    assert genai.tokens.output == reply.usage_metadata.candidates_token_count


def test_counting_tokens_is_not_traced(genai, client, server, mode):
    server.queue(json_reply({"totalTokens": 3}))

    assert mode.call(client.models.count_tokens(model=MODEL, contents="Hi")).total_tokens == 3
    assert genai.spans == []
