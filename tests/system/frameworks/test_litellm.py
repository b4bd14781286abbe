import json

import litellm
import pytest

from tests.system.model import ANSWER, weather

PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "weather", "description": "Forecast", "parameters": PARAMETERS}}]


@pytest.fixture
def ask(server, mode, stream):
    def complete(model, messages):
        options = {"stream": True, "stream_options": {"include_usage": True}} if stream else {}
        create = mode.pick(litellm.completion, litellm.acompletion)
        reply = mode.call(create(model, messages, tools=TOOLS, api_base=server.url, api_key="dummy", **options))
        return litellm.stream_chunk_builder(list(mode.iterate(reply))) if stream else reply

    def ask(model):
        messages = [{"role": "user", "content": "Is it wet in Oslo?"}]
        first = complete(model, messages)
        [call] = first.choices[0].message.tool_calls
        result = {"role": "tool", "tool_call_id": call.id, "content": weather(**json.loads(call.function.arguments))}
        second = complete(model, [*messages, first.choices[0].message.model_dump(), result])
        return second.choices[0].message.content, first.usage, second.usage

    return ask


@pytest.mark.parametrize(("name", "provider"), [("openai/gpt-4o-mini", "openai"), ("azure/chat", "azure.ai.openai")])
def test_a_tool_loop_behaves_as_before_with_one_span_a_request(ask, compare, check_tool_loop, stream, name, provider):
    assert compare(lambda: ask(name))[0] == ANSWER
    check_tool_loop(provider, stream)


def test_a_back_end_that_uses_no_sdk_is_left_alone(genai, ask, compare):
    assert compare(lambda: ask("anthropic/claude-haiku-4-5"))[0] == ANSWER
    assert genai.spans == []
