"""A support agent: OpenAI picks a tool, and Claude writes the answer from its result and the help pages.

`make demo` replays a cassette. With OPENAI_API_KEY and ANTHROPIC_API_KEY set, `make demo LIVE=1` runs it for real.
"""

import json
import time

from anthropic import Anthropic
from openai import OpenAI
from openai.types.chat import ChatCompletionFunctionToolParam

import genaitrace

genaitrace.instrument()

HELP_PAGES = {
    "late-delivery": "When an order is over a week late, we refund the shipping.",
    "returns": "Unused goods can be sent back within 30 days.",
}
LOOK_UP_ORDER: ChatCompletionFunctionToolParam = {
    "type": "function",
    "function": {
        "name": "look_up_order",
        "description": "Find where an order is.",
        "parameters": {"type": "object", "properties": {"number": {"type": "string"}}, "required": ["number"]},
    },
}


@genaitrace.tool
def look_up_order(number: str) -> dict[str, str]:
    time.sleep(1.2)  # The warehouse is slow.
    return {"number": number, "status": "held at customs", "due": "Friday"}


def search_help(question: str) -> list[str]:
    with genaitrace.retrieval(query=question) as search:
        found = [page for page in HELP_PAGES if page.split("-")[0] in question]
        search.documents = [{"id": page} for page in found]
    return [HELP_PAGES[page] for page in found]


@genaitrace.agent("support")
def answer(question: str, openai: OpenAI, anthropic: Anthropic) -> str:
    plan = openai.chat.completions.create(
        model="gpt-4o-mini",
        messages=[{"role": "user", "content": question}],
        tools=[LOOK_UP_ORDER],
        tool_choice="required",
    )
    pages = search_help(question)
    calls = [call.function for call in plan.choices[0].message.tool_calls or [] if call.type == "function"]
    orders = [look_up_order(**json.loads(call.arguments)) for call in calls]
    reply = anthropic.messages.create(
        model="claude-haiku-4-5",
        max_tokens=200,
        system=f"Answer in two sentences, from these facts alone: {orders} {pages}",
        messages=[{"role": "user", "content": question}],
    )
    text = "".join(block.text for block in reply.content if block.type == "text")
    genaitrace.evaluation("gives_due_date", score=float(all(order["due"] in text for order in orders)))
    return text


if __name__ == "__main__":
    print(answer("Order 1042 is late. Where is it?", OpenAI(), Anthropic()))
