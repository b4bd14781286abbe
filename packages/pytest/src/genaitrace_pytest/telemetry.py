"""What the `genai` fixture gives a test: in-memory OpenTelemetry providers, and questions about what they hold."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opentelemetry.context import Context
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.sampling import DEFAULT_ON

from genaitrace import names
from genaitrace_cli import format_tree, totals

try:
    from opentelemetry.sdk.logs import LoggerProvider, LogRecordProcessor
except ImportError:  # Before OpenTelemetry 1.46, which deprecates this name.
    from opentelemetry.sdk._logs import LoggerProvider, LogRecordProcessor


@dataclass(frozen=True, slots=True)
class Tokens:
    """Token counts over all model calls. Cached and reasoning tokens are included."""

    input: int
    output: int

    @property
    def total(self) -> int:
        return self.input + self.output


class _Spans(SpanProcessor):
    def __init__(self) -> None:
        self.started: list[Span] = []

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        self.started.append(span)


class _Events(LogRecordProcessor):
    def __init__(self) -> None:
        self.emitted: list[Any] = []

    def on_emit(self, log_record: Any) -> None:
        self.emitted.append(log_record)

    def shutdown(self, *args: Any, **kwargs: Any) -> None:
        pass

    def force_flush(self, *args: Any, **kwargs: Any) -> bool:
        return True


class Telemetry:
    """The spans, events and metrics of one test."""

    def __init__(self) -> None:
        self._spans = _Spans()
        self._events = _Events()
        self._reader = InMemoryMetricReader()
        # The sampler is named so that OTEL_TRACES_SAMPLER on a developer's machine cannot drop a test's spans.
        self.tracer_provider = TracerProvider(sampler=DEFAULT_ON, shutdown_on_exit=False)
        self.tracer_provider.add_span_processor(self._spans)
        self.logger_provider = LoggerProvider(shutdown_on_exit=False)
        self.logger_provider.add_log_record_processor(self._events)
        self.meter_provider = MeterProvider(metric_readers=[self._reader], shutdown_on_exit=False)
        self.tracer = self.tracer_provider.get_tracer("test")

    def __repr__(self) -> str:
        return f"<genai: {len(self.spans)} spans>"

    @property
    def providers(self) -> dict[str, Any]:
        """The three providers, as keywords for `instrument()`."""
        return {
            "tracer_provider": self.tracer_provider,
            "meter_provider": self.meter_provider,
            "logger_provider": self.logger_provider,
        }

    @property
    def spans(self) -> list[ReadableSpan]:
        """The spans that have ended, in the order they started."""
        ended = [span for span in self._spans.started if span.end_time is not None]
        return sorted(ended, key=lambda span: span.start_time or 0)

    @property
    def open_spans(self) -> list[ReadableSpan]:
        """The spans that have started and not ended, such as that of a stream still being read."""
        return [span for span in self._spans.started if span.end_time is None]

    def span(self, name_or_operation: str | None = None) -> ReadableSpan:
        """The only ended span with this name or `gen_ai.operation.name`. With no argument, the only span of all."""
        __tracebackhide__ = True
        found = [
            span
            for span in self.spans
            if name_or_operation in (None, span.name, _attribute(span, names.OPERATION_NAME))
        ]
        if len(found) != 1:
            wanted = f" matching {name_or_operation!r}" if name_or_operation else ""
            raise AssertionError(f"Expected one span{wanted}, found {len(found)}:\n{self.tree}")
        return found[0]

    @property
    def events(self) -> list[Any]:
        """The log records emitted, in order. Each has `event_name` and `attributes`."""
        return [event.log_record for event in self._events.emitted]

    @property
    def metrics(self) -> dict[str, list[Any]]:
        """Each metric's data points so far, by the metric's name."""
        points: dict[str, list[Any]] = {}
        data = self._reader.get_metrics_data()
        for resource in data.resource_metrics if data else ():
            for scope in resource.scope_metrics:
                for metric in scope.metrics:
                    points.setdefault(metric.name, []).extend(metric.data.data_points)
        return points

    @property
    def tree(self) -> str:
        """The spans drawn as a tree, with times, tokens and evaluation scores."""
        spans = self.spans
        lines = [format_tree(spans, events=self._events.emitted) if spans else "No span has ended."]
        return "\n".join(lines + [f"Still open: {span.name!r}" for span in self.open_spans])

    @property
    def tools(self) -> list[str]:
        """The names of the tools that ran, in order."""
        runs = [span for span in self.spans if _attribute(span, names.OPERATION_NAME) == names.EXECUTE_TOOL]
        return [_attribute(span, names.TOOL_NAME) for span in runs]

    @property
    def tokens(self) -> Tokens:
        """The tokens of all model calls, each counted once."""
        total = totals(self.spans)
        return Tokens(total.input_tokens, total.output_tokens)

    @property
    def cost(self) -> float | None:
        """The estimated cost in US dollars, or None if no call was priced. Needs `configure(cost=True)`."""
        return totals(self.spans).cost

    def content(self, attribute: str, source: Any = None) -> Any:
        """A content attribute as plain lists and dicts, or None if it was not captured.

        `source` is a span, an event, or what `span()` takes.
        """
        __tracebackhide__ = True
        if source is None or isinstance(source, str):
            source = self.span(source)
        value = _attribute(source, attribute)
        if not (isinstance(value, str) and isinstance(source, ReadableSpan)):
            return _plain(value)
        try:
            return json.loads(value)
        except ValueError:  # A query or a tool's result may be ordinary text.
            return value

    def clear(self) -> None:
        """Forget the spans and events so far. Metrics are cumulative and stay."""
        self._spans.started.clear()
        self._events.emitted.clear()


def _attribute(source: Any, name: str) -> Any:
    return (source.attributes or {}).get(name)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [_plain(item) for item in value]
    return value
