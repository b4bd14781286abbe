"""OpenAI's Chat Completions format, which many other vendors speak too."""

from bisect import bisect_left
from typing import ClassVar

from genaitrace import names
from genaitrace.formats import openai_chat_content as content
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.openai_chat_deltas import BESIDES_TEXT, MessageDraft, has_output
from genaitrace.formats.openai_chat_usage import read_usage
from genaitrace.formats.wire import Json
from genaitrace.records import Reply

_MOST_CHOICES = 1024
_FINISH_REASONS = {
    **dict.fromkeys(("stop", "eos", "eos_token", "end_turn", "stop_sequence"), names.FINISH_STOP),
    **dict.fromkeys(("length", "model_length", "max_tokens"), names.FINISH_LENGTH),
    **dict.fromkeys(("tool_calls", "function_call", "tool_use"), names.FINISH_TOOL_CALL),
    "content_filter": names.FINISH_CONTENT_FILTER,
}
_OUTPUT_TYPES = {"text": "text", "json_object": "json", "json_schema": "json"}


def output_type(response_format: object) -> str | None:
    return _OUTPUT_TYPES.get(wire.text(wire.obj(response_format).get("type")) or "")


def _media_output_type(modalities: object) -> str | None:
    wanted = wire.texts(modalities) or ()
    return "speech" if "audio" in wanted else "image" if "image" in wanted else None


def read_error(error: object, reply: Reply) -> None:
    """Note a failure that is reported inside a reply with a good HTTP status."""
    fields = wire.obj(error)
    code = wire.code(fields.get("code")) or wire.code(fields.get("type"))
    message = wire.text(fields.get("message")) or wire.text(error)
    if code or message:
        reply.error_type, reply.error_message = code or names.ERROR_OTHER, message


