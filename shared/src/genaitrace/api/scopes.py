"""Blocks that make no span and hand something down to the operations inside them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from opentelemetry.context import Context, get_current

from genaitrace import names, settings
from genaitrace.api import values
from genaitrace.api.blocks import Block, F
from genaitrace.api.visits import Visit
from genaitrace.content import opt_outs
from genaitrace.operations.arguments import Invocation
from genaitrace.operations.encodable import encodable
from genaitrace.scope import SUPPRESSION_KEYS, narrowed, opted_out, scope_of


@dataclass(slots=True, eq=False, repr=False)
class _Scoping(Block):
    _change: Callable[[Context], Context]

    def _begin(self, context: Context, invocation: Invocation | None) -> Visit:
        if not opted_out(inside := self._change(context)):
            return Visit(inside)
        opt_outs.entered(context)
        return _OptedOut(inside)


class _OptedOut(Visit):
    __slots__ = ()

    def end(self, error: BaseException | None = None, result: object = None) -> None:
        if error is not None and not isinstance(error, GeneratorExit):
            opt_outs.failed(error)


def suppress() -> Block:
    """Record nothing in this block. Other OpenTelemetry instrumentation, such as HTTP, falls silent too."""
    return _Scoping(lambda context: Context(context | dict.fromkeys(SUPPRESSION_KEYS, True)))


def capture(mode: settings.CaptureMode) -> Block:
    """Capture content in this block as `mode` says, whatever the settings are."""
    checked = settings.parse("capture", mode)
    return _Scoping(lambda context: narrowed(context, capture=checked))


def conversation(id: object) -> Block:
    """Give this conversation id to the model calls, agents and tools in the block. `None` means no conversation."""
    conversation_id = values.read(values.text, id, names.CONVERSATION_ID)
    return _Scoping(lambda context: narrowed(context, conversation_id=conversation_id))


def attributes(mapping: Mapping[str, object], /, *, metrics: Iterable[str] = ()) -> Block:
    """Add these attributes to every GenAI span in the block, and those named in `metrics` to its metrics too.

    They are recorded whatever the capture mode. `None` withdraws an outer block's value.
    """
    if not isinstance(mapping, Mapping) or not all(key and isinstance(key, str) for key in mapping):
        raise TypeError("attributes() takes a mapping from attribute names to values.")
    on_metrics = {metrics} if isinstance(metrics, str) else set(metrics)
    if unknown := on_metrics - mapping.keys():
        raise ValueError(f"metrics must name keys of the mapping, and {unknown.pop()!r} is not one.")
    given = encodable({values.text(key) or "": values.read(values.anything, mapping[key], key) for key in mapping})

    def add(context: Context) -> Context:
        scope = scope_of(context)
        merged = {key: value for key, value in {**scope.attributes, **given}.items() if value is not None}
        labels = {key: value for key, value in merged.items() if key in on_metrics or key in scope.metric_attributes}
        return narrowed(context, attributes=merged, metric_attributes=labels)

    return _Scoping(add)


def in_current_context(function: F, /) -> F:
    """`function`, made to run under the span and the blocks that are current now. For handing to a thread pool."""
    here = get_current()
    return _Scoping(lambda _: here)(function)
