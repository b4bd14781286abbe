import io
import json

import pytest

from genaitrace_bedrock._skimming import without_long_strings
from tests.bedrock import service
from tests.bedrock.families import FAMILIES
from tests.bedrock.service import counts, metrics
from tests.kit.schema import check_content

PROFILE = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/k3x9q2"

pytestmark = pytest.mark.parametrize("mode", ["sync"], indirect=True)  # Formats are the same for both clients.


@pytest.fixture
def invoke(genai, server, models):
    """Makes a call and returns its span's attributes. A list of chunks makes it a stream."""

    def invoke(model, request, reply, headers=(), **params):
        params |= {"modelId": model, "body": json.dumps(request) if isinstance(request, dict) else request}
        if isinstance(reply, list):
            server.queue(service.model_stream(*reply))
            list(models.invoke_model_with_response_stream(**params)["body"])
        else:
            server.queue(service.model_reply(reply, headers))
            models.invoke_model(**params)["body"].read()
        return genai.span().attributes

    return invoke


def reply_of(family, streamed):
    return [*family.chunks[:-1], family.chunks[-1] | metrics(3, 9)] if streamed else family.reply


@pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("by_profile", [False, True], ids=["id", "profile"])
@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_gives_the_same_telemetry(genai, capture, invoke, name, by_profile, streamed):
    family = FAMILIES[name]
    model = PROFILE if by_profile else family.model

    attributes = invoke(model, family.request, reply_of(family, streamed), counts(3, 9))

    check_content(genai.span(f"{family.operation} {model}"))
    assert attributes["gen_ai.request.max_tokens"] == 9
    assert attributes["gen_ai.response.finish_reasons"] == ("length",)
    assert ("gen_ai.response.time_to_first_chunk" in attributes) == streamed
    assert (genai.tokens.input, genai.tokens.output) == (3, 9)
    for key, role, text in (("input", "user", "Weather?"), ("output", "assistant", "Wet.")):
        assert genai.content(f"gen_ai.{key}.messages") == [{"role": role, "parts": [{"type": "text", "content": text}]}]


@pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("name", FAMILIES)
def test_a_reply_is_recognised_when_the_request_cannot_be_read(genai, capture, invoke, name, streamed):
    file = io.BufferedReader(io.BytesIO(b"{}"))

    attributes = invoke(PROFILE, file, reply_of(FAMILIES[name], streamed), counts(3, 9), guardrailIdentifier="rail1")

    assert attributes["gen_ai.response.finish_reasons"] == ("length",)
    assert attributes["aws.bedrock.guardrail.id"] == "rail1"
    assert attributes["genaitrace.request.id"] == service.REQUEST_ID
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [{"type": "text", "content": "Wet."}]


@pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
def test_an_unknown_family_gets_bedrocks_own_counts(invoke, streamed):
    last = metrics(10, 2, cacheReadInputTokenCount=100, cacheWriteInputTokenCount=20)

    attributes = invoke("acme.oracle-v1", {"riddle": "?"}, [{"a": 1}, last] if streamed else {}, counts(10, 2, 100, 20))

    assert attributes["gen_ai.usage.input_tokens"] == 130
    assert attributes["gen_ai.usage.cache_read.input_tokens"] == 100
    assert attributes["gen_ai.usage.output_tokens"] == 2


@pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
def test_cached_tokens_that_only_bedrock_counts_are_part_of_the_input(invoke, streamed):
    usage = {"usage": {"inputTokens": 10, "outputTokens": 2}}
    last = {"metadata": usage} | metrics(10, 2, cacheReadInputTokenCount=100, cacheWriteInputTokenCount=20)
    reply = [*FAMILIES["nova"].chunks, last] if streamed else FAMILIES["nova"].reply | usage

    attributes = invoke(PROFILE, FAMILIES["nova"].request, reply, counts(10, 2, 100, 20))

    assert attributes["gen_ai.usage.input_tokens"] == 130
    assert attributes["gen_ai.usage.cache_read.input_tokens"] == 100


