"""Real OpenTelemetry SDK providers that export nothing."""

from logging.handlers import BufferingHandler
from typing import Any

from opentelemetry import logs, metrics, trace
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import ReadableSpan, SpanProcessor, TracerProvider, sampling


class Sink(SpanProcessor):
    """A span and log processor that counts spans. It keeps spans and log records only while it has a list for them."""

    def __init__(self) -> None:
        self.spans = 0
        self.kept: list[Any] | None = None

    def on_end(self, span: ReadableSpan) -> None:
        self.spans += 1
        if self.kept is not None:
            self.kept.append(span)

    def on_emit(self, log: Any) -> None:
        if self.kept is not None:
            self.kept.append(log.log_record)

    def enabled(self, *_: object, **__: object) -> bool:
        return True


SINK, READER, WARNINGS = Sink(), InMemoryMetricReader(), BufferingHandler(1000)


def sampler(mode: str) -> Any:
    return sampling.ALWAYS_OFF if mode == "unsampled" else sampling.DEFAULT_ON


def set_providers(mode: str) -> None:
    tracers, loggers = TracerProvider(sampler(mode)), LoggerProvider()
    tracers.add_span_processor(SINK)
    loggers.add_log_record_processor(SINK)  # type: ignore[arg-type]
    trace.set_tracer_provider(tracers)
    logs.set_logger_provider(loggers)
    metrics.set_meter_provider(MeterProvider([READER]))


def histogram_records() -> int:
    data = READER.get_metrics_data()
    # With no SDK the reader belongs to no provider, and says so.
    WARNINGS.buffer[:] = [record for record in WARNINGS.buffer if "MetricReader" not in record.getMessage()]
    return sum(
        getattr(point, "count", 0)
        for resource in (data.resource_metrics if data else ())
        for scope in resource.scope_metrics
        for metric in scope.metrics
        if not metric.name.startswith("otel.")
        for point in metric.data.data_points
    )
