import boto3
import pytest
from pydantic_ai import Agent
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.bedrock import BedrockConverseModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.bedrock import BedrockProvider
from pydantic_ai.providers.google import GoogleProvider
from pydantic_ai.providers.openai import OpenAIProvider

from tests.system.model import ANSWER, weather


def bedrock(base_url):
    return BedrockProvider(bedrock_client=boto3.client("bedrock-runtime", endpoint_url=base_url))


BACK_ENDS = {
    "chat": ("openai", OpenAIChatModel, "gpt-4o-mini", OpenAIProvider),
    "responses": ("openai", OpenAIResponsesModel, "gpt-4o-mini", OpenAIProvider),
    "anthropic": ("anthropic", AnthropicModel, "claude-haiku-4-5", AnthropicProvider),
    "bedrock": ("aws.bedrock", BedrockConverseModel, "amazon.nova-lite-v1:0", bedrock),
    "google": ("gcp.gemini", GoogleModel, "gemini-2.5-flash", GoogleProvider),
}
QUESTION = "Is it wet in Oslo?"


async def listen(context, events):
    async for _ in events:
        pass


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_an_agent_behaves_as_before_with_one_span_a_request(
    genai, server, mode, compare, check_tool_loop, back_end, stream
):
    provider, model_class, name, connect = BACK_ENDS[back_end]
    model = model_class(name, provider=connect(base_url=server.url))
    agent = Agent(model, tools=[weather], model_settings={"max_tokens": 50})

    def ask():
        with genai.tracer.start_as_current_span("request"):
            run = mode.pick(agent.run_sync, agent.run)
            result = mode.call(run(QUESTION, event_stream_handler=listen if stream else None))
        return result.output, result.usage

    assert compare(ask)[0] == ANSWER
    for span in check_tool_loop(provider, stream):
        assert span.parent == genai.span("request").context
