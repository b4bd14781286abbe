"""What a block of the application hands down to the operations inside it.

It lives in the OpenTelemetry context, so whatever carries the parent span into a task or thread carries it too.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from opentelemetry.context import _SUPPRESS_INSTRUMENTATION_KEY, Context, create_key, set_value

from genaitrace.settings import CaptureMode

if TYPE_CHECKING:
    from genaitrace.operations.lifecycle import Operation
    from genaitrace.operations.runs import Run

# OpenTelemetry has no public name for either key; its `suppress_instrumentation()` sets both.
SUPPRESSION_KEYS = (_SUPPRESS_INSTRUMENTATION_KEY, "suppress_instrumentation")
_KEY = create_key("genaitrace")


class Scope(NamedTuple):
    capture: CaptureMode | None = None
    conversation_id: str | None = None
    attributes: Mapping[str, Any] = {}
    metric_attributes: Mapping[str, Any] = {}
    run: "Run | None" = None
    joined: "Operation | None" = None
    """An SDK's tool span that a decorated function has taken as its own. A recursive call gets another."""
    tool: "Operation | None" = None


_OUTERMOST = Scope()


def scope_of(context: Context) -> Scope:
    return context.get(_KEY, _OUTERMOST)  # type: ignore[return-value]


def narrowed(context: Context, **changes: Any) -> Context:
    """A context like `context`, with these fields of its scope replaced."""
    return set_value(_KEY, scope_of(context)._replace(**changes), context)


def inside_tool(context: Context, scope: Scope, tool: "Operation") -> Context:
    """`narrowed(context, tool=tool)` in a third of the time, since every call of a tool pays it."""
    return Context({**context, _KEY: Scope._make((*scope[:-1], tool))})


def opted_out(context: Context) -> bool:
    """Whether a block has ruled out content, whatever the settings are."""
    return scope_of(context).capture == "NO_CONTENT" or suppressed(context)


def suppressed(context: Context) -> bool:
    return bool(context.get(SUPPRESSION_KEYS[0]) or context.get(SUPPRESSION_KEYS[1]))
