"""Embeddings and vector store search."""

from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.openai_chat import read_error
from genaitrace.formats.wire import Json

_FLOAT_BYTES = 4


def _formats(value: object) -> list[str] | None:
    return [name] if (name := wire.code(value)) else None


class EmbeddingsMapper(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {
        "encoding_format": (names.REQUEST_ENCODING_FORMATS, _formats),
        "dimensions": (names.EMBEDDINGS_DIMENSION_COUNT, wire.positive),
    }

    def read_reply(self, body: Json) -> None:
        reply, usage, data = self.reply, wire.obj(body.get("usage")), body.get("data")
        reply.model = wire.text(body.get("model"))
        tokens = wire.count(usage.get("prompt_tokens"))
        reply.input_tokens = wire.count(usage.get("total_tokens")) if tokens is None else tokens
        vector = wire.obj(data[0]).get("embedding") if isinstance(data, list) and data else None
        if isinstance(vector, list) and vector:
            reply.attributes[names.EMBEDDINGS_DIMENSION_COUNT] = len(vector)
        elif isinstance(vector, str) and (dimensions := parts.blob(vector)["size"] // _FLOAT_BYTES) > 0:
            reply.attributes.setdefault(names.EMBEDDINGS_DIMENSION_COUNT, dimensions)
        if "error" in body:
            read_error(body["error"], reply)


def _query(body: Json) -> str:
    return "\n".join(wire.texts(body.get("query")) or ())


def _document(result: Json) -> Json:
    passages = (wire.text(block.get("text")) for block in wire.objects(result.get("content")))
    fields = {
        "id": wire.text(result.get("file_id")),
        "score": wire.number(result.get("score")),
        "filename": wire.text(result.get("filename")),
        "content": "\n".join(filter(None, passages)) or None,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _documents(body: Json) -> list[Json]:
    return [_document(result) for result in wire.objects(body.get("data"))]


class VectorSearchMapper(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {"max_num_results": (names.RETRIEVAL_TOP_K, wire.positive)}
    REQUEST_CONTENT: ClassVar[ContentReaders] = {names.RETRIEVAL_QUERY_TEXT: _query}
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.RETRIEVAL_DOCUMENTS: _documents}
