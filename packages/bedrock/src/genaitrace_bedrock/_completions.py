"""A prompt in and text out: Titan, Llama, Mistral, Command, Jurassic, DeepSeek, and Claude's text completions.

These formats differ only in the names of their fields, and a stream's chunks look like whole replies.
"""

from typing import Any, ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json
from genaitrace_bedrock._vocabulary import SAMPLING, finish_reason

_PROMPT = ("prompt", "inputText", "inputs")
_CHOICES = ("results", "completions", "generations", "outputs", "choices")
_TEXT = ("generation", "text", "outputText", "completion", "generated_text")
_REASON = ("finish_reason", "stop_reason", "completionReason", "finishReason")
_INPUT_TOKENS = ("prompt_token_count", "inputTextTokenCount")
_OUTPUT_TOKENS = ("generation_token_count", "totalOutputTextTokenCount")
_MOST_CHOICES = 128


def _any_of(body: Json, fields: tuple[str, ...]) -> Any:
    for field in fields:
        if (value := body.get(field)) is not None:
            return value
    return None


def _choices(body: Json) -> list[Json]:
    """A format that has no list of choices puts its one choice at the top."""
    listed = _any_of(body, _CHOICES)
    return [body] if listed is None else wire.objects(listed)


def _text(choice: Json) -> str | None:
    return wire.text(_any_of(choice, _TEXT) or wire.obj(choice.get("data")).get("text"))


def _input_messages(body: Json) -> list[Message]:
    return [{"role": "user", "parts": [parts.text(prompt)]} for prompt in wire.texts(_any_of(body, _PROMPT)) or ()]


def _output_messages(body: Json) -> list[Message]:
    texts = [_text(choice) for choice in _choices(body)]
    return [{"role": "assistant", "parts": [parts.text(text)] if text else []} for text in texts if any(texts)]


class CompletionMapper(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {
        **SAMPLING,
        "textGenerationConfig": SAMPLING,
        "parameters": SAMPLING,
        "frequencyPenalty": {"scale": (names.REQUEST_FREQUENCY_PENALTY, wire.number)},
        "presencePenalty": {"scale": (names.REQUEST_PRESENCE_PENALTY, wire.number)},
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {names.INPUT_MESSAGES: _input_messages}
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _output_messages}

    def read_reply(self, body: Json) -> None:
        self.read_chunk(body)

    def read_chunk(self, event: Json) -> bool:
        choices, has_output = _choices(event), False
        self._read_totals(event, choices)
        for position, choice in enumerate(choices):
            index = wire.count(choice.get("index"))
            text = _text(choice)
            self._read_choice(position if index is None else index, choice, text)
            has_output |= text is not None
        if event.get("is_finished") is True and "index" not in event:  # Command ends all its generations at once.
            reasons = self.reply.finish_reasons
            reasons[:] = [reason or reasons[0] for reason in reasons]
        return has_output

    def _read_totals(self, body: Json, choices: list[Json]) -> None:
        reply, usage = self.reply, wire.obj(body.get("usage"))
        if "id" in body:  # Jurassic's is a number.
            reply.id = wire.text(body["id"]) or wire.code(body["id"]) or reply.id
        if "model" in body:
            reply.model = wire.text(body["model"]) or reply.model
        if (tokens := wire.count(usage.get("prompt_tokens", _any_of(body, _INPUT_TOKENS)))) is not None:
            reply.input_tokens = tokens
        tokens = wire.count(usage.get("completion_tokens", _any_of(body, _OUTPUT_TOKENS)))
        if tokens is None and "results" in body:
            tokens = wire.total(*(wire.count(choice.get("tokenCount")) for choice in choices))
        if tokens is not None:
            reply.output_tokens = tokens

    def _read_choice(self, index: int, choice: Json, text: str | None) -> None:
        reasons, raw = self.reply.finish_reasons, _any_of(choice, _REASON)
        if index >= _MOST_CHOICES or (text is None and raw is None):
            return
        if index >= len(reasons):
            reasons += [None] * (index + 1 - len(reasons))
        if raw is not None:
            reasons[index] = finish_reason(raw.get("reason") if isinstance(raw, dict) else raw) or reasons[index]
        if text and self.draft is not None and self.draft.keeps_text:
            self.draft.add(index, text)

    def rebuild(self) -> Json:
        draft = self.draft
        count = len(self.reply.finish_reasons)
        return {"outputs": [{"text": draft.text(index)} for index in range(count)]} if draft else {}
