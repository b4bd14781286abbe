"""Holds the content that the gate lets through, and writes it out when its operation ends."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from genaitrace import names
from genaitrace.content import credentials, errors, snapshots, values
from genaitrace.content.marks import room_for
from genaitrace.content.opt_outs import Enclosure
from genaitrace.content.truncation import cut_text
from genaitrace.guard import guard, report
from genaitrace.records import Attributes
from genaitrace.settings import Settings
from genaitrace.telemetry import Severity, Telemetry

if TYPE_CHECKING:
    from genaitrace.operations.lifecycle import Operation


class ErrorText(NamedTuple):
    description: str | None
    event_attributes: Attributes


class Content:
    """One operation's content. Each value is copied and redacted once, when it is added, for all its destinations."""

    __slots__ = (
        "_context",
        "_errors_on_events",
        "_errors_on_span",
        "_exception_event",
        "_for_event",
        "_for_hook",
        "_for_span",
        "_settings",
        "_snapshots",
        "_span_limit",
        "_telemetry",
        "_wanted",
        "enclosure",
        "request",
    )

    def __init__(
        self,
        operation: "Operation",
        for_span: frozenset[str],
        for_event: frozenset[str],
        for_hook: frozenset[str],
        errors_on_span: bool,
        errors_on_events: bool,
    ) -> None:
        self._for_span, self._for_event, self._for_hook = for_span, for_event, for_hook
        self._wanted = for_span | for_event | for_hook if for_event or for_hook else for_span
        self._errors_on_span, self._errors_on_events = errors_on_span, errors_on_events
        self._telemetry, self._context = operation.telemetry, operation.context
        self._exception_event = operation.kind.exception_event
        self._settings = settings = operation.settings
        self._span_limit = _lower(settings, values.span_limit(operation.span, settings.span_attribute_limit))
        self._snapshots: dict[str, bytes] = {}
        self.enclosure = Enclosure()
        self.request: object = None
        """The HTTP request, with `url` and `headers`. A failure that raises nothing may quote its credentials."""

    @property
    def room(self) -> int:
        """How many characters of a stream's output are worth keeping."""
        return room_for(self._limit(names.OUTPUT_MESSAGES))

    def wants(self, key: str) -> bool:
        return key in self._wanted

    def read(self, readers: Mapping[str, Callable[[Any], object]], source: Any) -> None:
        """Take a copy of what each of a mapper's functions makes of `source`, unless that is empty. Never raises.

        A function is called only if its key is wanted.
        """
        for key, produce in readers.items():
            try:
                if key in self._wanted and (value := produce(source)):
                    self._keep(key, snapshots.of_mapped(key, value, self._limit(key), self._settings.redact))
            except Exception as fault:
                report(fault)

    def add_object(self, key: str, value: object) -> None:
        """Take a copy of one of the application's objects, in the shape that `key` requires."""
        self._keep(key, snapshots.of_object(key, value, self._limit(key), self._settings.redact))

    def _keep(self, key: str, snapshot: bytes | None) -> None:
        if snapshot is None:
            self._snapshots.pop(key, None)
        else:
            self._snapshots[key] = snapshot

    def _limit(self, key: str) -> int:
        """The most that any destination takes."""
        if key in self._for_hook:
            return max(self._settings.max_content_length, snapshots.STORED_LIMIT)
        if key in self._for_event:
            return max(_event_limit(self._telemetry, self._settings), self._span_limit if key in self._for_span else 0)
        return self._span_limit

    def release(self, operation: "Operation") -> None:
        """Give the content to the hook, and then write it to the span and the details event."""
        references: Attributes = {}
        if self._for_hook:
            with guard:
                references = self._run_hook(operation)
        structured, attributes = self._settings.span_content == "structured", references.copy()
        for key, data in self._snapshots.items():
            if (
                key in self._for_span
                and (value := values.for_span(key, data, self._span_limit, structured)) is not None
            ):
                attributes[key] = value
        if attributes:
            operation.span.set_attributes(attributes)
        if self._for_event:
            limit, attributes = _event_limit(self._telemetry, self._settings), operation.attributes | references
            for key, data in self._snapshots.items():
                if key in self._for_event and (value := values.for_event(key, data, limit)) is not None:
                    attributes[key] = value
            self._telemetry.emit(names.EVENT_DETAILS, Severity.DEBUG, attributes, self._context, operation.active_at)

    def _run_hook(self, operation: "Operation") -> Attributes:
        content = {key: self._snapshots[key] for key in self._snapshots if key in self._for_hook}
        if not content or self._settings.content_hook is None:
            return {}
        outcome = self._settings.content_hook(content, operation.span)
        for key in self._for_hook:
            self._keep(key, outcome.content.get(key))
        return {key + names.REF_SUFFIX: uri for key, uri in outcome.references.items() if key in self._for_hook}

    def error_text(self, error: BaseException | None, message: str | None) -> ErrorText:
        """What may be said of a failure, and where. Never raises."""
        with guard:
            return self._error_text(error, message)
        return ErrorText(None, {})

    def _error_text(self, error: BaseException | None, message: str | None) -> ErrorText:
        telemetry, settings, event = self._telemetry, self._settings, self._exception_event
        on_event = self._errors_on_events and event and telemetry.wants_event(event, Severity.WARN, self._context)
        if not ((on_event or self._errors_on_span) and self.enclosure.may_quote(error)):
            return ErrorText(None, {})
        limit, attributes = settings.max_content_length, {}
        sent = credentials.sent_with(error, self.request)
        text = _text(errors.message_of(error, message, sent, limit), limit, settings)
        if on_event:
            event_limit = _event_limit(telemetry, settings)
            if text:
                attributes[names.EXCEPTION_MESSAGE] = cut_text(text, event_limit)
            if error is not None and (stack := _text(errors.stack_trace_of(error, sent, limit), event_limit, settings)):
                attributes[names.EXCEPTION_STACKTRACE] = stack
        return ErrorText(cut_text(text, self._span_limit) if text and self._errors_on_span else None, attributes)


def event_text(telemetry: Telemetry, settings: Settings, text: object) -> str:
    """Free text for an event that belongs to no operation."""
    return _text(text, _event_limit(telemetry, settings), settings)


def _text(text: object, limit: int, settings: Settings) -> str:
    data = snapshots.of_object("", text, limit, settings.redact)
    return orjson.loads(data) if data else ""


def _event_limit(telemetry: Telemetry, settings: Settings) -> int:
    return _lower(settings, values.event_limit(telemetry.logger, settings.event_attribute_limit))


def _lower(settings: Settings, opentelemetry_limit: int | None) -> int:
    ours = settings.max_content_length
    return ours if opentelemetry_limit is None or ours < opentelemetry_limit else opentelemetry_limit
