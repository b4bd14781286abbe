"""Find the spans that record a model call which another span records too."""

from collections import defaultdict, deque
from operator import attrgetter

from genaitrace import names

from ._steps import Step


def mark_duplicates(steps: list[Step]) -> None:
    """Two instrumentations of one call give nested spans, or neighbours. `steps` are a trace's, depth first."""
    # The model call that a step is part of. A tool or an agent in between starts new work.
    within: dict[Step | None, Step] = {}
    nested: dict[Step, list[Step]] = {}
    calls = []
    for step in steps:
        outer = within.get(step.parent)
        if step.is_model_call:
            calls.append(step)
            within[step] = step
            if outer and (outer.operation == names.EMBEDDINGS) == (step.operation == names.EMBEDDINGS):
                nested.setdefault(outer, []).append(step)
        elif outer and not step.operation:
            within[step] = outer
    if nested:
        _merge_nested(calls, nested)
    if len({call.scope for call in calls}) > 1:
        _merge_by_response_id(calls)
        _merge_by_usage(calls)


def _merge_nested(calls: list[Step], nested: dict[Step, list[Step]]) -> None:
    kept: dict[Step, list[Step]] = {}
    for outer in reversed(calls):
        if outer in nested:
            inner = [call for child in nested[outer] for call in kept.pop(child, (child,))]
            if outer.tokens > sum(call.tokens for call in inner):
                _merge(outer, inner)
            elif len(inner) == 1:
                _merge(inner[0], [outer])
                kept[outer] = inner
            else:
                outer.duplicate = True
                kept[outer] = inner


def _merge_by_response_id(calls: list[Step]) -> None:
    responses: dict[str, Step] = {}
    for call in sorted(calls, key=lambda call: not call.has_usage):
        if not call.duplicate and (response_id := call.attributes.get(names.RESPONSE_ID)):
            first = responses.setdefault(str(response_id), call)
            if first.scope != call.scope and first.start < call.end and call.start < first.end:
                _merge(first, [call])


def _merge_by_usage(calls: list[Step]) -> None:
    """OpenInference has no response id, so pair two libraries' siblings that overlap and agree on model and tokens."""
    unpaired: dict[object, deque[Step]] = defaultdict(deque)
    for call in sorted(calls, key=attrgetter("start")):
        if call.duplicate or not call.has_usage:
            continue
        alike = unpaired[call.parent_id, call.model, call.input_tokens, call.output_tokens]
        while alike and alike[0].end <= call.start:
            alike.popleft()
        if alike and alike[0].scope != call.scope and not (_has_id(alike[0]) and _has_id(call)):
            _merge(alike.popleft(), [call])
        else:
            alike.append(call)


def _has_id(call: Step) -> bool:
    return names.RESPONSE_ID in call.attributes


def _merge(kept: Step, duplicates: list[Step]) -> None:
    for step in duplicates:
        step.duplicate = True
    kept.model = kept.model or duplicates[0].model
    if kept.cost is None and len(duplicates) == 1:
        kept.cost = duplicates[0].cost
