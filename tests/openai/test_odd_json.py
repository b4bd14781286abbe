"""No value in any position makes a mapper raise."""

import pytest

from genaitrace.formats.draft import Draft
from genaitrace_openai._client import OpenAIHooks
from tests.openai import bodies
from tests.openai.test_chat import MESSAGES, TOOL_DELTAS
from tests.openai.test_responses import ITEMS

ODD = (None, True, -1, 2**70, float("nan"), "", "x", [], [[]], [None, "x", {}], {}, {"type": []})
USAGE = {**bodies.CHAT_USAGE, "prompt_tokens_details": {"cached_tokens": 1}, "seconds": 2}
ITEM_LIST = [{"type": kind, "id": "item_1", **fields} for kind, (fields, _) in ITEMS.items()]
MEDIA = [{"type": "file", "file": {"file_data": "AAAA", "filename": "a.pdf"}}, {"type": "input_image", "file_id": "f"}]
HISTORY = [{"role": "user", "content": MEDIA}, {"role": "tool", "type": "function_call_output", "output": MEDIA}]
TOOLS = [{"type": "function", "function": {"name": "f"}}, {"type": "namespace", "tools": [{"name": "f"}]}]
SAMPLES = [
    {"messages": HISTORY, "input": HISTORY, "tools": TOOLS, "response_format": {"type": "text"}, "modalities": ["x"]},
    {"prompt": {"id": "p", "variables": {"a": MEDIA[1]}}, "questions": [{"instructions": "Why?"}], "query": "Why?"},
    {"data": [{"embedding": "AAAA", "b64_json": "AAAA", "content": [{"text": "x"}]}], "output_format": "png"},
    {"type": "x.done", "b64_json": "AAAA", "audio": "AAAA", "text": "x", "error": {"code": "x"}, "usage": USAGE},
    {"type": "response.output_text.delta", "output_index": 0, "item_id": "a", "delta": "x"},
    {"type": "response.completed", "response": {"status": "completed", "output": [bodies.said("x")]}},
    {"status": "incomplete", "incomplete_details": {"reason": "x"}, "conversation": {"id": "c"}},
    *({"type": "response.output_item.added", "item": item} for item in ITEM_LIST),
    *({"status": "completed", "output": [item]} for item in ITEM_LIST),
    *({"choices": [{"message": message}]} for message, _ in MESSAGES.values()),
    *({"choices": [{"delta": message}]} for message, _ in MESSAGES.values()),
    bodies.chunk({"content": "x"}, "error", x_groq={"usage": None}),
    {"choices": [{"delta": {"tool_calls": TOOL_DELTAS["interleaved"][:3]}}]},
]


def spoilt(value):
    """Each copy of `value` that has one odd value in it."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for replacement in (*ODD, *spoilt(value[key])):
            variant = value.copy()
            variant[key] = replacement
            yield variant


@pytest.mark.parametrize("make", dict.fromkeys(route.mapper for route in OpenAIHooks.routes.values()))
def test_an_odd_value_raises_nothing_and_erases_no_count(make):
    for sample in SAMPLES:
        for body in spoilt(sample):
            whole, stream = make(), make()
            whole.read_request(body)
            whole.read_reply(body)
            stream.draft = Draft(1000, keeps_text=True)
            stream.reply.input_tokens = 12
            stream.read_chunk(sample)
            stream.read_chunk(body)
            for produce in (*make.REQUEST_CONTENT.values(), *make.REPLY_CONTENT.values()):
                produce(body)
                produce(stream.rebuild())

            assert stream.reply.input_tokens >= 0
