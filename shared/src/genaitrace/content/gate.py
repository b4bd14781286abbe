"""The one gate: decides which content an operation may record, and where.

The rest of the content policy is imported only once some content is wanted.
"""

from functools import cache
from typing import TYPE_CHECKING

from opentelemetry.context import Context

from genaitrace import names, settings
from genaitrace.content.callbacks import IN_CALLBACK
from genaitrace.guard import guard
from genaitrace.records import Attributes
from genaitrace.scope import scope_of
from genaitrace.telemetry import Severity, Telemetry

if TYPE_CHECKING:
    from genaitrace.content.capture import Content
    from genaitrace.operations.lifecycle import Operation

_NOTHING: frozenset[str] = frozenset()
_SCHEMAS = frozenset({names.TOOL_DEFINITIONS, names.TOOL_DESCRIPTION})
_STORABLE = frozenset({names.SYSTEM_INSTRUCTIONS, names.INPUT_MESSAGES, names.OUTPUT_MESSAGES, names.TOOL_DEFINITIONS})


@cache
def _holder() -> "type[Content]":
    from genaitrace.content.capture import Content

    return Content


def open_gate(operation: "Operation") -> "Content | None":
    """`None` when no content can go anywhere, so that none need be read or kept."""
    options, chosen = operation.settings, operation.scope.capture
    mode = chosen or options.capture
    if mode == "NO_CONTENT" and not options.tool_definitions and options.content_hook is None:
        return None
    if operation.context.get(IN_CALLBACK):
        return None
    kind, recording = operation.kind, operation.recording
    allowed = kind.content - _SCHEMAS if options.tool_definitions is False else kind.content
    on_span, on_events = recording and "SPAN" in mode, "EVENT" in mode
    for_span = allowed if on_span else allowed & _SCHEMAS if recording and options.tool_definitions else _NOTHING
    for_event = for_hook = _NOTHING
    if on_events and kind.inference:
        wanted = operation.telemetry.wants_event(names.EVENT_DETAILS, Severity.DEBUG, operation.context)
        for_event = allowed if wanted else _NOTHING
    # The conventions have references to stored content only for the spans that have input messages.
    if options.content_hook is not None and chosen != "NO_CONTENT" and names.INPUT_MESSAGES in allowed:
        for_hook = allowed & _STORABLE
    if not (on_span or on_events or for_span or for_hook):
        return None
    return _holder()(operation, for_span, for_event, for_hook, on_span, on_events)


def explanation(telemetry: Telemetry, context: Context, text: object) -> Attributes:
    """What an evaluation's event may carry of its explanation. Never raises."""
    options = settings.current()
    if text is not None and "EVENT" in (scope_of(context).capture or options.capture) and not context.get(IN_CALLBACK):
        with guard:
            from genaitrace.content import capture

            if value := capture.event_text(telemetry, options, text):
                return {names.EVALUATION_EXPLANATION: value}
    return {}