@pytest.mark.parametrize(
    ("name", "usage"),
    [
        ("anthropic", {"usage": {"input_tokens": 1, "cache_read_input_tokens": 2, "output_tokens": 9}}),
        ("nova", {"usage": {"inputTokens": 1, "cacheReadInputTokenCount": 2, "outputTokens": 9}}),
        ("openai", {"usage": {"prompt_tokens": 3, "completion_tokens": 9}}),
        ("command r", {"meta": {"billed_units": {"input_tokens": 3, "output_tokens": 9}}}),
        ("llama", {"prompt_token_count": 3, "generation_token_count": 9}),
        ("titan", {"inputTextTokenCount": 3, "results": [{"tokenCount": 4}, {"tokenCount": 5}]}),
    ],
)
def test_usage_comes_from_the_body_without_headers(genai, invoke, name, usage):
    invoke(PROFILE, FAMILIES[name].request, FAMILIES[name].reply | usage)

    assert (genai.tokens.input, genai.tokens.output) == (3, 9)


def test_interleaved_generations_stay_apart(genai, capture, invoke):
    chunks = [{"index": index, "text": text} for index, text in ((0, "We"), (1, "Dr"), (0, "t."), (1, "y."))]
    last = {"is_finished": True, "finish_reason": "COMPLETE"}

    attributes = invoke(PROFILE, {"prompt": "Weather?", "num_generations": 2}, [*chunks, last])

    assert attributes["gen_ai.response.finish_reasons"] == ("stop", "stop")
    assert [message["parts"][0]["content"] for message in genai.content("gen_ai.output.messages")] == ["Wet.", "Dry."]


def test_a_guardrail_that_blocks_the_prompt_is_the_finish_reason(invoke):
    blocked = {"outputText": "Blocked.", "amazon-bedrock-guardrailAction": "INTERVENED"}

    attributes = invoke(PROFILE, FAMILIES["titan"].request, [blocked])

    assert attributes["gen_ai.response.finish_reasons"] == ("content_filter",)


@pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
def test_command_r_tools_are_captured(genai, capture, invoke, streamed):
    call = {"name": "weather", "parameters": {"city": "Oslo"}}
    request = {
        "preamble": "Be brief.",
        "chat_history": [{"role": "USER", "message": "Rain?"}, {"role": "CHATBOT", "tool_calls": [call]}],
        "message": "",
        "tool_results": [{"call": call, "outputs": [{"rain": True}]}],
        "tools": [{"name": "weather", "parameter_definitions": {"city": {"type": "str", "required": True}}}],
    }
    reply = {"response_id": "r-1", "text": "", "tool_calls": [call], "finish_reason": "COMPLETE"}
    chunks = [
        {"event_type": "tool-calls-generation", "tool_calls": [call]},
        {"event_type": "stream-end", "response": reply},
    ]

    attributes = invoke(PROFILE, request, chunks if streamed else reply)

    history = genai.content("gen_ai.input.messages")
    assert attributes["gen_ai.response.finish_reasons"] == ("tool_call",)
    assert [message["role"] for message in history] == ["user", "assistant", "tool"]
    assert genai.content("gen_ai.output.messages") == [history[1]]
    assert history[1]["parts"] == [{"type": "tool_call", "name": "weather", "arguments": {"city": "Oslo"}}]
    assert genai.content("gen_ai.tool.definitions")[0]["parameters"] == {
        "type": "object",
        "properties": {"city": {"type": "string"}},
        "required": ["city"],
    }


VECTOR = [0.125, -0.5, 1e-05]


@pytest.mark.parametrize(
    ("request_body", "reply"),
    [
        ({"inputText": "Rain"}, {"embedding": VECTOR, "embeddingsByType": {"float": VECTOR}}),
        ({"texts": ["Rain"]}, {"texts": ['"embedding": [1]'], "embeddings": [VECTOR, VECTOR]}),
        ({"texts": ["Rain"], "input_type": "clustering"}, {"embeddings": {"ubinary": [[7]], "float": [VECTOR]}}),
        ({"singleEmbeddingParams": {"text": {"value": "Rain"}}}, {"embeddings": [{"embedding": VECTOR}]}),
        ({"texts": ["Rain"], "output_dimension": 3}, {"embeddings": {"ubinary": [[7]]}}),
        ({"inputs": [{"content": [{"text": "Rain"}]}], "input_type": "clustering"}, {"embeddings": [VECTOR]}),
    ],
    ids=["titan", "cohere", "cohere by type", "nova", "binary", "cohere multimodal"],
)
def test_embeddings_are_measured_and_never_recorded(genai, capture, invoke, request_body, reply):
    attributes = invoke(PROFILE, request_body, reply, counts(2, 0))

    assert attributes["gen_ai.embeddings.dimension.count"] == 3
    assert attributes["gen_ai.usage.input_tokens"] == 2
    assert "gen_ai.usage.output_tokens" not in attributes
    assert not any(secret in str(dict(genai.span("embeddings").attributes)) for secret in ("Rain", "0.125"))


