"""Images, speech, transcription and video.

Their requests may be forms and their replies may be bare bytes or text. `MediaExchange` puts those under the two
keys named here, so that these mappers too read only dicts.
"""

import math
from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message, Part
from genaitrace.formats import openai_chat_content as chat
from genaitrace.formats import wire
from genaitrace.formats.draft import Reduced
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.openai_chat import read_error
from genaitrace.formats.openai_chat_usage import read_usage
from genaitrace.formats.wire import Json

UPLOADS = "genaitrace.uploads"
"""In a request: a part for each file of the form."""
SOUND = "genaitrace.sound"
"""In a reply: the part for its audio."""


def _request_messages(body: Json) -> list[Message]:
    found = parts.worded(parts.text, body.get("prompt") or body.get("input")) + chat.content_parts(body.get(UPLOADS))
    for image in wire.objects(body.get("images")):
        found += chat.media(image, "image")
    return [{"role": "user", "parts": found}] if found else []


def _said(found: list[Part]) -> list[Message]:
    return [{"role": "assistant", "parts": found}] if found else []


def _images(body: Json) -> list[Message]:
    """Each image is one choice."""
    messages, image_format = [], body.get("output_format")
    for image in wire.objects(body.get("data")):
        source = {"data": image.get("b64_json"), "url": image.get("url"), "format": image_format}
        picture = chat.block_parts(image) if isinstance(image, Reduced) else chat.media(source, "image")
        messages += _said(parts.worded(parts.text, image.get("revised_prompt")) + picture)
    return messages


def _speech(body: Json) -> list[Message]:
    return _said(chat.block_parts(sound) if isinstance(sound := body.get(SOUND), Reduced) else [])


def _transcript(body: Json) -> list[Message]:
    return _said(parts.worded(parts.text, body.get("text")))


class MediaMapper(Mapper):
    OUTPUT_TYPE: ClassVar[str]
    OUTPUT_MODALITY: ClassVar[str | None] = None
    """Of all output tokens, when a reply does not split them."""
    INPUT_MODALITY: ClassVar[str | None] = None
    """Of the files in a request."""
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: lambda body: parts.worded(parts.text, body.get("instructions")),
        names.INPUT_MESSAGES: _request_messages,
    }
    complete = False
    """Whether a stream's last event has come. These APIs have no finish reason that would say so."""

    def __init__(self) -> None:
        super().__init__()
        self.reply.attributes[names.OUTPUT_TYPE] = self.OUTPUT_TYPE

    def read_reply(self, body: Json) -> None:
        reply, usage = self.reply, wire.obj(body.get("usage"))
        reply.id, reply.model = wire.text(body.get("id")), wire.text(body.get("model"))
        read_usage(usage, reply)
        if self.OUTPUT_MODALITY and reply.output_tokens and not usage.get("output_tokens_details"):
            reply.attributes[names.MODAL_OUTPUT_TOKENS[self.OUTPUT_MODALITY]] = reply.output_tokens
        if (seconds := wire.number(usage.get("seconds"))) and seconds > 0:
            reply.billed_units = dict.fromkeys(("audio_seconds", "input_audio_seconds"), math.ceil(seconds))
        read_error(body.get("error"), reply)

    def read_chunk(self, event: Json) -> bool:
        kind = wire.text(event.get("type")) or ""
        last = kind.endswith((".completed", ".done"))
        if last or "error" in event:
            self.complete = last
            self.read_reply(event)
        return self.read_output(event, last)

    def read_output(self, event: Json, last: bool) -> bool:
        """Add an event's output to the draft, and return whether it had any."""
        return False


class ImageMapper(MediaMapper):
    OUTPUT_TYPE = OUTPUT_MODALITY = INPUT_MODALITY = "image"
    PARAMETERS: ClassVar[wire.Fields] = {"n": (names.REQUEST_CHOICE_COUNT, wire.choice_count)}
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _images}

    def read_output(self, event: Json, last: bool) -> bool:
        data = wire.text(event.get("b64_json"))
        if data and last and self.draft is not None and self.draft.keeps_text:
            image = parts.blob(data, parts.mime_type_of(event.get("output_format")), "image")
            self.draft.open(len(self.draft.blocks), Reduced(image))
        return bool(data)

    def rebuild(self) -> Json:
        return {"data": list(self.draft.blocks.values()) if self.draft else []}


class SpeechMapper(MediaMapper):
    OUTPUT_TYPE, OUTPUT_MODALITY = "speech", "audio"
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _speech}
    _size = 0

    def read_output(self, event: Json, last: bool) -> bool:
        if data := wire.text(event.get("audio")):
            self._size += parts.blob(data)["size"]
        return bool(data)

    def rebuild(self) -> Json:
        return {SOUND: Reduced(type="blob", modality="audio", size=self._size)} if self._size else {}


class TranscriptionMapper(MediaMapper):
    OUTPUT_TYPE, INPUT_MODALITY = "text", "audio"
    PARAMETERS: ClassVar[wire.Fields] = {"temperature": (names.REQUEST_TEMPERATURE, wire.number)}
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _transcript}
    _whole: str | None = None

    def read_output(self, event: Json, last: bool) -> bool:
        piece = wire.text(event.get("delta")) or wire.text(event.get("text"))
        if piece and self.draft is not None and self.draft.keeps_text:
            if last:
                self._whole = piece
            else:
                self.draft.add("text", piece)
        return bool(piece) and not last

    def rebuild(self) -> Json:
        return {"text": self._whole or (self.draft and self.draft.text("text"))}


class VideoMapper(MediaMapper):
    """The request starts a job, so its reply has neither output nor usage."""

    OUTPUT_TYPE = "video"
