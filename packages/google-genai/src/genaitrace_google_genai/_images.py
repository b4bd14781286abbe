"""Maps predict on an Imagen model: generating, editing, upscaling, recontextualising and segmenting images."""

from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message, Part
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json


def _image(image: Json) -> list[Part]:
    if data := wire.text(image.get("bytesBase64Encoded")):
        return [parts.blob(data, image.get("mimeType"), "image")]
    if uri := wire.text(image.get("gcsUri")):
        return [parts.uri(uri, image.get("mimeType"), "image")]
    return []


def _prompt(holder: Json) -> list[Part]:
    return [parts.text(prompt)] if (prompt := wire.text(holder.get("prompt"))) else []


def _input_messages(request: Json) -> list[Message]:
    given: list[Part] = []
    for instance in wire.objects(request.get("instances")):
        holders = [
            instance,
            wire.obj(instance.get("personImage")),
            wire.obj(instance.get("scribble")),
            *wire.objects(instance.get("productImages")),
            *wire.objects(instance.get("referenceImages")),
        ]
        given += _prompt(instance)
        for holder in holders:
            given += _image(wire.obj(holder.get("image") or holder.get("referenceImage")))
    return [{"role": "user", "parts": given}] if given else []


def _choices(reply: Json) -> list[Json]:
    """The images and the notices of filtered ones. Another prediction only rates the prompt's safety."""
    return [item for item in wire.objects(reply.get("predictions")) if _image(item) or item.get("raiFilteredReason")]


def _output_messages(reply: Json) -> list[Message]:
    # A choice's prompt is the caller's, as the model rewrote it.
    outputs = [_prompt(choice) + _image(choice) for choice in _choices(reply)]
    return [{"role": "assistant", "parts": output} for output in outputs] if any(outputs) else []


class Images(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {
        "parameters": {
            "sampleCount": (names.REQUEST_CHOICE_COUNT, wire.choice_count),
            "seed": (names.REQUEST_SEED, wire.integer),
        }
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {names.INPUT_MESSAGES: _input_messages}
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _output_messages}

    def read_request(self, body: Json) -> None:
        super().read_request(body)
        self.reply.attributes[names.OUTPUT_TYPE] = "image"

    def read_reply(self, body: Json) -> None:
        self.reply.finish_reasons = [
            names.FINISH_STOP if _image(choice) else names.FINISH_CONTENT_FILTER for choice in _choices(body)
        ]