def test_embedding_usage_comes_from_the_body_without_headers(invoke):
    attributes = invoke(PROFILE, {"inputText": "Rain"}, {"embedding": VECTOR, "inputTextTokenCount": 2})

    assert attributes["gen_ai.usage.input_tokens"] == 2


def test_a_bare_titan_prompt_is_not_taken_for_embeddings(genai, capture, invoke):
    attributes = invoke(PROFILE, {"inputText": "Weather?"}, FAMILIES["titan"].reply, counts(3, 9))

    assert genai.span("text_completion").name == f"text_completion {PROFILE}"
    assert attributes["gen_ai.response.finish_reasons"] == ("length",)
    assert (genai.tokens.input, genai.tokens.output) == (3, 9)
    assert genai.content("gen_ai.input.messages")[0]["parts"] == [{"type": "text", "content": "Weather?"}]
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [{"type": "text", "content": "Wet."}]


def test_a_named_embeddings_model_stays_one_whatever_its_headers_count(genai, capture, invoke):
    attributes = invoke("amazon.titan-embed-text-v2:0", {"inputText": "Rain"}, {"embedding": VECTOR}, counts(2, 1))

    assert attributes["gen_ai.operation.name"] == "embeddings"
    assert "Rain" not in str(dict(attributes))


def test_a_reranker_is_given_no_usage_and_no_output_that_it_lacks(genai, capture, invoke):
    request = {"query": "Rain", "documents": ["Wet.", "Dry."], "top_n": 1}

    attributes = invoke("cohere.rerank-v3-5:0", request, {"results": [{"index": 0, "relevance_score": 0.9}]})

    assert attributes["genaitrace.usage.incomplete"] is True
    assert not [key for key in attributes if key.startswith(("gen_ai.usage", "gen_ai.output", "gen_ai.response"))]


def test_a_generated_image_is_recorded_by_its_size(genai, capture, invoke):
    request = {"taskType": "TEXT_IMAGE", "textToImageParams": {"text": "A cloud"}}

    attributes = invoke("amazon.nova-canvas-v1:0", request, {"images": ["MTIzNDU2"]})

    assert (attributes["gen_ai.operation.name"], attributes["gen_ai.output.type"]) == ("generate_content", "image")
    assert genai.content("gen_ai.input.messages")[0]["parts"] == [{"type": "text", "content": "A cloud"}]
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [{"type": "blob", "modality": "image", "size": 6}]


LARGE = {"system": "a" * 20_000, "temperature": 0.5, "prompt": "b" * 20_000, "max_tokens": 9}


def test_a_large_request_keeps_its_parameters(invoke):
    attributes = invoke(PROFILE, LARGE, FAMILIES["llama"].reply)

    assert (attributes["gen_ai.request.temperature"], attributes["gen_ai.request.max_tokens"]) == (0.5, 9)


def test_a_large_request_is_captured_whole(genai, capture, invoke):
    invoke(PROFILE, LARGE, FAMILIES["llama"].reply)

    assert genai.content("gen_ai.input.messages")[0]["parts"][0]["content"] == LARGE["prompt"]


@pytest.mark.parametrize("encode", [str, str.encode, lambda text: bytearray(text.encode())])
def test_skimming_changes_nothing_but_long_strings(mode, encode):
    long = "x" * 9000
    strings = [long, f'"{long}', f'{long}"', f"{long}\\", f'\\"{long}é{long}"{long}', f"{long}, "]
    value = {"numbers": [0.5] * 4000, "k": 1, "strings": strings, "nested": [{"data": long, "n": 2}]}

    skimmed = json.loads(without_long_strings(encode(json.dumps(value, ensure_ascii=False))))

    assert len(skimmed["strings"]) == len(strings)
    assert skimmed | {"strings": strings} == value | {"nested": [{"data": "...", "n": 2}]}
