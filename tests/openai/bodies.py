"""Replies in OpenAI's formats, and short ways to look at what was recorded."""

import inspect

import pytest

from tests.kit.replies import sse_reply
from tests.kit.schema import check_content

MODEL = "gpt-4o-mini"
QUESTION = [{"role": "user", "content": "What is the capital of Norway?"}]
CHAT_USAGE = {"prompt_tokens": 12, "completion_tokens": 5, "total_tokens": 17}
USAGE = {"input_tokens": 12, "output_tokens": 5, "total_tokens": 17}
WEATHER = {
    "name": "weather",
    "description": "The weather in a city.",
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
}


def completion(content="Oslo.", finish="stop", message=(), **fields):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content, **dict(message)},
    }
    envelope = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": f"{MODEL}-2024-07-18"}
    return {**envelope, "choices": [choice], "usage": CHAT_USAGE, **fields}


def chunk(delta=(), finish=None, index=0, **fields):
    choice = {"index": index, "delta": dict(delta), "finish_reason": finish}
    envelope = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": f"{MODEL}-2024-07-18"}
    return {**envelope, "choices": [choice], **fields}


def text_chunks(*pieces, **fields):
    deltas = [{"role": "assistant", "content": ""}, *({"content": piece} for piece in pieces)]
    return [*(chunk(delta, **fields) for delta in deltas), chunk(finish="stop", **fields)]


USAGE_CHUNK = chunk(choices=[], usage=CHAT_USAGE)


def said(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}


def called(call_id="call_1", city="Oslo", name="weather"):
    call = {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "status": "completed"}
    return {**call, "name": name, "arguments": f'{{"city": "{city}"}}'}


def response(*output, **fields):
    envelope = {"id": "resp_1", "object": "response", "created_at": 1, "model": f"{MODEL}-2024-07-18", "error": None}
    setup = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
    return {**envelope, **setup, "status": "completed", "output": list(output), "usage": USAGE, **fields}


def _item_events(item):
    if item["type"] == "message":
        (part,) = item["content"]
        yield "output_item.added", {"item": {**item, "content": [], "status": "in_progress"}}
        yield "content_part.added", {"part": {**part, "text": ""}, "content_index": 0}
        for piece in (part["text"][:2], part["text"][2:]):
            yield "output_text.delta", {"delta": piece, "content_index": 0, "logprobs": []}
    elif item["type"] == "function_call":
        yield "output_item.added", {"item": {**item, "arguments": "", "status": "in_progress"}}
        for piece in (item["arguments"][:5], item["arguments"][5:]):
            yield "function_call_arguments.delta", {"delta": piece}
    else:
        yield "output_item.added", {"item": {"type": item["type"], "id": item["id"]}}
    yield "output_item.done", {"item": item}


def response_events(whole):
    """The events that stream this response."""
    start = {**whole, "status": "in_progress", "output": [], "usage": None, "error": None}
    events = [{"type": "response.created", "response": start}]
    for index, item in enumerate(whole["output"]):
        place = {"output_index": index, "item_id": item["id"]}
        events += [{"type": f"response.{kind}", **place, **fields} for kind, fields in _item_events(item)]
    events.append({"type": f"response.{whole['status']}", "response": whole})
    return [{**event, "sequence_number": number} for number, event in enumerate(events)]


def streamed(whole):
    return sse_reply(*response_events(whole), named=True)


def text(content):
    return {"type": "text", "content": content}


def answer(*parts):
    return [{"role": "assistant", "parts": list(parts)}]


def weather_call(call_id="call_1", city="Oslo"):
    return {"type": "tool_call", "id": call_id, "name": "weather", "arguments": {"city": city}}


def inputs(genai, span=None):
    check_content(genai.span(span))
    return genai.content("gen_ai.input.messages", span)


def outputs(genai, span=None):
    check_content(genai.span(span))
    return genai.content("gen_ai.output.messages", span)


def under(prefix, span):
    """The attributes whose names start with `prefix`, without it."""
    return {key.removeprefix(prefix): value for key, value in span.attributes.items() if key.startswith(prefix)}


def needs(owner, path, parameter=None):
    """What `path` names in the SDK. Skips the test where the SDK is too old to have it, or to take `parameter`."""
    for name in path.split("."):
        if not hasattr(owner, name):
            pytest.skip(f"This SDK has no {path}.")
        owner = getattr(owner, name)
    if parameter and parameter not in inspect.signature(owner).parameters:
        pytest.skip(f"In this SDK {path} takes no {parameter}.")
    return owner


def chat_helpers(client):
    """Where `parse` and `stream` are."""
    return client.chat.completions if hasattr(client.chat.completions, "parse") else client.beta.chat.completions
