"""Embeddings from Titan, Nova, Cohere and others. Their vectors are measured, never recorded."""

import re
from typing import ClassVar

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.formats.wire import Json

_DIMENSIONS = (names.EMBEDDINGS_DIMENSION_COUNT, wire.positive)
_FORMATS = (names.REQUEST_ENCODING_FORMATS, wire.texts)
# Binary vectors are left out, since some pack eight dimensions into a number.
_VECTOR = re.compile(rb'"(?:embeddings?|float|u?int8)"\s*:\s*\[[\s\[]*(?=[-\d])')


class EmbeddingsMapper(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {
        "dimensions": _DIMENSIONS,
        "output_dimension": _DIMENSIONS,
        "embeddingConfig": {"outputEmbeddingLength": _DIMENSIONS},
        "singleEmbeddingParams": {"embeddingDimension": _DIMENSIONS},
        "embeddingTypes": _FORMATS,
        "embedding_types": _FORMATS,
    }

    def read_reply(self, body: Json) -> None:
        self.reply.model = wire.text(body.get("model"))
        tokens = body.get("inputTextTokenCount", wire.obj(body.get("usage")).get("prompt_tokens"))
        self.reply.input_tokens = wire.count(tokens)


def dimensions(reply: bytes) -> int | None:
    """The length of the first vector, found without parsing its numbers."""
    if (vector := _VECTOR.search(reply)) and (end := reply.find(b"]", vector.end())) > 0:
        return reply.count(b",", vector.end(), end) + 1
    return None
