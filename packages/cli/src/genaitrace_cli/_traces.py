"""Arrange steps into traces. Nothing here recurses, since a file can nest spans to any depth."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from genaitrace import names

from ._dialects import interpret
from ._steps import Event, Step
from ._usage import Totals, billed_calls, total

_CONTAINERS = frozenset({"", names.INVOKE_AGENT, names.INVOKE_WORKFLOW, names.PLAN})
_by_start = attrgetter("start")


@dataclass(slots=True)
class Trace:
    steps: list[Step]  # depth first
    calls: list[Step]
    totals: Totals
    start: int
    duration: int
    marks: dict[Step, list[str]]


def assemble(steps: Iterable[Step], events: Iterable[Event] = ()) -> list[Trace]:
    """Group steps by trace, oldest first. A span given twice, as after a retried export, is kept once."""
    groups: dict[str, dict[str, Step]] = defaultdict(dict)
    for step in steps:
        groups[step.trace_id][step.span_id] = step
    _attach(events, groups)
    return sorted(map(_trace, groups.values()), key=_by_start)


def _attach(events: Iterable[Event], groups: dict[str, dict[str, Step]]) -> None:
    responses: dict[str, Step] | None = None
    for event in events:
        owner = groups.get(event.trace_id, {}).get(event.span_id)
        # An evaluation made later may name only the response that it scores.
        if owner is None and (response_id := event.attributes.get(names.RESPONSE_ID)):
            if responses is None:
                steps = (step for group in groups.values() for step in group.values())
                responses = {str(step.attributes.get(names.RESPONSE_ID)): step for step in steps}
            owner = responses.get(str(response_id))
        if owner:
            owner.events.append(event)


def _trace(by_id: dict[str, Step]) -> Trace:
    by_start = sorted(by_id.values(), key=_by_start)
    for step in by_start:
        interpret(step)
        step.parent = by_id.get(step.parent_id)
        if step.parent_id and not step.parent:
            step.detached = "missing parent, in another process" if step.remote_parent else "missing parent"
    _cut_cycles(by_start)
    steps = _depth_first(by_start)
    calls = billed_calls(steps)
    start = by_start[0].start
    duration = max(step.end for step in steps) - start
    return Trace(steps, calls, total(calls, steps), start, duration, _marks(steps, calls))


def _cut_cycles(steps: list[Step]) -> None:
    reached_from: dict[Step, Step] = {}
    for origin in steps:
        step: Step | None = origin
        while step and step not in reached_from:
            reached_from[step] = origin
            step = step.parent
        if step and step.parent and reached_from[step] is origin:
            step.parent = None
            step.detached = "parents form a cycle"


def _depth_first(by_start: list[Step]) -> list[Step]:
    children: dict[Step | None, list[Step]] = defaultdict(list)
    for step in reversed(by_start):
        siblings = children[step.parent]
        step.last_child = not siblings
        siblings.append(step)
    ordered = []
    pending = children[None]
    while pending:
        step = pending.pop()
        step.depth = step.parent.depth + 1 if step.parent else 0
        ordered.append(step)
        pending.extend(children.get(step, ()))
    return ordered


def _marks(steps: list[Step], calls: list[Step]) -> dict[Step, list[str]]:
    marks: dict[Step, list[str]] = {}
    if len(steps) > 1:
        marks[_slowest(steps)] = ["slowest"]
        if priced := [call for call in calls if call.cost]:
            marks.setdefault(max(priced, key=attrgetter("cost")), []).append("costliest")
        elif any(call.tokens for call in calls):
            marks.setdefault(max(calls, key=attrgetter("tokens")), []).append("most tokens")
    return marks


def _slowest(steps: list[Step]) -> Step:
    """The step with the most time of its own. An agent only waits for others, and an HTTP span is part of its call."""
    parents = {step.parent for step in steps}
    own_time: dict[Step, int] = {}
    busy_until: dict[Step, int] = {}
    part_of: dict[Step | None, Step] = {}
    for step in steps:
        outer = part_of.get(step.parent)
        if step.operation in _CONTAINERS and names.MCP_METHOD_NAME not in step.attributes:
            is_work = step not in parents and (bool(step.operation) or not outer)
        else:
            is_work = not step.duplicate
        if is_work:
            own_time[step] = step.duration
            part_of[step] = step
            if outer:
                since = max(step.start, busy_until.get(outer, 0))
                own_time[outer] -= max(step.end - since, 0)
                busy_until[outer] = max(step.end, since)
        elif outer:
            part_of[step] = outer
    return max(own_time, key=own_time.__getitem__, default=steps[0])
