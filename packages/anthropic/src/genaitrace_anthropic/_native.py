"""The tracing that the SDK has had of its own since 1.14. Every private name of it that we rely on is here."""

from typing import Any, NamedTuple

from opentelemetry.context import Context
from opentelemetry.trace import NoOpTracer, ProxyTracer, Span, get_current_span

from genaitrace.formats import wire
from genaitrace.hooks.patching import Hooks
from genaitrace.scope import narrowed, suppressed


class Propagation(NamedTuple):
    """Stands in for the SDK's record of a traced call, from which it takes the span that `traceparent` names.

    Leaving the headers to the SDK keeps them out of Bedrock's signature and away from middleware, as they were.
    """

    span: Span
    propagation: bool = True

    def sending(self, *request: object) -> None:
        pass


def propagates(client: Any, options: Any, caller: Context) -> bool:
    """Whether the SDK, left alone, would send trace headers with a request that is made in the context `caller`."""
    tracer = getattr(client, "_tracer", None)
    if not (tracer and options.span_name and client._open_telemetry["propagation"]):
        return False
    if isinstance(tracer, ProxyTracer):  # It has no public name for the tracer that it stands for.
        tracer = tracer._tracer
    # Our provider need not be the SDK's. Without one, the SDK can only pass on a trace that is under way.
    return not isinstance(tracer, NoOpTracer) or get_current_span(caller).get_span_context().is_valid


def conversation_id(client: Any) -> str | None:
    """The id that the application gave in the client's `open_telemetry` option."""
    return wire.text(wire.obj(getattr(client, "_open_telemetry", None)).get("conversation_id"))


def in_conversation(context: Context, conversation: str | None) -> Context:
    return narrowed(context, conversation_id=conversation) if conversation else context


def silenced(hooks: Hooks, context: Context) -> bool:
    """Whether the application wants no telemetry here. The SDK does not ask."""
    return suppressed(context) and not hooks.removed


def replaced(hooks: Hooks, context: Context) -> bool:
    """Whether the SDK's span for something that we map must go. It stays if we have nowhere to send ours."""
    return hooks.telemetry.listening(context) or silenced(hooks, context)
