"""Turn decoded OTLP into steps and events."""

import base64
import math
from collections.abc import Iterator
from functools import lru_cache
from sys import intern
from typing import Any

from ._otlp_schema import Export, Pair, ResourceLogs, Status, Value
from ._steps import Event, Step

_KINDS: dict[int | str, str] = {
    spelling: kind
    for number, kind in enumerate(("INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"), 1)
    for spelling in (number, str(number), f"SPAN_KIND_{kind}")
}
_FAILED = (2, "2", "STATUS_CODE_ERROR")
_NO_STATUS = Status()
_REMOTE_PARENT_FLAG = 0x200
_LARGEST_EXACT_IN_A_BROWSER = 2**53


def steps_of(export: Export) -> Iterator[Step]:
    for group in export.resource_spans or ():
        service = str(_attributes(group.resource.attributes).get("service.name", "")) if group.resource else ""
        for scope in group.scope_spans or group.instrumentation_library_spans or ():
            for span in scope.spans or ():
                status = span.status or _NO_STATUS
                start, end = span.start_time_unix_nano, span.end_time_unix_nano
                # By position, since this many keywords would cost as much as all the rest.
                yield Step(
                    _id(span.trace_id),
                    _id(span.span_id),
                    _reference(span.parent_span_id),
                    bool(span.flags & _REMOTE_PARENT_FLAG),
                    intern(span.name),
                    _KINDS.get(span.kind, "INTERNAL"),
                    start,
                    end - start if end > start else 0,
                    status.code in _FAILED,
                    status.message or "",
                    service,
                    intern(scope.scope.name) if scope.scope else "",
                    _attributes(span.attributes),
                    [Event(event.name, _attributes(event.attributes)) for event in span.events] if span.events else [],
                )


def events_of(groups: list[ResourceLogs]) -> Iterator[Event]:
    """The log records that are GenAI events."""
    for group in groups:
        for scope in group.scope_logs or ():
            for record in scope.log_records or ():
                attributes = _attributes(record.attributes)
                name = record.event_name or str(attributes.get("event.name", ""))
                if name.startswith("gen_ai."):
                    trace_id, span_id = _reference(record.trace_id), _reference(record.span_id)
                    yield Event(name, attributes, _value(record.body), trace_id, span_id)


@lru_cache(maxsize=1024)
def _id(text: str) -> str:
    # OTLP asks for hex, but programs that use protobuf's JSON printer write base64.
    try:
        return (base64.b64decode(text, validate=True) if text.endswith("=") else bytes.fromhex(text)).hex()
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a trace or span id") from None


@lru_cache(maxsize=1024)
def _reference(text: str | None) -> str:
    reference = _id(text) if text else ""
    return reference if reference.strip("0") else ""


def _attributes(pairs: list[Pair] | None) -> dict[str, Any]:
    attributes = {}
    for pair in pairs or ():
        # Spans repeat their keys, and most values are text.
        value = pair.value
        attributes[intern(pair.key)] = (value and value.string_value) or _value(value)
    return attributes


def _value(value: Value | None) -> Any:
    if value is None:
        return None
    if value.string_value is not None:
        return value.string_value
    if (integer := value.int_value) is not None:
        return integer if abs(integer) < _LARGEST_EXACT_IN_A_BROWSER else str(integer)
    if (double := value.double_value) is not None:
        return double if math.isfinite(double) else str(double)
    if value.array_value:
        return [_value(item) for item in value.array_value.values or ()]
    if value.kvlist_value:
        return _attributes(value.kvlist_value.values)
    return value.bytes_value if value.bool_value is None else value.bool_value
