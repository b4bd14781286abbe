"""Makes model calls through the core alone, and reads back everything that they exported."""

import json
from typing import ClassVar

from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.content import parts
from genaitrace.formats.mapper import Mapper
from genaitrace.operations import kinds
from genaitrace.operations.calls import Call
from genaitrace.telemetry import DEFAULT

MARK = "...[truncated]"


def say(text, role="user"):
    return {"role": role, "parts": [parts.text(text)]}


def tool_says(response):
    return {"role": "tool", "parts": [parts.tool_response("call_1", response)]}


class Verbatim(Mapper):
    """A wire format whose bodies are already in the conventions' shapes."""

    REQUEST_CONTENT: ClassVar = {
        names.INPUT_MESSAGES: lambda body: body["messages"],
        names.SYSTEM_INSTRUCTIONS: lambda body: body.get("system"),
        names.TOOL_DEFINITIONS: lambda body: body.get("tools"),
    }
    REPLY_CONTENT: ClassVar = {names.OUTPUT_MESSAGES: lambda body: body["messages"]}

    def read_chunk(self, event):
        if self.draft is not None:
            self.draft.add(0, event["text"])
        return True

    def rebuild(self):
        return {"messages": [say(self.draft.text(0), "assistant")]}


def start(*messages, stream=False, kind=kinds.CHAT, **request):
    call = Call(DEFAULT, get_current(), kind, {names.REQUEST_MODEL: "m"}, Verbatim(), stream)
    call.request({"messages": list(messages), **request})
    return call


def chat(*messages, reply=(), error=None, **request):
    call = start(*messages, **request)
    call.reply({"messages": list(reply)})
    call.end(error)
    return call


def stream(pieces):
    call = start(say("Go on."), stream=True)
    for piece in pieces:
        call.chunk({"text": piece})
    call.end()


def as_text(value):
    return json.dumps(value, default=dict, ensure_ascii=False, separators=(",", ":"))


def on_spans(genai):
    return as_text(
        [
            (span.name, span.attributes, span.status.description, [event.attributes for event in span.events])
            for span in genai.spans
        ]
    )


def on_events(genai):
    return as_text([(event.body, event.attributes) for event in genai.events])


def everything(genai):
    return on_spans(genai) + on_events(genai)


def details(genai):
    (event,) = [event for event in genai.events if event.event_name == names.EVENT_DETAILS]
    return event


def otlp_size(genai):
    """The bytes of the spans as an exporter sends them. Raises unless a collector could read them."""
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

    request = encode_spans(genai.spans)
    data = request.SerializeToString()
    decoded = type(request).FromString(data).resource_spans[0].scope_spans[0].spans
    assert sum(len(span.attributes) for span in decoded) == sum(len(span.attributes) for span in genai.spans)
    return len(data)
