import json

import pytest

import genaitrace
from tests.core.model import USAGE, chunks
from tests.kit.replies import sse_reply

openai = pytest.importorskip("openai")


def test_a_hand_written_agent_loop_has_linked_calls_totals_cost_and_a_score(genai, server, mode):
    pytest.importorskip("genai_prices")
    genaitrace.configure(cost=True, prices={"m": {"input": 1000, "output": 2000}})
    requests = [(city.lower(), "find", {"city": city}) for city in ("Oslo", "Rome")]
    server.queue(sse_reply(*chunks(*requests), {"choices": [], "usage": USAGE}, "[DONE]"))
    client = mode.pick(openai.OpenAI, openai.AsyncOpenAI)(base_url=server.url)
    find = genaitrace.tool("find")(lambda city: None)

    with genaitrace.conversation("c-1"), genaitrace.agent("support"):
        stream = mode.call(client.chat.completions.create(model="m", messages=[], stream=True))
        deltas = [choice.delta for chunk in mode.iterate(stream) for choice in chunk.choices]
        for call in reversed([call for delta in deltas for call in delta.tool_calls or ()]):
            find(**json.loads(call.function.arguments))
        genaitrace.evaluation("relevance", 0.9)
    mode.call(client.close())

    agent, _, *tools = genai.spans
    assert [tool.attributes["gen_ai.tool.call.id"] for tool in tools] == ["rome", "oslo"]
    assert {span.attributes["gen_ai.conversation.id"] for span in genai.spans} == {"c-1"}
    assert agent.attributes["gen_ai.usage.input_tokens"] == USAGE["prompt_tokens"]
    assert agent.attributes["genaitrace.cost.usd"] == pytest.approx(0.02)
    assert [event.span_id for event in genai.events] == [agent.context.span_id]
