import pytest
from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_aws import ChatBedrockConverse
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_openai import ChatOpenAI

from tests.system.model import ANSWER, weather

BACK_ENDS = {
    "chat": ("openai", lambda url: ChatOpenAI(model="gpt-4o-mini", base_url=url, stream_usage=True)),
    "responses": ("openai", lambda url: ChatOpenAI(model="gpt-4o-mini", base_url=url, use_responses_api=True)),
    "anthropic": ("anthropic", lambda url: ChatAnthropic(model="claude-haiku-4-5", base_url=url, max_tokens=50)),
    "bedrock": ("aws.bedrock", lambda url: ChatBedrockConverse(model="amazon.nova-lite-v1:0", base_url=url)),
    "google": ("gcp.gemini", lambda url: ChatGoogleGenerativeAI(model="gemini-2.5-flash", base_url=url)),
}
QUESTION = {"messages": [("user", "Is it wet in Oslo?")]}


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_an_agent_behaves_as_before_with_one_span_a_request(
    genai, server, mode, compare, check_tool_loop, back_end, stream
):
    provider, connect = BACK_ENDS[back_end]
    agent = create_agent(connect(server.url), [weather])

    def ask():
        with genai.tracer.start_as_current_span("request"):
            if not stream:
                state = mode.call(mode.pick(agent.invoke, agent.ainvoke)(QUESTION))
            else:
                events = mode.pick(agent.stream, agent.astream)(QUESTION, stream_mode=["messages", "values"])
                *_, state = (value for kind, value in mode.iterate(events) if kind == "values")
        return [(type(said), said.text, getattr(said, "usage_metadata", None)) for said in state["messages"]]

    assert compare(ask)[-1][1] == ANSWER
    for span in check_tool_loop(provider, stream):
        assert span.parent == genai.span("request").context
