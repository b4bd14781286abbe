"""Turn one OTLP JSON document into steps and events.

Protobuf's own JSON parser is no use here: it reads OTLP's hex ids as base64, and is over ten times slower.
"""

import base64
import math
from collections.abc import Callable, Iterator
from typing import Any

from ._steps import Event, Step

Json = dict[str, Any]

_SIGNALS = ("resourceSpans", "resourceLogs", "resourceMetrics", "resourceProfiles")
_KINDS = {
    spelling: kind
    for number, kind in enumerate(("INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"), 1)
    for spelling in (number, str(number), f"SPAN_KIND_{kind}")
}
_FAILED = (2, "2", "STATUS_CODE_ERROR")
_REMOTE_PARENT_FLAG = 0x200
_LARGEST_EXACT_IN_A_BROWSER = 2**53


def decode(document: Any, steps: list[Step], events: list[Event]) -> None:
    """Add the document's spans to `steps` and its GenAI log records to `events`, or raise ValueError."""
    for export in document if isinstance(document, list) else [document]:
        if not isinstance(export, dict) or (export and not any(signal in export for signal in _SIGNALS)):
            raise ValueError('expected an object with "resourceSpans", "resourceLogs" or "resourceMetrics"')
        try:
            steps.extend(_steps(export))
            events.extend(_log_events(export))
        except KeyError as error:
            raise ValueError(f"the field {error} is missing") from None
        except (AttributeError, TypeError, OverflowError) as error:
            raise ValueError(f"a field has the wrong type ({error})") from None


def _steps(export: Json) -> Iterator[Step]:
    for resource in export.get("resourceSpans") or ():
        service = str(_attributes(resource.get("resource") or {}).get("service.name", ""))
        for scope in resource.get("scopeSpans") or resource.get("instrumentationLibrarySpans") or ():
            scope_name = str((scope.get("scope") or {}).get("name", ""))
            for span in scope.get("spans") or ():
                status = span.get("status") or {}
                yield Step(
                    trace_id=_id(span["traceId"]),
                    span_id=_id(span["spanId"]),
                    parent_id=_reference(span.get("parentSpanId")),
                    remote_parent=bool(int(span.get("flags") or 0) & _REMOTE_PARENT_FLAG),
                    name=str(span.get("name", "")),
                    kind=_KINDS.get(span.get("kind"), "INTERNAL"),
                    start=_time(span, "startTimeUnixNano"),
                    end=_time(span, "endTimeUnixNano"),
                    failed=status.get("code") in _FAILED,
                    status_message=str(status.get("message") or ""),
                    service=service,
                    scope=scope_name,
                    attributes=_attributes(span),
                    events=[
                        Event(str(event.get("name", "")), _time(event, "timeUnixNano"), _attributes(event))
                        for event in span.get("events") or ()
                    ],
                )


def _log_events(export: Json) -> Iterator[Event]:
    for resource in export.get("resourceLogs") or ():
        for scope in resource.get("scopeLogs") or ():
            for record in scope.get("logRecords") or ():
                attributes = _attributes(record)
                name = str(record.get("eventName") or attributes.get("event.name", ""))
                if name.startswith("gen_ai."):
                    yield Event(
                        name=name,
                        time=_time(record, "timeUnixNano") or _time(record, "observedTimeUnixNano"),
                        attributes=attributes,
                        body=_value(record.get("body")),
                        trace_id=_reference(record.get("traceId")),
                        span_id=_reference(record.get("spanId")),
                    )


def _id(text: str) -> str:
    # OTLP asks for hex, but programs that use protobuf's JSON printer write base64.
    try:
        return (base64.b64decode(text, validate=True) if text.endswith("=") else bytes.fromhex(text)).hex()
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a trace or span id") from None


def _reference(text: str | None) -> str:
    reference = _id(text) if text else ""
    return reference if reference.strip("0") else ""


def _time(owner: Json, field: str) -> int:
    try:
        if 0 <= (time := int(owner.get(field) or 0)) < 2**64:
            return time
    except ValueError:
        pass
    raise ValueError(f"{field} is {str(owner[field])[:40]!r}, not nanoseconds since 1970")


def _attributes(owner: Json, field: str = "attributes") -> Json:
    return {str(pair.get("key", "")): _value(pair.get("value")) for pair in owner.get(field) or ()}


def _value(value: Json | None) -> Any:
    if not value:
        return None
    if "stringValue" in value:
        return value["stringValue"]
    for kind, content in value.items():
        if read := _VALUES.get(kind):
            return read(content)
    return None


def _integer(content: Any) -> int | str:
    number = int(content)
    return number if abs(number) < _LARGEST_EXACT_IN_A_BROWSER else str(number)


def _double(content: Any) -> float | str:
    number = float(content)
    return number if math.isfinite(number) else str(number)


_VALUES: dict[str, Callable[[Any], Any]] = {
    "intValue": _integer,
    "doubleValue": _double,
    "boolValue": bool,
    "bytesValue": str,
    "arrayValue": lambda content: [_value(item) for item in content.get("values") or ()],
    "kvlistValue": lambda content: _attributes(content, "values"),
}
