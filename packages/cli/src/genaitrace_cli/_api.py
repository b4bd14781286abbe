"""The tree and the totals, for spans that are still in memory."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO, TYPE_CHECKING

from ._steps import Event, Step
from ._traces import Trace, assemble
from ._usage import Totals, add_up

if TYPE_CHECKING:
    from opentelemetry.sdk.logs import ReadableLogRecord
    from opentelemetry.sdk.trace import ReadableSpan


def totals(spans: Iterable[ReadableSpan]) -> Totals:
    """Add up tokens and cost, counting each model call once however many spans repeat it."""
    return add_up(trace.totals for trace in _traces(spans, ()))


def format_tree(spans: Iterable[ReadableSpan], *, events: Iterable[ReadableLogRecord] = (), width: int = 100) -> str:
    """Return each trace as a plain-text waterfall, then totals per model. Pass `events` to see evaluation scores."""
    from ._waterfall import lines

    return "\n".join(lines(_traces(spans, events), width))


def print_tree(
    spans: Iterable[ReadableSpan], file: IO[str] | None = None, *, events: Iterable[ReadableLogRecord] = ()
) -> None:
    """Print what `format_tree` returns to `file` or standard output; on a terminal, in colour and at its width."""
    from ._terminal import print_traces

    print_traces(_traces(spans, events), file)


def _traces(spans: Iterable[ReadableSpan], events: Iterable[ReadableLogRecord]) -> list[Trace]:
    return assemble(map(_step, spans), map(_event, events))


def _step(span: ReadableSpan) -> Step:
    return Step(
        trace_id=f"{span.context.trace_id:032x}",
        span_id=f"{span.context.span_id:016x}",
        parent_id=f"{span.parent.span_id:016x}" if span.parent else "",
        remote_parent=bool(span.parent and span.parent.is_remote),
        name=span.name,
        kind=span.kind.name,
        start=span.start_time or 0,
        duration=max((span.end_time or 0) - (span.start_time or 0), 0),
        failed=not span.status.is_ok,
        status_message=span.status.description or "",
        service=str(span.resource.attributes.get("service.name", "")),
        scope=span.instrumentation_scope.name if span.instrumentation_scope else "",
        attributes=dict(span.attributes or {}),
        events=[Event(event.name, dict(event.attributes or {})) for event in span.events],
    )


def _event(event: ReadableLogRecord) -> Event:
    record = event.log_record
    return Event(
        name=record.event_name or "",
        attributes=dict(record.attributes or {}),
        trace_id=f"{record.trace_id:032x}" if record.trace_id else "",
        span_id=f"{record.span_id:016x}" if record.span_id else "",
    )
