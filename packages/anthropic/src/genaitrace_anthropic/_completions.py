"""The Text Completions format, which versions 0.x of the SDK speak."""

from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message
from genaitrace.formats import wire
from genaitrace.formats.anthropic_messages import FINISH_REASONS, SAMPLING, read_error
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json


def _message(role: str, text: object) -> list[Message]:
    return [{"role": role, "parts": [parts.text(text)] if text else []}] if isinstance(text, str) else []


class CompletionsMapper(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {**SAMPLING, "max_tokens_to_sample": (names.REQUEST_MAX_TOKENS, wire.count)}
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.INPUT_MESSAGES: lambda request: _message("user", request.get("prompt"))
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {
        names.OUTPUT_MESSAGES: lambda reply: _message("assistant", reply.get("completion"))
    }

    def read_reply(self, body: Json) -> None:
        reply = self.reply
        reply.id = wire.text(body.get("id")) or reply.id
        reply.model = wire.text(body.get("model")) or reply.model
        if reason := wire.finish_reason(body.get("stop_reason"), FINISH_REASONS):
            reply.finish_reasons = [reason]
        # The format has no usage of its own. Bedrock adds some to a stream's last event.
        if metrics := wire.obj(body.get("amazon-bedrock-invocationMetrics")):
            reply.input_tokens = wire.count(metrics.get("inputTokenCount"))
            reply.output_tokens = wire.count(metrics.get("outputTokenCount"))
        if body.get("type") == "error":
            read_error(body, reply)

    def read_chunk(self, event: Json) -> bool:
        self.read_reply(event)
        piece = wire.text(event.get("completion"))
        if piece and self.draft is not None and self.draft.keeps_text:
            self.draft.add(0, piece)
        return piece is not None

    def rebuild(self) -> Json:
        text = self.draft.text(0) if self.draft else ""
        return {"completion": text} if text or self.reply.finish_reasons else {}
