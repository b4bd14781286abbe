"""What a block of the application hands down to the operations inside it.

It lives in the OpenTelemetry context, so whatever carries the parent span into a task or thread carries it too.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from opentelemetry.context import _SUPPRESS_INSTRUMENTATION_KEY, Context, create_key, set_value

from genaitrace.settings import CaptureMode

if TYPE_CHECKING:
    from genaitrace.operations.lifecycle import Operation
    from genaitrace.operations.runs import Run

# OpenTelemetry has no public name for either key; its `suppress_instrumentation()` sets both.
SUPPRESSION_KEYS = (_SUPPRESS_INSTRUMENTATION_KEY, "suppress_instrumentation")
_KEY = create_key("genaitrace")


@dataclass(slots=True, eq=False, repr=False)
class Scope:
    """Contexts share it, so it is never changed. Freezing it would triple the cost of making one."""

    capture: CaptureMode | None
    attributes: Mapping[str, Any]
    metric_attributes: Mapping[str, Any]
    joined: "Operation | None"
    """An SDK's tool span that a decorated function has taken as its own. A recursive call gets another."""
    conversation_id: str | None
    run: "Run | None"
    tool: "Operation | None"


_OUTERMOST = Scope(None, {}, {}, None, None, None, None)


def scope_of(context: Context) -> Scope:
    return context.get(_KEY, _OUTERMOST)  # type: ignore[return-value]


def narrowed(context: Context, **changes: Any) -> Context:
    """A context like `context`, with these fields of its scope replaced."""
    return set_value(_KEY, replace(scope_of(context), **changes), context)


def inside(operation: "Operation", conversation_id: str | None, run: "Run | None", tool: "Operation | None") -> Context:
    """The operation's context `narrowed` to these three in a fraction of the time, since every run and tool pays it."""
    outer = operation.scope
    scope = Scope(outer.capture, outer.attributes, outer.metric_attributes, outer.joined, conversation_id, run, tool)
    return Context({**operation.context, _KEY: scope})


def opted_out(context: Context) -> bool:
    """Whether a block has ruled out content, whatever the settings are."""
    return scope_of(context).capture == "NO_CONTENT" or suppressed(context)


def suppressed(context: Context) -> bool:
    return bool(context.get(SUPPRESSION_KEYS[0]) or context.get(SUPPRESSION_KEYS[1]))
