"""Processors that write each span and GenAI event to the spool as it happens."""

import logging
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor

from .._spool import Kind, Writer

try:
    from opentelemetry.exporter.otlp.proto.common.log_encoder import encode_logs
    from opentelemetry.sdk.logs import LogRecordProcessor
except ImportError:  # OpenTelemetry before 1.46
    from opentelemetry.exporter.otlp.proto.common._log_encoder import encode_logs
    from opentelemetry.sdk._logs import LogRecordProcessor

_encoding_for: ContextVar[Writer | None] = ContextVar("encoding_for", default=None)


class SpanRecorder(SpanProcessor):
    def __init__(self, spool: Writer) -> None:
        self.spool = spool
        self.forward_to: SpanProcessor | None = None

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        _record(self.spool, Kind.SPAN_STARTED, encode_spans, span)

    def on_end(self, span: ReadableSpan) -> None:
        _record(self.spool, Kind.SPAN_ENDED, encode_spans, span)
        if self.forward_to:
            self.forward_to.on_end(span)

    def force_flush(self, timeout_millis: int = 30000) -> bool:
        return True


class EventRecorder(LogRecordProcessor):
    def __init__(self, spool: Writer) -> None:
        self.spool = spool

    def on_emit(self, log_record: Any) -> None:
        record = log_record.log_record
        if str(record.event_name or (record.attributes or {}).get("event.name")).startswith("gen_ai."):
            _record(self.spool, Kind.EVENT, encode_logs, log_record)

    def force_flush(self, timeout_millis: float = 30000) -> bool:
        return True

    def shutdown(self, timeout_millis: float = 30000, **options: object) -> None:
        pass


def _record(spool: Writer, kind: Kind, encode: Callable[[Any], Any], item: object) -> None:
    token = _encoding_for.set(spool)
    try:
        spool.record(kind, encode([item]).SerializeToString())
    except Exception as error:
        spool.note(f"a span or event is left out, since OTLP cannot hold it ({type(error).__name__})")
    finally:
        _encoding_for.reset(token)


def _is_for_the_program(complaint: logging.LogRecord) -> bool:
    """The encoder logs a traceback for each value that it drops. Those that we cause stay out of the program's log."""
    if spool := _encoding_for.get():
        spool.note("an attribute is left out, since OTLP cannot hold its value")
    return spool is None


logging.getLogger("opentelemetry.exporter.otlp.proto.common._internal").addFilter(_is_for_the_program)
