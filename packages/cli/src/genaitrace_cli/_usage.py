"""Decide which spans of a trace stand for billed calls, so that no token is counted twice."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from genaitrace import names

from ._duplicates import mark_duplicates
from ._steps import Step


@dataclass(frozen=True, slots=True)
class Totals:
    """Tokens and cost in US dollars. `cost` is None when no call has one; an incomplete total is a lower bound."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    usage_incomplete: bool = False
    cost_incomplete: bool = False

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def add_up(parts: Iterable[Totals]) -> Totals:
    calls = input_tokens = output_tokens = 0
    cost = None
    usage_incomplete = cost_incomplete = False
    for part in parts:
        calls += part.calls
        input_tokens += part.input_tokens
        output_tokens += part.output_tokens
        usage_incomplete |= part.usage_incomplete
        cost_incomplete |= part.cost_incomplete
        if part.cost is not None:
            cost = (cost or 0.0) + part.cost
    return Totals(calls, input_tokens, output_tokens, cost, usage_incomplete, cost_incomplete)


def total(calls: list[Step], steps: Iterable[Step] = ()) -> Totals:
    """Add up billed calls. `steps` may know of further calls that the total misses."""
    usage_incomplete = cost_incomplete = False
    for step in steps:
        usage_incomplete |= step.usage_incomplete
        cost_incomplete |= step.cost_incomplete
    input_tokens = output_tokens = 0
    cost = None
    for call in calls:
        input_tokens += call.input_tokens or 0
        output_tokens += call.output_tokens or 0
        usage_incomplete |= call.usage_incomplete
        if call.cost is not None:
            cost = (cost or 0.0) + call.cost
        if call.cost_incomplete or (call.cost is None and (call.has_usage or not call.failed)):
            cost_incomplete = True
    return Totals(len(calls), input_tokens, output_tokens, cost, usage_incomplete, cost_incomplete)


def by_model(calls: Iterable[Step]) -> dict[str, Totals]:
    groups = defaultdict(list)
    for call in calls:
        groups[call.model or "unknown model"].append(call)
    return {model: total(group) for model, group in groups.items()}


def billed_calls(steps: list[Step]) -> list[Step]:
    """Pick one span for each call, from a trace's steps in depth-first order."""
    mark_duplicates(steps)
    calls = []
    below: dict[Step | None, int] = {}
    # A span that lost its parent may belong under any agent, whose total would then repeat it.
    whole = not any(step.detached and step.parent_id != steps[0].parent_id for step in steps)
    for step in reversed(steps):
        tokens = below.get(step)
        if _is_billed(step, tokens, whole):
            calls.append(step)
            step.usage_incomplete |= not (step.has_usage or step.failed)
            if step.has_usage:
                tokens = (tokens or 0) + step.tokens
        elif whole and not step.duplicate and tokens is not None and step.tokens > tokens:
            step.usage_incomplete = True
        if tokens is not None:
            below[step.parent] = below.get(step.parent, 0) + tokens
    calls.reverse()
    return calls


def _is_billed(step: Step, tokens_below: int | None, whole: bool) -> bool:
    # Fetching a stored response repeats its usage and bills nothing.
    if step.duplicate or step.operation == names.FETCH_RESPONSE:
        return False
    if step.is_model_call:
        return True
    if not step.has_usage:
        return False
    if step.operation == names.INVOKE_AGENT and step.kind == "CLIENT":
        # A remote agent's tokens are its own, unless the trace also holds the calls that add up to them.
        return step.tokens != tokens_below
    return tokens_below is None and whole
