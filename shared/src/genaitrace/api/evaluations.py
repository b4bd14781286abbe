"""`evaluation`: a judgement of a span or a response, as an event."""

import re
from time import time_ns
from typing import SupportsFloat

from opentelemetry.context import get_current
from opentelemetry.trace import INVALID_SPAN, NonRecordingSpan, Span, SpanContext, TraceFlags, set_span_in_context

from genaitrace import names
from genaitrace.api import values
from genaitrace.content import gate
from genaitrace.guard import guard
from genaitrace.operations.encodable import encodable
from genaitrace.operations.lifecycle import class_name
from genaitrace.scope import scope_of
from genaitrace.telemetry import DEFAULT, Severity

_TRACEPARENT = re.compile(r"[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(-.*)?", re.IGNORECASE | re.ASCII)


def evaluation(
    name: str,
    score: SupportsFloat | None = None,
    *,
    label: object = None,
    explanation: str | None = None,
    error: BaseException | str | None = None,
    span: Span | SpanContext | str | None = None,
    trace_id: str | int | None = None,
    span_id: str | int | None = None,
    response_id: str | None = None,
) -> None:
    """Emit `gen_ai.evaluation.result`, by default for the current span.

    To judge something else, give `span` (a span, its context or a `traceparent`), or `trace_id` and `span_id`, or a
    `response_id`. `error` says that the evaluation itself failed. The explanation is content.
    """
    if not (isinstance(name, str) and name):
        raise ValueError(f"An evaluation needs a name, not {name!r}.")
    judged = _judged(span, trace_id, span_id)
    if judged is None and response_id is not None:
        judged = INVALID_SPAN  # The current span may be only the judge's own.
    context = get_current()
    if not DEFAULT.listening(context):
        return
    with guard:
        attributes = dict(scope_of(context).attributes)
        for key, reader, value in (
            (names.EVALUATION_NAME, values.text, name),
            (names.EVALUATION_SCORE_VALUE, values.number, score),
            (names.EVALUATION_SCORE_LABEL, values.text, label),
            (names.RESPONSE_ID, values.text, response_id),
            (names.ERROR_TYPE, class_name if isinstance(error, BaseException) else values.error_type, error),
        ):
            if (read := values.read(reader, value, key)) is not None:
                attributes[key] = read
        attributes = encodable(attributes) | gate.explanation(DEFAULT, context, explanation)
        parent = context if judged is None else set_span_in_context(judged, context)
        DEFAULT.emit(names.EVENT_EVALUATION, Severity.INFO, attributes, parent, time_ns())


def _judged(span: object, trace_id: object, span_id: object) -> Span | None:
    if trace_id is not None or span_id is not None:
        if span is not None:
            raise TypeError("Give either span, or trace_id and span_id.")
        return _remote(trace_id, span_id, TraceFlags.SAMPLED)
    if span is None or isinstance(span, Span):
        return span
    if isinstance(span, SpanContext):
        return NonRecordingSpan(span)
    if isinstance(span, str) and (match := _TRACEPARENT.fullmatch(span.strip())):
        return _remote(match[1], match[2], int(match[3], 16))
    raise ValueError(f"span must be a Span, a SpanContext or a traceparent, not {span!r}")


def _remote(trace_id: object, span_id: object, flags: int) -> Span:
    ids = _identifier("trace_id", trace_id, 32), _identifier("span_id", span_id, 16)
    return NonRecordingSpan(SpanContext(*ids, is_remote=True, trace_flags=TraceFlags(flags)))


def _identifier(name: str, value: object, digits: int) -> int:
    if isinstance(value, str) and re.fullmatch(rf"(0x)?[0-9a-f]{{1,{digits}}}", value.strip().lower()):
        return int(value, 16)
    if isinstance(value, int) and 0 <= value < 16**digits:
        return value
    raise ValueError(f"{name} must be an integer or up to {digits} hexadecimal digits, not {value!r}")
