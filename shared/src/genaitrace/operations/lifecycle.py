"""Starts an operation and ends it exactly once. No method here raises an exception of ours."""

from collections.abc import Callable, Sequence
from contextvars import Token
from time import time_ns
from types import TracebackType
from typing import TYPE_CHECKING, Any, ClassVar, Self

from opentelemetry.context import Context, attach, detach
from opentelemetry.trace import INVALID_SPAN, Link, Span, StatusCode, set_span_in_context

from genaitrace import names, settings
from genaitrace.content import opt_outs
from genaitrace.content.gate import open_gate
from genaitrace.guard import guard, report
from genaitrace.operations import abandoned
from genaitrace.operations.encodable import encodable
from genaitrace.operations.kinds import Kind
from genaitrace.operations.unwinding import unwound
from genaitrace.records import Attributes, Record
from genaitrace.scope import scope_of
from genaitrace.telemetry import Severity, Telemetry

if TYPE_CHECKING:
    from genaitrace.content.capture import Content

Steps = tuple[Callable[[Any], None], ...]


def class_name(error: BaseException) -> str:
    kind = type(error)
    return kind.__qualname__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__qualname__}"


class Operation:
    """One span in the making, with its metrics and events.

    Make one only if `telemetry.listening(context)`. `with operation:` makes it the current span for a stretch of
    work and fails it if that raises; it does not end it, since a stream outlives the request that opened it.
    Such a stretch must not contain a `yield`.
    """

    __slots__ = (
        "_token",
        "active_at",
        "attributes",
        "content",
        "context",
        "ended",
        "error",
        "interrupted",
        "kind",
        "record",
        "recording",
        "scope",
        "settings",
        "span",
        "started_at",
        "telemetry",
    )
    _token: Token[Context]
    error: BaseException | None
    interrupted: bool
    STEPS: ClassVar[Steps] = ()
    """What completes the record when the operation ends, before anything is emitted."""

    def __init__(
        self,
        telemetry: Telemetry,
        context: Context,
        kind: Kind,
        attributes: Attributes,
        record: Record | None = None,
        name: str | None = None,
        links: Sequence[Link] = (),
    ) -> None:
        """Start the span. `attributes` are those that samplers see; the operation keeps the dict and adds to it."""
        self.telemetry = telemetry
        self.context = context
        self.kind = kind
        self.attributes = attributes
        self.record = record or Record()
        self.settings = settings.current()
        self.scope = scope = scope_of(context)
        self.ended = self.recording = False
        self.span: Span = INVALID_SPAN
        self.content: Content | None = None
        self.started_at = self.active_at = time_ns()
        try:
            if kind.operation:
                attributes[names.OPERATION_NAME] = kind.operation
            if scope.conversation_id and kind.in_conversation:
                attributes.setdefault(names.CONVERSATION_ID, scope.conversation_id)
            if kind.in_agent and scope.run and scope.run.name:
                attributes.setdefault(names.AGENT_NAME, scope.run.name)
            if scope.attributes:
                attributes = {**scope.attributes, **attributes}
            self.attributes = attributes = encodable(attributes)
            if name is None:
                subject = attributes.get(kind.subject or "")
                name = f"{kind.operation} {subject}" if subject else str(kind.operation)
            elif not name.isascii():
                name = name.encode(errors="replace").decode()  # OTLP cannot encode a lone surrogate.
            self.span = telemetry.tracer.start_span(name, context, kind.span_kind, attributes, links, self.started_at)
            # The no-op tracer of OpenTelemetry 1.38 gives this span, which would hide the caller's trace.
            self.context = context if self.span is INVALID_SPAN else set_span_in_context(self.span, context)
            self.recording = self.span.is_recording()
            if (content := open_gate(self)) is not None:
                self.content, self.context = content, content.enclosure.around(self.context)
        except Exception as fault:
            report(fault)

    def __enter__(self) -> Self:
        self._token = attach(self.context)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None:
            detach(self._token)
        elif unwound(self._token, error):
            self.end(error)
        else:
            self.drop()

    def offer(self, key: str, value: object) -> None:
        """Offer one of the application's own objects, which may be anything, as the content attribute `key`."""
        if self.content is not None and value is not None and self.content.wants(key):
            with guard:
                self.content.add_object(key, value)

    def end(self, error: BaseException | None = None, *, interrupted: bool = False) -> None:
        """End now. `interrupted` means that the caller closed it early, which is not a failure."""
        self.finish(error, interrupted, time_ns())
        if abandoned.postponed:
            abandoned.end_postponed()

    def returned(self, result: object) -> None:
        """End, the application's function having returned `result`."""
        self.end()

    def drop(self) -> None:
        """End as interrupted, at the last activity. This is the only way to end that is safe in a finaliser."""
        abandoned.drop(self)

    def drop_with(self, owner: object) -> None:
        """Drop when `owner` is collected. Nothing that this operation holds may refer to `owner`."""
        if not self.ended:
            abandoned.watch(owner, self)

    def finish(self, error: BaseException | None, interrupted: bool, at: int) -> None:
        if self.ended:
            return
        self.ended = True
        self.error, self.interrupted = error, interrupted
        self.active_at = at if at > self.started_at else self.started_at
        # Each part has its own guard, so that a fault in one loses nothing of the others.
        for step in self.STEPS:
            try:
                step(self)
            except Exception as fault:
                report(fault)
        record = self.record
        try:
            if record.error_type is not None:
                record.attributes[names.ERROR_TYPE] = record.error_type
            elif error is not None:
                record.attributes[names.ERROR_TYPE] = class_name(error)
            if record.attributes:
                record.attributes = learnt = encodable(record.attributes)
                self.attributes.update(learnt)
                if self.recording:
                    self.span.set_attributes(learnt)
        except Exception as fault:
            report(fault)
        if self.content is not None:
            try:
                self.content.release(self)
            except Exception as fault:
                report(fault)
        if names.ERROR_TYPE in self.attributes:
            with guard:
                self._report_failure()
        try:
            self.span.end(self.active_at)
        except Exception as fault:
            report(fault)
        try:
            if (measure := self.kind.measure) is not None:
                measure(self, (self.active_at - self.started_at) / 1e9)
        except Exception as fault:
            report(fault)
        abandoned.watched.pop(self, None)
        # An exception's traceback leads back to this object, and to everything that the application had in hand.
        self.error = self.content = None

    def _report_failure(self) -> None:
        error, content = self.error, self.content
        if error is not None and self.scope.capture == "NO_CONTENT":
            opt_outs.failed(error)
        text = content.error_text(error, self.record.error_message) if content else None
        self.span.set_status(StatusCode.ERROR, text.description if text else None)
        if self.kind.exception_event:
            attributes = {names.EXCEPTION_TYPE: self.record.error_type if error is None else class_name(error)}
            if text:
                attributes.update(text.event_attributes)
            self.telemetry.emit(self.kind.exception_event, Severity.WARN, attributes, self.context, self.active_at)
