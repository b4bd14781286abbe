"""With every package on, the same conversation gives the same telemetry through each API."""

import pytest

import genaitrace
from genaitrace import names
from tests.kit.schema import check_content
from tests.together import conversation as said

pytestmark = [
    pytest.mark.filterwarnings("ignore:.*(experimental|aiohttp)"),
    pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"]),
    pytest.mark.parametrize("send", said.PROVIDERS),
]

INSTRUCTIONS = [{"type": "text", "content": said.SYSTEM}]
IMAGE = {"type": "blob", "modality": "image", "mime_type": "image/png", "size": len(said.IMAGE)}
CONTENT = {
    "gen_ai.system_instructions": INSTRUCTIONS,
    "gen_ai.input.messages": [
        {"role": "user", "parts": [{"type": "text", "content": said.QUESTION}, IMAGE]},
        {
            "role": "assistant",
            "parts": [{"type": "tool_call", "id": "c1", "name": "weather", "arguments": said.ARGUMENTS}],
        },
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": said.RESULT}]},
    ],
    "gen_ai.output.messages": [{"role": "assistant", "parts": [{"type": "text", "content": said.ANSWER}]}],
    "gen_ai.tool.definitions": [{"type": "function", **said.TOOL, "parameters": said.SCHEMA}],
}


def test_each_request_is_one_span_and_is_counted_once(genai, line, send, stream):
    assert send(line, stream) == said.ANSWER

    assert len(line.server.requests) == 1
    assert genai.span().attributes["gen_ai.provider.name"] == said.PROVIDERS[send]
    usage = genai.metrics["gen_ai.client.token.usage"]
    assert sorted((point.sum, point.count) for point in usage) == [(said.OUTPUT_TOKENS, 1), (said.INPUT_TOKENS, 1)]
    assert [point.count for point in genai.metrics["gen_ai.client.operation.duration"]] == [1]


def test_the_attributes_and_messages_are_the_same(genai, line, send, stream):
    genaitrace.configure(capture="SPAN_ONLY")
    content = dict(CONTENT)
    expected = {
        "gen_ai.operation.name": "generate_content" if "google" in send.__name__ else "chat",
        "gen_ai.provider.name": said.PROVIDERS[send],
        "gen_ai.request.model": said.MODEL,
        "gen_ai.request.max_tokens": 64,
        "gen_ai.request.temperature": 0.5,
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": said.INPUT_TOKENS,
        "gen_ai.usage.output_tokens": said.OUTPUT_TOKENS,
        "server.address": line.server.host,
        "server.port": line.server.port,
        names.REQUEST_ID: "req-1",
    }
    if stream:
        expected |= {"gen_ai.request.stream": True, "gen_ai.response.time_to_first_chunk": pytest.approx(60, abs=60)}
    if send is not said.bedrock_converse:  # Its replies have neither, and none is made up.
        expected |= {"gen_ai.response.id": "r-1", "gen_ai.response.model": said.MODEL}
    if send is said.openai_chat:  # The conventions leave a system message that is part of the history there.
        system = {"role": "system", "parts": content.pop("gen_ai.system_instructions")}
        content["gen_ai.input.messages"] = [system, *content["gen_ai.input.messages"]]

    send(line, stream)

    span = genai.span()
    check_content(span)
    found = {key: value for key, value in span.attributes.items() if not key.startswith("openai.")}
    assert found | {key: genai.content(key) for key in content} == expected | content
