"""Model calls as a provider package makes them, without an SDK."""

import json

from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.formats.openai_chat import ChatMapper
from genaitrace.operations import kinds
from genaitrace.operations.calls import Call
from genaitrace.telemetry import DEFAULT

USAGE = {"prompt_tokens": 10, "completion_tokens": 5}


def start(model="gpt-4o-mini", *, provider="openai", host="api.openai.com", stream=False, kind=kinds.CHAT):
    attributes = {
        names.PROVIDER_NAME: provider,
        names.REQUEST_MODEL: model,
        names.SERVER_ADDRESS: host,
        names.SERVER_PORT: 443,
    }
    return Call(DEFAULT, get_current(), kind, attributes, ChatMapper(), stream)


def _tool_calls(requests):
    return [
        {"index": index, "id": call_id, "function": {"name": name, "arguments": json.dumps(arguments)}}
        for index, (call_id, name, arguments) in enumerate(requests)
    ]


def chunks(*requests):
    yield {"choices": [{"index": 0, "delta": {"content": "Hm."}}]}
    for call in _tool_calls(requests):
        yield {"choices": [{"index": 0, "delta": {"tool_calls": [call]}}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}


def ask(*requests, usage=USAGE, reply=(), **options):
    """One whole call, in which the model asks for these `(call id, tool, arguments)`."""
    call = start(**options)
    if options.get("stream"):
        for chunk in (*chunks(*requests), {"choices": [], "usage": usage}):
            call.chunk(chunk)
    else:
        message = {"content": "Hm.", "tool_calls": _tool_calls(requests)}
        call.reply({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage, **dict(reply)})
    call.end()


def parent_name(genai, name):
    parent = genai.span(name).parent
    return parent and next(span.name for span in genai.spans if span.context.span_id == parent.span_id)
