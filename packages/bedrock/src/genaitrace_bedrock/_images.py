"""Image generation by Nova Canvas, Titan and Stability's models."""

from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json

_SEED = (names.REQUEST_SEED, wire.integer)


def _input_messages(body: Json) -> list[Message]:
    # Amazon's models take the prompt in an object named for the task, such as `textToImageParams`.
    holders = [*wire.objects(list(body.values())), *wire.objects(body.get("text_prompts"))]
    prompts = wire.texts([body.get("prompt"), *(holder.get("text") for holder in holders)])
    return [{"role": "user", "parts": [parts.text(prompt) for prompt in prompts]}] if prompts else []


def _output_messages(body: Json) -> list[Message]:
    artifacts = [artifact.get("base64") for artifact in wire.objects(body.get("artifacts"))]
    images = wire.texts(body.get("images", artifacts)) or []
    return [{"role": "assistant", "parts": [parts.blob(image, modality="image")]} for image in images]


class ImageMapper(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {
        "seed": _SEED,
        "imageGenerationConfig": {"seed": _SEED, "numberOfImages": (names.REQUEST_CHOICE_COUNT, wire.choice_count)},
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {names.INPUT_MESSAGES: _input_messages}
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _output_messages}

    def read_request(self, body: Json) -> None:
        super().read_request(body)
        self.reply.attributes[names.OUTPUT_TYPE] = "image"
