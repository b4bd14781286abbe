import agents
import pytest
from openai import AsyncOpenAI

from tests.system.model import ANSWER, weather

# Its own tracing stays on, without the processor that uploads to OpenAI.
agents.set_trace_processors([])

QUESTION = "Is it wet in Oslo?"


async def run_streamed(agent, question):
    result = agents.Runner.run_streamed(agent, question)
    async for _ in result.stream_events():
        pass
    return result


@pytest.mark.parametrize("model_class", [agents.OpenAIResponsesModel, agents.OpenAIChatCompletionsModel])
@pytest.mark.parametrize(
    ("mode", "run"),
    [("sync", agents.Runner.run_sync), ("async", agents.Runner.run), ("async", run_streamed)],
    indirect=["mode"],
)
def test_an_agent_behaves_as_before_with_one_span_a_request(
    genai, server, mode, compare, check_tool_loop, model_class, run
):
    model = model_class("gpt-4o-mini", AsyncOpenAI(base_url=server.url))
    agent = agents.Agent("forecaster", model=model, tools=[agents.function_tool(weather)])

    def ask():
        with genai.tracer.start_as_current_span("request"):
            result = mode.call(run(agent, QUESTION))
        return result.final_output, result.to_input_list(), result.context_wrapper.usage

    assert compare(ask)[0] == ANSWER
    for span in check_tool_loop("openai", run is run_streamed):
        assert span.parent == genai.span("request").context
