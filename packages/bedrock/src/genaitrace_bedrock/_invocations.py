"""InvokeModel and its stream: calls that carry a model's own JSON as bytes."""

from io import BytesIO
from time import time_ns
from typing import Any

from opentelemetry.context import Context

from genaitrace import names
from genaitrace.content.gate import open_gate
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.formats.wire import Json
from genaitrace.guard import guard
from genaitrace.hooks.raw_body import decoded
from genaitrace.operations import kinds
from genaitrace.operations.calls import Call
from genaitrace.records import Attributes, Reply
from genaitrace.telemetry import Telemetry
from genaitrace_bedrock import _bodies, _embeddings, _families
from genaitrace_bedrock._calls import AwsCall, Route
from genaitrace_bedrock._completions import CompletionMapper
from genaitrace_bedrock._skimming import without_long_strings

_PARAMETERS: wire.Fields = {
    "guardrailIdentifier": (names.BEDROCK_GUARDRAIL_ID, wire.text),
    "serviceTier": (names.REQUEST_SERVICE_TIER, wire.code),
}
_METRICS = "amazon-bedrock-invocationMetrics"
_GUARDRAIL_ACTION = "amazon-bedrock-guardrailAction"
# Bedrock's own counts, by their headers and by their names in a stream's last chunk.
_COUNTS = {
    "x-amzn-bedrock-input-token-count": "inputTokenCount",
    "x-amzn-bedrock-output-token-count": "outputTokenCount",
    "x-amzn-bedrock-cache-read-input-token-count": "cacheReadInputTokenCount",
    "x-amzn-bedrock-cache-write-input-token-count": "cacheWriteInputTokenCount",
}


class Invocation(AwsCall):
    """The request's shape picks the mapper, and the reply's shape may pick another. Bedrock's counts fill any gaps."""

    _tap: _bodies.Tap | None = None
    _recognised = False
    _intervened = False
    _maybe_prompt: Json | None = None

    def __init__(self, telemetry: Telemetry, context: Context, route: Route, attributes: Attributes, params: Json):
        whole = _request_text(params.get("body"))
        short = without_long_strings(whole)
        request = wire.obj(decoded(short))
        family = _families.of_request(request, attributes.get(names.REQUEST_MODEL, ""), bool(route.stream))
        super().__init__(telemetry, context, route._replace(kind=family[0], mapper=family[1]), attributes, None)
        self._counts: Json = {}
        with guard:
            if short is not whole and (self.content is not None or family is _families.EITHER_TITAN):
                request = wire.obj(decoded(whole))
            if family is _families.EITHER_TITAN:
                self._maybe_prompt = request
            self.request(request)
            wire.read_fields(params, _PARAMETERS, self.record.attributes)

    def follow(self, response: Json) -> bool:
        if tier := wire.code(response.get("serviceTier")):
            self.record.attributes[names.RESPONSE_SERVICE_TIER] = tier
        headers = wire.obj(wire.obj(response.get("ResponseMetadata")).get("HTTPHeaders"))
        self._counts = {name: _number(headers[header]) for header, name in _COUNTS.items() if header in headers}
        if self.stream_field is not None:
            return super().follow(response)
        if self._maybe_prompt is not None and self._counts.get("outputTokenCount"):
            self._become_completion()
        self._tap = _bodies.tap(self, response.get("body"), _number(headers.get("content-length")))
        if self._tap is not None and self._counts:
            self._tap.expire_if_unread()
            if self.scope.run is not None:
                self.report_ahead(self._with_counts(Reply(dict(self.record.attributes))))
        return self._tap is not None

    def _become_completion(self) -> None:
        """A request to a Titan text model behind an opaque ARN can look exactly like one for embeddings."""
        self.kind = kinds.TEXT_COMPLETION
        self.record.attributes[names.OPERATION_NAME] = names.TEXT_COMPLETION
        self.span.update_name(f"{names.TEXT_COMPLETION} {self.attributes.get(names.REQUEST_MODEL)}")
        self.content = open_gate(self)
        self._change_mapper(CompletionMapper)
        self.request(self._maybe_prompt)

    def _change_mapper(self, family: type[Mapper]) -> None:
        guessed, self.mapper = self.mapper, family()
        self.mapper.reply.attributes, self.mapper.draft = guessed.reply.attributes, guessed.draft
        self.record = self.mapper.reply

    def chunk(self, event: Any) -> None:
        try:
            body = decoded(event["chunk"]["bytes"])
        except (KeyError, TypeError):
            body = None
        if type(body) is not dict:
            if not self.ended:
                self.active_at = time_ns()
            return
        if not self._recognised or _METRICS in body or _GUARDRAIL_ACTION in body:
            self._read_envelope(body)
        AwsCall.chunk(self, body)

    def _read_envelope(self, body: Json) -> None:
        """Note what Bedrock adds to the model's JSON, and change mapper if the request's shape was misleading."""
        self._counts.update(wire.obj(body.get(_METRICS)))
        self._intervened |= body.get(_GUARDRAIL_ACTION) == "INTERVENED"
        if not self._recognised and self.kind.inference:
            self._recognised = True
            family = _families.of_reply(body)
            if family is not None and family is not type(self.mapper):
                self._change_mapper(family)

    def _read_body(self, data: bytes) -> None:
        if self.kind is kinds.EMBEDDINGS:
            if self.recording and (dimensions := _embeddings.dimensions(data)):
                self.record.attributes[names.EMBEDDINGS_DIMENSION_COUNT] = dimensions
            if self._counts:
                return  # All that is left in the body is vectors.
        needs_text = self.content is not None or self.scope.run is not None
        body = decoded(data if needs_text else without_long_strings(data))
        # Some Marketplace models answer with a bare list of completions.
        body = {"outputs": body} if type(body) is list else wire.obj(body)
        self._read_envelope(body)
        self.reply(body)

    def _with_counts(self, reply: Reply) -> Reply:
        """Fill in what the model's own JSON leaves out, which for Nova can be all but its uncached input."""
        fresh, output, read, written = (wire.count(self._counts.get(name)) for name in _COUNTS.values())
        knows_cache = reply.cache_read_tokens is not None or reply.cache_write_tokens is not None
        if fresh is not None and (reply.input_tokens is None or (reply.input_tokens == fresh and not knows_cache)):
            reply.input_tokens = wire.total(fresh, read, written)
            reply.cache_read_tokens, reply.cache_write_tokens = read, written
        if reply.output_tokens is None and self.kind.inference:
            reply.output_tokens = output
        return reply

    def conclude(self) -> None:
        if self._tap is not None:
            self.interrupted = False  # The model had finished, whether or not the application read its answer.
            data, self._tap = self._tap.remove(), None
            with guard:
                if data:
                    self._read_body(data)
        super().conclude()
        reply = self._with_counts(self.record)
        if self._intervened and not any(reply.finish_reasons):
            reply.finish_reasons = [names.FINISH_CONTENT_FILTER]

    STEPS = (conclude, *Call.STEPS)


def _request_text(body: object) -> Any:
    """The body, if it can be had without moving a file's position."""
    if type(body) is BytesIO and not body.closed:
        return body.getvalue()[body.tell() :]
    return body if isinstance(body, str | bytes | bytearray) else b""


def _number(header: object) -> int | None:
    return int(header) if isinstance(header, str) and header.isdecimal() and len(header) < 16 else None
