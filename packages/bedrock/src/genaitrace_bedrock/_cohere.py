"""The chat format of Cohere's Command R models."""

from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message, Part, ToolDefinition
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json
from genaitrace_bedrock._vocabulary import SAMPLING, finish_reason, schema_of

_ROLES = {"CHATBOT": "assistant", "SYSTEM": "system"}


def _tool_calls(turn: Json) -> list[Part]:
    calls = wire.objects(turn.get("tool_calls"))
    return [parts.tool_call(None, call.get("name"), call.get("parameters")) for call in calls]


def _input_messages(body: Json) -> list[Message]:
    messages: list[Message] = []
    for turn in (*wire.objects(body.get("chat_history")), body):
        role = _ROLES.get(str(turn.get("role")).upper(), "user")
        messages.append({"role": role, "parts": parts.worded(parts.text, turn.get("message")) + _tool_calls(turn)})
        results = wire.objects(turn.get("tool_results"))
        messages.append({"role": "tool", "parts": [parts.tool_response(None, r.get("outputs")) for r in results]})
    return [message for message in messages if message["parts"]]


def _tool_definitions(body: Json) -> list[ToolDefinition]:
    return [
        parts.function_tool(tool.get("name"), tool.get("description"), schema_of(tool.get("parameter_definitions")))
        for tool in wire.objects(body.get("tools"))
    ]


def _output_messages(body: Json) -> list[Message]:
    output = parts.worded(parts.text, body.get("text")) + _tool_calls(body)
    return [{"role": "assistant", "parts": output}] if output else []


class CohereChatMapper(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = SAMPLING
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: lambda body: parts.worded(parts.text, body.get("preamble")),
        names.INPUT_MESSAGES: _input_messages,
        names.TOOL_DEFINITIONS: _tool_definitions,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _output_messages}

    def read_reply(self, body: Json) -> None:
        reply, billed = self.reply, wire.obj(wire.obj(body.get("meta")).get("billed_units"))
        reply.id = wire.text(body.get("response_id"))
        reply.input_tokens = wire.count(billed.get("input_tokens"))
        reply.output_tokens = wire.count(billed.get("output_tokens"))
        if reason := finish_reason(body.get("finish_reason")):
            asks_for_tools = reason == names.FINISH_STOP and wire.objects(body.get("tool_calls"))
            reply.finish_reasons = [names.FINISH_TOOL_CALL if asks_for_tools else reason]

    def read_chunk(self, event: Json) -> bool:
        kind, draft = wire.text(event.get("event_type")), self.draft
        if kind == "stream-end" or event.get("is_finished") is True:
            whole = event | wire.obj(event.get("response"))
            self.read_reply(whole)
            event, kind = whole, "stream-end"
        if draft is not None and (calls := wire.objects(event.get("tool_calls"))):
            draft.open("tool_calls", {"tool_calls": calls})
        text = wire.text(event.get("text"))
        if kind in ("stream-end", "tool-calls-generation"):  # These repeat what earlier events said in pieces.
            return kind != "stream-end"
        if text and draft is not None and draft.keeps_text:
            draft.add("text", text)
        return text is not None or "tool_call_delta" in event

    def rebuild(self) -> Json:
        return {"text": self.draft.text("text"), **self.draft.blocks.get("tool_calls", {})} if self.draft else {}
