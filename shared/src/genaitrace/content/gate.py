"""The one gate: decides which content an operation records, and where it goes."""

from typing import TYPE_CHECKING, NamedTuple

import orjson
from opentelemetry.context import Context

from genaitrace import names, settings
from genaitrace.records import Attributes
from genaitrace.scope import scope_of
from genaitrace.telemetry import Severity, Telemetry

if TYPE_CHECKING:
    from genaitrace.operations.lifecycle import Operation

_SCHEMAS = frozenset({names.TOOL_DEFINITIONS, names.TOOL_DESCRIPTION})


class ErrorText(NamedTuple):
    description: str | None
    event_attributes: Attributes


def open_gate(operation: "Operation") -> "Content | None":
    """`None` when no content can go anywhere, so that none need be read or kept."""
    mode = operation.scope.capture or operation.settings.capture
    if mode == "NO_CONTENT" and not operation.settings.tool_definitions:
        return None
    on_span = operation.recording and "SPAN" in mode
    if not (on_span or "EVENT" in mode or (operation.recording and operation.settings.tool_definitions)):
        return None
    return Content(operation, on_span, "EVENT" in mode)


def explanation(telemetry: Telemetry, context: Context, text: object) -> Attributes:
    """What an evaluation's event may carry of its explanation. Never raises."""
    mode = scope_of(context).capture or settings.current().capture
    return {names.EVALUATION_EXPLANATION: text} if text and "EVENT" in mode else {}


class Content:
    def __init__(self, operation: "Operation", on_span: bool, on_events: bool) -> None:
        settings, allowed = operation.settings, operation.kind.content
        if settings.tool_definitions is False:
            allowed -= _SCHEMAS
        self._on_span, self._on_events = on_span, on_events
        self._details = on_events and operation.kind.inference
        self._span_keys = allowed if on_span else allowed & _SCHEMAS if settings.tool_definitions else frozenset()
        self._event_keys = allowed if self._details else frozenset()
        self._structured = settings.span_content == "structured"
        self._for_span: Attributes = {}
        self._for_event: Attributes = {}
        self.room = settings.max_content_length
        """How many characters of a stream's output are worth keeping."""

    def wants(self, key: str) -> bool:
        return key in self._span_keys or key in self._event_keys

    def add(self, key: str, value: object) -> None:
        """Take a copy of what a mapper made. Nothing is recorded for an empty value."""
        if value:
            self.add_object(key, value)

    def add_object(self, key: str, value: object) -> None:
        text = orjson.dumps(value, default=lambda other: f"<{type(other).__name__}>").decode()
        if key in self._span_keys:
            plain = self._structured or isinstance(value, str)
            self._for_span[key] = orjson.loads(text) if plain else text
        if key in self._event_keys:
            self._for_event[key] = orjson.loads(text)

    def release(self, operation: "Operation") -> None:
        """Write the content to the span and the details event."""
        operation.span.set_attributes(self._for_span)
        if self._details:
            attributes = operation.attributes | self._for_event
            operation.telemetry.emit(
                names.EVENT_DETAILS, Severity.DEBUG, attributes, operation.context, operation.active_at
            )

    def error_text(self, error: BaseException | None, message: str | None) -> ErrorText:
        """What may be said of a failure, and where. Never raises."""
        text = message if error is None else str(error)
        return ErrorText(
            text if self._on_span else None, {names.EXCEPTION_MESSAGE: text} if text and self._on_events else {}
        )
