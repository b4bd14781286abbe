import pytest

import genaitrace
from genaitrace_bedrock._converse import ConverseMapper
from tests.bedrock import service
from tests.bedrock.service import MODEL, QUESTION, REQUEST_ID, answer, delta, ending, needs, start, totals
from tests.kit.schema import check_content

WEATHER = {"toolUseId": "call-1", "name": "weather", "input": {"city": "Oslo"}}
WEATHER_CALL = {"type": "tool_call", "id": "call-1", "name": "weather", "arguments": {"city": "Oslo"}}


def text(content):
    return {"type": "text", "content": content}


def test_a_call_records_its_parameters_and_no_content(genai, server, mode, models):
    server.queue(answer())

    mode.call(
        models.converse(
            modelId=MODEL,
            messages=QUESTION,
            inferenceConfig={"maxTokens": 50, "temperature": 0, "topP": 0.5, "stopSequences": ["END"]},
            additionalModelRequestFields={"top_k": 7, "reasoning_effort": "low"},
            guardrailConfig={"guardrailIdentifier": "rail1", "guardrailVersion": "1"},
        )
    )

    assert dict(genai.span(f"chat {MODEL}").attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "aws.bedrock",
        "gen_ai.request.model": MODEL,
        "gen_ai.request.max_tokens": 50,
        "gen_ai.request.temperature": 0.0,
        "gen_ai.request.top_p": 0.5,
        "gen_ai.request.top_k": 7,
        "gen_ai.request.stop_sequences": ("END",),
        "gen_ai.request.reasoning.level": "low",
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": 12,
        "gen_ai.usage.output_tokens": 5,
        "aws.bedrock.guardrail.id": "rail1",
        "genaitrace.request.id": REQUEST_ID,
        "server.address": server.host,
        "server.port": server.port,
    }


def test_cached_tokens_count_as_input(genai, server, mode, models):
    needs("CachePointBlock")
    server.queue(answer(**totals(cacheReadInputTokens=100, cacheWriteInputTokens=20)))

    mode.call(models.converse(modelId=MODEL, messages=QUESTION))

    attributes = genai.span().attributes
    assert attributes["gen_ai.usage.input_tokens"] == 132
    assert attributes["gen_ai.usage.cache_read.input_tokens"] == 100
    assert attributes["gen_ai.usage.cache_write.input_tokens"] == 20


def test_hour_long_cache_writes_are_noted_for_pricing():
    details = [{"ttl": "1h", "inputTokens": 15}, {"ttl": "5m", "inputTokens": 5}]
    mapper = ConverseMapper()

    mapper.read_reply(totals(cacheWriteInputTokens=20, cacheDetails=details))

    assert mapper.reply.billed_units == {"cache_write_1h_tokens": 15}


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        ("tool_use", "tool_call"),
        ("max_tokens", "length"),
        ("guardrail_intervened", "content_filter"),
        ("malformed_tool_use", "malformed_tool_use"),
    ],
)
def test_finish_reasons_are_normalised(genai, server, mode, models, raw, reason):
    server.queue(answer(reason=raw))

    mode.call(models.converse(modelId=MODEL, messages=QUESTION))

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == (reason,)


def test_a_router_reports_the_model_that_it_chose_and_the_tier(genai, server, mode, models):
    needs("ServiceTier", "OutputConfig")
    router = "arn:aws:bedrock:us-east-1:123456789012:default-prompt-router/anthropic.claude:1"
    server.queue(answer(trace={"promptRouter": {"invokedModelId": MODEL}}, serviceTier={"type": "default"}))
    output = {"textFormat": {"type": "json_schema", "structure": {"jsonSchema": {"schema": "{}"}}}}

    mode.call(models.converse(modelId=router, messages=QUESTION, serviceTier={"type": "flex"}, outputConfig=output))

    attributes = genai.span(f"chat {router}").attributes
    assert attributes["gen_ai.response.model"] == MODEL
    assert attributes["gen_ai.request.service_tier"] == "flex"
    assert attributes["gen_ai.response.service_tier"] == "default"
    assert attributes["gen_ai.output.type"] == "json"