class ChatMapper(Mapper):
    __slots__ = ("_indexes", "_messages", "_steady")

    PARAMETERS: ClassVar[wire.Fields] = {
        "temperature": (names.REQUEST_TEMPERATURE, wire.number),
        "top_p": (names.REQUEST_TOP_P, wire.number),
        "top_k": (names.REQUEST_TOP_K, wire.count),
        "frequency_penalty": (names.REQUEST_FREQUENCY_PENALTY, wire.number),
        "presence_penalty": (names.REQUEST_PRESENCE_PENALTY, wire.number),
        "max_tokens": (names.REQUEST_MAX_TOKENS, wire.count),
        "max_completion_tokens": (names.REQUEST_MAX_TOKENS, wire.count),
        "seed": (names.REQUEST_SEED, wire.integer),
        "n": (names.REQUEST_CHOICE_COUNT, wire.choice_count),
        "stop": (names.REQUEST_STOP_SEQUENCES, wire.texts),
        "service_tier": (names.REQUEST_SERVICE_TIER, wire.code),
        "response_format": (names.OUTPUT_TYPE, output_type),
        "modalities": (names.OUTPUT_TYPE, _media_output_type),
        "reasoning_effort": (names.REQUEST_REASONING_LEVEL, wire.code),
        "reasoning": {"effort": (names.REQUEST_REASONING_LEVEL, wire.code)},
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.INPUT_MESSAGES: content.input_messages,
        names.TOOL_DEFINITIONS: content.tool_definitions,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: content.output_messages}

    def __init__(self) -> None:
        Mapper.__init__(self)
        self._indexes: list[int] = []
        """Of the choices seen in a stream, in order. `reply.finish_reasons` runs parallel to it."""
        self._messages: dict[int, MessageDraft] = {}
        self._steady = False
        """Whether a chunk that holds only output of the first choice has nothing else to tell."""

    def read_envelope(self, body: Json) -> None:
        """Note what a reply or chunk holds outside its choices."""
        reply = self.reply
        # The first id counts: Groq's compound models send a new one with every chunk.
        reply.id = reply.id or wire.text(body.get("id"))
        reply.model = wire.text(body.get("model")) or reply.model
        if (tier := body.get("service_tier")) and (tier == "default" or (tier := wire.code(tier))):
            reply.attributes[names.RESPONSE_SERVICE_TIER] = tier
        if usage := body.get("usage") or ("x_groq" in body and wire.obj(body["x_groq"]).get("usage")):
            read_usage(usage, reply)
        if "error" in body:
            read_error(body["error"], reply)

    def read_reply(self, body: Json) -> None:
        self.read_envelope(body)
        self.reply.finish_reasons = [self._finish_reason(choice) for choice in wire.objects(body.get("choices"))]

    def _finish_reason(self, choice: Json) -> str | None:
        reason = wire.finish_reason(choice.get("finish_reason"), _FINISH_REASONS)
        if reason == names.FINISH_ERROR:
            self.reply.error_type = self.reply.error_type or names.ERROR_OTHER
            read_error(choice.get("error"), self.reply)
        return reason

    def read_chunk(self, event: Json) -> bool:
        try:
            (choice,) = event["choices"]
            if not self._steady or choice["index"] or choice.get("finish_reason") or event.get("usage"):
                choice = None
            elif (text := choice["delta"].get("content")) and self.skims:
                return False
        except (AttributeError, KeyError, TypeError, ValueError):
            choice = None
        if choice is None:
            return self.read_any_chunk(event)
        delta, draft = choice["delta"], self.draft
        if type(text) is str and text and (len(delta) == 1 or not any(map(delta.get, BESIDES_TEXT))):
            if draft is not None and draft.keeps_text:
                draft.add(0, text)
            return True
        if "error" in event or "x_groq" in event or "usage" in choice:
            return self.read_any_chunk(event)
        if self.skims and delta:
            return False
        return self._read_steady_delta(delta) or self.read_any_chunk(event)

    def _read_steady_delta(self, delta: Json) -> bool:
        """Take the first choice's delta if it holds output, as the pieces of a tool call or of reasoning do."""
        if len(delta) == 1 and "tool_calls" in delta:
            try:
                (call,) = delta["tool_calls"]
                index, function = call["index"], call["function"]
                piece = function["arguments"]
            except (KeyError, TypeError, ValueError):
                pass
            else:
                bare = len(call) == 2 and len(function) == 1 and type(index) is int and type(piece) is str and piece
                if bare and (self.draft is None or self._messages[0].extend_arguments(index, piece)):
                    return True
        if not has_output(delta):
            return False
        if self.draft is not None:
            self._messages[0].add(delta)
        return True

    def read_any_chunk(self, event: Json) -> bool:
        """`read_chunk` without its short cuts."""
        self.read_envelope(event)
        fresh = False
        for choice in wire.objects(event.get("choices")):
            fresh |= self._read_choice(choice)
        self._steady = bool(self.reply.id and self.reply.model and self._indexes and self._indexes[0] == 0)
        return fresh

    def delta_of(self, choice: Json) -> Json:
        return wire.obj(choice.get("delta"))

    def _read_choice(self, choice: Json) -> bool:
        index, indexes, reasons = wire.count(choice.get("index")) or 0, self._indexes, self.reply.finish_reasons
        position = bisect_left(indexes, index)
        if position == len(indexes) or indexes[position] != index:
            if len(indexes) == _MOST_CHOICES:
                return False
            indexes.insert(position, index)
            reasons.insert(position, None)
            if self.draft is not None:
                self._messages[index] = MessageDraft(self.draft, index)
        if choice.get("finish_reason"):
            reasons[position] = self._finish_reason(choice) or reasons[position]
        if usage := choice.get("usage"):  # Moonshot
            read_usage(usage, self.reply)
        if not (delta := self.delta_of(choice)):
            return False
        if index in self._messages:
            self._messages[index].add(delta)
        return has_output(delta)

    def rebuild(self) -> Json:
        messages = self._messages.copy()
        return {"choices": [{"message": messages[index].message()} for index in sorted(messages)]}
