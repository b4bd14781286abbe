"""A call to a model or another hosted service: an operation whose record a mapper fills from the wire."""

from collections.abc import Callable
from functools import cache
from time import time_ns
from typing import Any, ClassVar

from opentelemetry.context import Context

from genaitrace import names, settings
from genaitrace.formats.draft import Draft
from genaitrace.formats.mapper import Mapper
from genaitrace.formats.wire import Json
from genaitrace.guard import guard, report
from genaitrace.operations import metrics
from genaitrace.operations.encodable import encodable
from genaitrace.operations.kinds import Kind
from genaitrace.operations.lifecycle import Operation, Steps
from genaitrace.records import Attributes, Reply
from genaitrace.telemetry import Telemetry

_GAPS_PER_BATCH = 256  # Recording gaps together costs half as much as one by one; the batch keeps memory flat.
_ROOM_FOR_TOOL_CALLS = 64 * 1024
_MOST_CHOICES = 128
_MEASURES_BESIDES_TOKENS = frozenset({"audio_seconds", "input_audio_seconds", "input_characters", "rerank_searches"})


@cache
def _pricing() -> Callable[["Call"], None]:
    from genaitrace.pricing.bill import add_cost

    return add_cost


class Call(Operation):
    """Give it the request, then the reply or each chunk, as decoded JSON; then end it."""

    __slots__ = ("_gaps", "_output_at", "_timing", "mapper", "turn")
    record: Reply

    def __init__(
        self,
        telemetry: Telemetry,
        context: Context,
        kind: Kind,
        attributes: Attributes,
        mapper: Mapper,
        stream: bool = False,
    ) -> None:
        if stream:
            attributes[names.REQUEST_STREAM] = True
        if (renamed := settings.current().provider_names) and attributes.get(names.SERVER_ADDRESS) in renamed:
            attributes[names.PROVIDER_NAME] = renamed[attributes[names.SERVER_ADDRESS]]
        Operation.__init__(self, telemetry, context, kind, attributes, mapper.reply)
        self.mapper = mapper
        self._timing = stream and kind.inference
        self._output_at = 0
        self._gaps: list[float] | None = None
        run = self.scope.run
        self.turn = None if run is None else run.call_started(kind, self.scope.tool)
        if stream:
            if self.content is not None and self.content.wants(names.OUTPUT_MESSAGES):
                mapper.draft = Draft(self.content.room, keeps_text=True)
            elif self.turn is not None:
                mapper.draft = Draft(_ROOM_FOR_TOOL_CALLS, keeps_text=False)
            if self.turn is not None:
                self.turn.peek = self._output_so_far

    def request(self, body: object) -> None:
        """Read the request. Content is copied now, since the caller may go on to change its objects."""
        if not isinstance(body, dict):
            return
        if self.recording or self.content is not None:
            try:
                self.mapper.read_request(body)
            except Exception as fault:
                report(fault)
        if self.content is not None:
            self.content.read(self.mapper.REQUEST_CONTENT, body)

    def reply(self, body: object) -> None:
        """Read a whole reply."""
        if isinstance(body, dict):
            try:
                self.mapper.read_reply(body)
            except Exception as fault:
                report(fault)
            if self.content is not None or self.turn is not None:
                self._read_output(body)

    def chunk(self, event: Any) -> None:
        """Read one event of a stream."""
        if self.ended:
            return
        self.active_at = time_ns()
        try:
            if type(event) is dict and self.mapper.read_chunk(event) and self._timing:
                self._time_output()
        except Exception as fault:
            report(fault)

    def report_ahead(self, usage: Reply) -> None:
        """Give the enclosing runs `usage`, which is known before the reply is read, in case they end first."""
        if self.scope.run is not None:
            record, self.record = self.record, usage
            try:
                self.scope.run.call_answered(self, usage.attributes, self._account(cut_short=False))
            finally:
                self.record = record

    def _time_output(self) -> None:
        now, before, self._output_at = self.active_at, self._output_at, self.active_at
        if not before:
            self.record.attributes[names.RESPONSE_TIME_TO_FIRST_CHUNK] = max(now - self.started_at, 0) / 1e9
            self._timing, self._gaps = self.settings.chunk_timing, []
            self.mapper.skims = not self._timing and self.mapper.draft is None
        elif self._gaps is not None:
            self._gaps.append(max(now - before, 0) / 1e9)
            if len(self._gaps) == _GAPS_PER_BATCH:
                self._record_gaps()

    def _record_gaps(self) -> None:
        if self._gaps:
            gaps, self._gaps = self._gaps, []
            # In mid-stream the labels are still on the record.
            self.attributes.update(encodable(self.record.attributes))
            if self.record.model:
                self.attributes.update(encodable({names.RESPONSE_MODEL: self.record.model}))
            metrics.chunk_gaps(self, gaps)

    def _read_output(self, body: Json) -> None:
        if self.content is not None:
            self.content.read(self.mapper.REPLY_CONTENT, body)
        if self.turn is not None:
            with guard:
                self.turn.note(self._output(body))

    def _output(self, body: Json) -> object:
        produce = self.mapper.REPLY_CONTENT.get(names.OUTPUT_MESSAGES)
        return produce and produce(body)

    def _output_so_far(self) -> object:
        try:
            return self._output(self.mapper.rebuild())
        except RuntimeError:  # Another thread is reading the stream, and changed the draft under us.
            return None

    def _read_draft(self) -> None:
        if self.turn is not None:
            self.turn.open, self.turn.peek = False, None
        if self.mapper.draft is not None:
            try:
                body = self.mapper.rebuild()
            finally:
                self.mapper.draft = None
            self._read_output(body)

    def _summarise(self) -> None:
        if self.turn is not None or self.mapper.draft is not None:
            try:
                self._read_draft()
            except Exception as fault:
                report(fault)
        if self._gaps:
            with guard:
                self._record_gaps()
        reply = self.record
        attributes, reasons = reply.attributes, reply.finish_reasons
        if reply.id:
            attributes[names.RESPONSE_ID] = reply.id
        if reply.model:
            attributes[names.RESPONSE_MODEL] = reply.model
        cut_short = False
        failed = self.error is not None or reply.error_type is not None
        if self.kind.inference and (failed or self.interrupted):
            choices = min(attributes.get(names.REQUEST_CHOICE_COUNT, 1), _MOST_CHOICES)
            reasons = reasons + [None] * (choices - len(reasons))
            cut_short = None in reasons
        if None not in reasons:
            if reasons:
                attributes[names.RESPONSE_FINISH_REASONS] = reasons
        elif cut_short or any(reasons):
            missing = names.FINISH_ERROR if failed else names.FINISH_INTERRUPTED if cut_short else "unknown"
            attributes[names.RESPONSE_FINISH_REASONS] = [reason or missing for reason in reasons]
        if self.kind.uses_tokens:
            unpriced = self._account(cut_short)
            if self.scope.run is not None:
                self.scope.run.call_ended(self, attributes, unpriced)

    def _account(self, cut_short: bool) -> bool:
        """Put the usage and the cost on the record, and return whether a cost is wanted and unknown."""
        reply = self.record
        attributes = reply.attributes
        if reply.input_tokens is not None:
            attributes[names.INPUT_TOKENS] = reply.input_tokens
        if reply.output_tokens is not None:
            attributes[names.OUTPUT_TOKENS] = reply.output_tokens
        if reply.cache_read_tokens:
            attributes[names.CACHE_READ_TOKENS] = reply.cache_read_tokens
        if reply.cache_write_tokens:
            attributes[names.CACHE_WRITE_TOKENS] = reply.cache_write_tokens
        if reply.reasoning_tokens:
            attributes[names.REASONING_TOKENS] = reply.reasoning_tokens
        lacking = reply.input_tokens is None or (self.kind.inference and reply.output_tokens is None)
        if lacking and reply.billed_units:
            lacking = _MEASURES_BESIDES_TOKENS.isdisjoint(reply.billed_units)
        if (lacking or cut_short) and not reply.unbilled:
            attributes[names.USAGE_INCOMPLETE] = True
        if self.settings.cost:
            try:
                _pricing()(self)
            except Exception as fault:
                report(fault)
        return self.settings.cost and names.COST not in attributes and not reply.unbilled

    STEPS: ClassVar[Steps] = (_summarise,)
