"""Chat completions, stored chat completions and legacy completions."""

from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message
from genaitrace.formats import openai_chat_content as chat
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders
from genaitrace.formats.openai_chat import ChatMapper
from genaitrace.formats.wire import Json
from genaitrace_openai._flavour import Flavoured


class OpenAIChatMapper(Flavoured, ChatMapper):
    API_TYPE: ClassVar[str | None] = "chat_completions"

    def read_envelope(self, body: Json) -> None:
        ChatMapper.read_envelope(self, body)
        self.read_flavour(body)


class StoredChatMapper(OpenAIChatMapper):
    """Its tokens were counted when it was made."""

    REQUEST_CONTENT: ClassVar[ContentReaders] = {}
    REPLY_CONTENT: ClassVar[ContentReaders] = {
        names.OUTPUT_MESSAGES: chat.output_messages,
        names.TOOL_DEFINITIONS: chat.tool_definitions,
    }

    def read_envelope(self, body: Json) -> None:
        self.reply.id, self.reply.model = wire.text(body.get("id")), wire.text(body.get("model"))


def prompts(body: Json) -> list[Message]:
    """One message for each prompt in a batch. A prompt given as token ids has no text to record."""
    return [{"role": "user", "parts": [parts.text(prompt)]} for prompt in wire.texts(body.get("prompt")) or ()]


def _completions(body: Json) -> list[Message]:
    choices = wire.objects(body.get("choices"))
    return [{"role": "assistant", "parts": parts.worded(parts.text, choice.get("text"))} for choice in choices]


class LegacyMapper(OpenAIChatMapper):
    API_TYPE = None
    REQUEST_CONTENT: ClassVar[ContentReaders] = {names.INPUT_MESSAGES: prompts}
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _completions}

    def read_chunk(self, event: Json) -> bool:
        return self.read_any_chunk(event)

    def delta_of(self, choice: Json) -> Json:
        return {"content": wire.text(choice.get("text"))}

    def rebuild(self) -> Json:
        return {"choices": [{"text": choice["message"]["content"]} for choice in super().rebuild()["choices"]]}
