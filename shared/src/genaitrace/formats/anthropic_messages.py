"""Anthropic's Messages format, which Bedrock and Vertex host too."""

from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.formats import anthropic_messages_content as content
from genaitrace.formats import wire
from genaitrace.formats.anthropic_messages_usage import Bill
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json
from genaitrace.records import Reply

FINISH_REASONS = {
    "end_turn": names.FINISH_STOP,
    "stop_sequence": names.FINISH_STOP,
    "max_tokens": names.FINISH_LENGTH,
    "model_context_window_exceeded": names.FINISH_LENGTH,
    "tool_use": names.FINISH_TOOL_CALL,
    "refusal": names.FINISH_CONTENT_FILTER,
}
SAMPLING: wire.Fields = {
    "temperature": (names.REQUEST_TEMPERATURE, wire.number),
    "top_p": (names.REQUEST_TOP_P, wire.number),
    "top_k": (names.REQUEST_TOP_K, wire.count),
    "stop_sequences": (names.REQUEST_STOP_SEQUENCES, wire.texts),
}

# From a delta's type to the type of block that it extends, and its field that holds the new piece.
_DELTAS = {
    "text_delta": ("text", "text"),
    "thinking_delta": ("thinking", "thinking"),
    "input_json_delta": ("tool_use", "partial_json"),
    "compaction_delta": ("compaction", "content"),
}
_STREAMED_FIELDS = {"text": "text", "thinking": "thinking", "compaction": "content"}
_OUTPUT_AT_START = ("text", "thinking", "data", "name")


def _output_type(output_format: object) -> str | None:
    return "json" if wire.obj(output_format).get("type") == "json_schema" else None


def read_error(event: Json, reply: Reply) -> None:
    error = wire.obj(event.get("error"))
    reply.error_type = wire.code(error.get("type")) or names.ERROR_OTHER
    reply.error_message = wire.text(error.get("message"))


class MessagesMapper(Mapper):
    __slots__ = ("_bill",)

    PARAMETERS: ClassVar[wire.Fields] = {
        **SAMPLING,
        "max_tokens": (names.REQUEST_MAX_TOKENS, wire.count),
        "service_tier": (names.REQUEST_SERVICE_TIER, wire.code),
        "output_format": (names.OUTPUT_TYPE, _output_type),
        "output_config": {
            "effort": (names.REQUEST_REASONING_LEVEL, wire.code),
            "format": (names.OUTPUT_TYPE, _output_type),
        },
        "thread": {"previous_message_id": (names.REQUEST_PREVIOUS_RESPONSE_ID, wire.text)},
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: content.system_instructions,
        names.INPUT_MESSAGES: content.input_messages,
        names.TOOL_DEFINITIONS: content.tool_definitions,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: content.output_messages}

    def __init__(self) -> None:
        Mapper.__init__(self)
        self._bill = Bill(self.reply)

    def read_reply(self, body: Json) -> None:
        reply, usage = self.reply, body.get("usage")
        reply.id = wire.text(body.get("id")) or reply.id
        reply.model = wire.text(body.get("model")) or reply.model
        if body.get("type") == "error":
            read_error(body, reply)
        if isinstance(usage, dict) and usage.get("iterations"):
            for block in wire.objects(body.get("content")):
                if block.get("type") == "fallback":
                    self._bill.note_fallback(block)
        self._read_ending(body, usage)

    def read_chunk(self, event: Json) -> bool:
        kind = event.get("type")
        if kind == "content_block_delta":
            if self.skims or type(delta := event.get("delta")) is not dict:
                return False
            piece = delta.get("text") or delta.get("partial_json") or delta.get("thinking")
            if type(piece) is str and piece:
                if (draft := self.draft) is None:
                    return True
                index = event.get("index")
                if type(index) is int and index in draft.blocks:
                    draft.add(index, piece)
                    return True
                if not draft.keeps_text and type(index) is int:
                    return True
            return self._extend_block(event.get("index"), delta)
        if kind == "content_block_start":
            block = wire.obj(event.get("content_block"))
            if block.get("type") == "fallback":
                self._bill.note_fallback(block)
                self.reply.model = wire.text(wire.obj(block.get("to")).get("model")) or self.reply.model
            return self._open_block(event.get("index"), block)
        if kind == "message_start":
            return self._start(wire.obj(event.get("message")))
        if kind == "message_delta":
            self.reply.attributes.pop(names.USAGE_INCOMPLETE, None)
            self._read_ending(wire.obj(event.get("delta")), event.get("usage"))
        elif kind == "error":
            read_error(event, self.reply)
        return False

    def rebuild(self) -> Json:
        draft = self.draft
        if draft is None:
            return {}
        blocks: dict[int | None, Json] = {}
        for key, block in draft.blocks.items():
            if isinstance(key, tuple):
                cited = blocks[key[0]]
                blocks[key[0]] = {**cited, "citations": [*wire.objects(cited.get("citations")), block]}
            elif streamed := draft.text(key):
                blocks[key] = {**block, _STREAMED_FIELDS.get(block["type"], "input"): streamed}
            else:
                blocks[key] = block
        return {"content": list(blocks.values())} if blocks or self.reply.finish_reasons else {}

    def _start(self, message: Json) -> bool:
        self.read_reply(message)
        if not self.reply.finish_reasons:
            # The counts are provisional until `message_delta`, which a stream may end without.
            self.reply.attributes[names.USAGE_INCOMPLETE] = True
        # A turn that resumes after a programmatic tool call arrives whole in this event.
        has_output = False
        for index, block in enumerate(wire.objects(message.get("content"))):
            has_output |= self._open_block(index, block)
        return has_output

    def _open_block(self, index: object, block: Json) -> bool:
        kind, draft = wire.text(block.get("type")), self.draft
        if kind and draft is not None and (draft.keeps_text or kind == "tool_use"):
            key = wire.integer(index)
            draft.open(key, content.to_keep(kind, block))
            if kind in _STREAMED_FIELDS and (piece := wire.text(block.get(_STREAMED_FIELDS[kind]))):
                draft.add(key, piece)
        return any(map(wire.text, filter(None, map(block.get, _OUTPUT_AT_START))))

    def _extend_block(self, index: object, delta: Json) -> bool:
        kind, field = _DELTAS.get(wire.text(delta.get("type")) or "text_delta", ("", ""))
        piece, citation, draft = wire.text(delta.get(field)), wire.obj(delta.get("citation")), self.draft
        if (piece or citation) and draft is not None:
            key = wire.integer(index)
            if draft.keeps_text and key not in draft.blocks:
                draft.open(key, {"type": kind or "text"})
            if piece and key in draft.blocks:
                draft.add(key, piece)
            if citation and key in draft.blocks:
                # A block of its own, under its text's index and a serial number, so that the draft's bounds hold.
                draft.open((key, len(draft.blocks)), parts.citation(citation))
        return piece is not None

    def _read_ending(self, message: Json, usage: object) -> None:
        if (reason := message.get("stop_reason")) is not None and (
            reason := wire.finish_reason(reason, FINISH_REASONS)
        ):
            self.reply.finish_reasons = [reason]
        if isinstance(usage, dict):
            self._bill.read(usage)
        if reason == names.FINISH_CONTENT_FILTER:
            self._bill.note_refusal(message.get("stop_details"))
