"""Maps embedContent, batchEmbedContents, and predict on an embedding model."""

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.formats.wire import Json
from genaitrace_google_genai import _usage
from genaitrace_google_genai._spelling import either


class Embeddings(Mapper):
    __slots__ = ()

    def read_request(self, body: Json) -> None:
        requests = body.get("requests")
        request = wire.obj(requests[0]) if requests and isinstance(requests, list) else body
        for settings in (request, either(request, "embedContentConfig"), body.get("parameters")):
            if size := wire.positive(either(wire.obj(settings), "outputDimensionality")):
                self.reply.attributes[names.EMBEDDINGS_DIMENSION_COUNT] = size

    def read_reply(self, body: Json) -> None:
        reply = self.reply
        embeddings = (
            wire.objects(body.get("embeddings"))
            or [wire.obj(prediction.get("embeddings")) for prediction in wire.objects(body.get("predictions"))]
            or [wire.obj(body.get("embedding"))]
        )
        if (vector := embeddings[0].get("values")) and isinstance(vector, list):
            reply.attributes[names.EMBEDDINGS_DIMENSION_COUNT] = len(vector)
        _usage.Usage(_usage.GENERATE_CONTENT).read(wire.obj(body.get("usageMetadata")), reply)
        if reply.input_tokens is None:
            statistics = (wire.obj(embedding.get("statistics")) for embedding in embeddings)
            reply.input_tokens = wire.total(*(wire.count(either(item, "tokenCount")) for item in statistics))
        reply.output_tokens = reply.cache_read_tokens = reply.reasoning_tokens = None
        # An embeddings span has no attributes by modality, but the price depends on them.
        for modality, name in names.MODAL_INPUT_TOKENS.items():
            if count := reply.attributes.pop(name, None):
                _usage.bill(reply, f"input_{modality}_tokens", count)