def test_a_managed_prompt_is_named_with_its_variables(genai, capture, server, mode, models):
    needs("PromptVariableValues")
    server.queue(answer())
    prompt = "arn:aws:bedrock:us-east-1:123456789012:prompt/FORECAST01:3"

    mode.call(models.converse(modelId=prompt, promptVariables={"city": {"text": "Oslo"}}))

    attributes = genai.span(f"chat {prompt}").attributes
    assert (attributes["gen_ai.prompt.name"], attributes["gen_ai.prompt.version"]) == ("FORECAST01", "3")
    assert genai.content("gen_ai.prompt.variables") == {"city": "Oslo"}


def test_a_conversation_with_tools_is_captured(genai, capture, server, mode, models):
    server.queue(answer())
    image = {"image": {"format": "png", "source": {"bytes": b"12345"}}}
    result = {"toolResult": {"toolUseId": "call-1", "content": [{"json": {"rain": True}}]}}
    spec = {"name": "weather", "description": "Looks outside.", "inputSchema": {"json": {"type": "object"}}}

    mode.call(
        models.converse(
            modelId=MODEL,
            system=[{"text": "Be brief."}],
            messages=[
                {"role": "user", "content": [{"text": "Rain here?"}, image]},
                {"role": "assistant", "content": [{"toolUse": WEATHER}]},
                {"role": "user", "content": [result, {"guardContent": {"text": {"text": "Well?"}}}]},
            ],
            toolConfig={"tools": [{"toolSpec": spec}]},
        )
    )

    check_content(genai.span())
    blob = {"type": "blob", "modality": "image", "mime_type": "image/png", "size": 5}
    assert genai.content("gen_ai.system_instructions") == [text("Be brief.")]
    assert genai.content("gen_ai.input.messages") == [
        {"role": "user", "parts": [text("Rain here?"), blob]},
        {"role": "assistant", "parts": [WEATHER_CALL]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "call-1", "response": {"rain": True}}]},
        {"role": "user", "parts": [text("Well?")]},
    ]
    assert genai.content("gen_ai.tool.definitions") == [
        {"type": "function", "name": "weather", "description": "Looks outside.", "parameters": {"type": "object"}}
    ]


def test_every_kind_of_input_block_is_captured(genai, capture, server, mode, models):
    needs("AudioBlock", "SearchResultBlock", "ToolReference")
    server.queue(answer())
    blocks = [
        {"document": {"name": "notes", "format": "md", "source": {"text": "Wet."}}},
        {"video": {"format": "three_gp", "source": {"s3Location": {"uri": "s3://clips/sky.3gp"}}}},
        {"audio": {"format": "mp3", "source": {"bytes": b"123"}}},
        {"searchResult": {"source": "web", "title": "Oslo", "content": [{"text": "Showers."}]}},
        {"cachePoint": {"type": "default"}},
        {"toolRemoval": {"tool": {"name": "weather"}}},
    ]
    tools = {"tools": [{"systemTool": {"name": "nova_grounding"}}, {"cachePoint": {"type": "default"}}]}

    mode.call(models.converse(modelId=MODEL, messages=[{"role": "user", "content": blocks}], toolConfig=tools))

    assert genai.content("gen_ai.input.messages")[0]["parts"] == [
        {"type": "blob", "modality": "document", "mime_type": "text/markdown", "size": 4},
        {"type": "uri", "modality": "video", "mime_type": "video/3gpp", "uri": "s3://clips/sky.3gp"},
        {"type": "blob", "modality": "audio", "mime_type": "audio/mpeg", "size": 3},
        text("Showers."),
        {"type": "aws.bedrock.toolRemoval"},
    ]
    assert genai.content("gen_ai.tool.definitions") == [{"type": "aws.bedrock.systemTool", "name": "nova_grounding"}]


