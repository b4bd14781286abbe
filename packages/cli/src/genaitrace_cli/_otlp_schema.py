"""The part of OTLP JSON that we read, for msgspec to decode and check. Other fields are skipped.

Protobuf's own JSON parser is no use here, since it reads OTLP's hex ids as base64.
"""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

Time = Annotated[int, Meta(ge=0, le=2**63 - 1)]


class Message(Struct, rename="camel", gc=False):
    pass


class Value(Message):
    string_value: str | None = None
    int_value: int | None = None
    double_value: float | None = None
    bool_value: bool | None = None
    bytes_value: str | None = None
    array_value: Values | None = None
    kvlist_value: Pairs | None = None


class Pair(Message):
    key: str = ""
    value: Value | None = None


class Values(Message):
    values: list[Value] | None = None


class Pairs(Message):
    values: list[Pair] | None = None


class Resource(Message):
    attributes: list[Pair] | None = None


class Scope(Message):
    name: str = ""


class Status(Message):
    code: int | str = 0
    message: str | None = None


class SpanEvent(Message):
    name: str = ""
    attributes: list[Pair] | None = None


class Span(Message):
    trace_id: str
    span_id: str
    parent_span_id: str | None = None
    flags: int = 0
    name: str = ""
    kind: int | str = 0
    start_time_unix_nano: Time = 0
    end_time_unix_nano: Time = 0
    status: Status | None = None
    attributes: list[Pair] | None = None
    events: list[SpanEvent] | None = None


class ScopeSpans(Message):
    scope: Scope | None = None
    spans: list[Span] | None = None


class ResourceSpans(Message):
    resource: Resource | None = None
    scope_spans: list[ScopeSpans] | None = None
    instrumentation_library_spans: list[ScopeSpans] | None = None  # the name before OTLP 0.15


class LogRecord(Message):
    trace_id: str | None = None
    span_id: str | None = None
    event_name: str = ""
    attributes: list[Pair] | None = None
    body: Value | None = None


class ScopeLogs(Message):
    log_records: list[LogRecord] | None = None


class ResourceLogs(Message):
    scope_logs: list[ScopeLogs] | None = None


# Unknown fields are refused at the top, or any JSON at all would pass for an export without spans.
class Export(Message, forbid_unknown_fields=True):
    resource_spans: list[ResourceSpans] | None = None
    resource_logs: list[ResourceLogs] | None = None
    resource_metrics: list[Message] | None = None
    resource_profiles: list[Message] | None = None


Document = Export | list[Export]