def test_a_stream_is_captured_like_the_whole_reply(genai, capture, server, mode, models):
    needs("ToolResultBlockStart", "ImageBlockStart")
    code = {"toolUseId": "run-1", "name": "interpreter", "type": "server_tool_use"}
    result = {"toolUseId": "run-1", "type": "interpreter_result"}
    whole = answer(
        {"reasoningContent": {"reasoningText": {"text": "Let me see.", "signature": "c2VjcmV0"}}},
        {"toolUse": {**code, "input": {"snippet": "1+1"}}},
        {"toolResult": {**result, "content": [{"json": {"out": 2}}]}},
        {"image": {"format": "png", "source": {"bytes": b"12345"}}},
        {"text": "One moment."},
        {"toolUse": WEATHER},
        {"toolUse": {"toolUseId": "call-2", "name": "clock", "input": {}}},
        reason="tool_use",
    )
    pieces = service.stream(
        "ConverseStream",
        *(delta(0, reasoningContent=p) for p in ({"text": "Let "}, {"text": "me see."}, {"signature": "c2VjcmV0"})),
        *(start(1, toolUse=code), delta(1, toolUse={"input": '{"snippet": "1+1"}'})),
        *(start(2, toolResult=result), delta(2, toolResult=[{"json": {"out": 2}}])),
        start(3, image={"format": "png"}),
        *(delta(3, image={"source": {"bytes": piece}}) for piece in (b"123", b"45")),
        *(delta(4, text="One "), delta(4, text=""), delta(4, text="moment.")),
        start(5, toolUse={"toolUseId": "call-1", "name": "weather"}),
        *(delta(5, toolUse={"input": piece}) for piece in ('{"city":', ' "Oslo"}')),
        start(6, toolUse={"toolUseId": "call-2", "name": "clock"}),
        *ending("tool_use"),
    )
    server.queue(whole, pieces)

    mode.call(models.converse(modelId=MODEL, messages=QUESTION))
    list(mode.iterate(mode.call(models.converse_stream(modelId=MODEL, messages=QUESTION))["stream"]))

    plain, streamed = (genai.content("gen_ai.output.messages", span) for span in genai.spans)
    assert streamed == plain
    assert [part["type"] for part in plain[0]["parts"]] == [
        *("reasoning", "server_tool_call", "server_tool_call_response", "blob", "text", "tool_call", "tool_call")
    ]
    assert "c2VjcmV0" not in str(plain)
    only_streamed = set(genai.spans[1].attributes) - set(genai.spans[0].attributes)
    assert only_streamed == {"gen_ai.request.stream", "gen_ai.response.time_to_first_chunk"}


def test_a_block_newer_than_the_sdk_is_noted_by_its_kind(genai, capture, server, mode, models):
    server.queue({"output": {"message": {"role": "assistant", "content": [{"hologram": {"depth": 3}}]}}, **totals()})

    mode.call(models.converse(modelId=MODEL, messages=QUESTION))

    assert genai.content("gen_ai.output.messages")[0]["parts"] == [{"type": "aws.bedrock.hologram"}]


def test_a_streamed_tool_call_is_linked_to_the_tool_without_capture(genai, server, mode, models):
    opening = start(0, toolUse={"toolUseId": "call-1", "name": "weather"})
    server.queue(service.stream("ConverseStream", opening, delta(toolUse={"input": "{}"}), *ending("tool_use")))

    @genaitrace.tool
    def weather():
        return "rain"

    with genaitrace.agent("forecaster"):
        list(mode.iterate(mode.call(models.converse_stream(modelId=MODEL, messages=QUESTION))["stream"]))
        weather()

    assert genai.span("execute_tool").attributes["gen_ai.tool.call.id"] == "call-1"
