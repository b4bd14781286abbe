"""What an agent run learns from the calls inside it: totals, counts, and the tool calls that the model asked for."""

import os
from threading import RLock

from genaitrace import names
from genaitrace.operations.kinds import Kind
from genaitrace.operations.turns import Turn, claim
from genaitrace.records import Attributes

_MOST_TURNS = 128
_SUMMED = (names.INPUT_TOKENS, names.OUTPUT_TOKENS, names.COST)
_MARKS = (names.USAGE_INCOMPLETE, names.COST_INCOMPLETE)

# Re-entrant, because a signal handler or a finaliser may run traced code on the thread that holds it.
_lock = RLock()


def _renew_lock() -> None:
    global _lock
    _lock = RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


class Run:
    """Totals include those of nested runs. Counts are of the run's own calls."""

    __slots__ = (
        "_ancestors",
        "_answered",
        "_delegates",
        "_inference_calls",
        "_open_calls",
        "_tool_calls",
        "_totals",
        "_turns",
        "is_agent",
        "name",
    )

    def __init__(self, name: str | None, parent: "Run | None", is_agent: bool) -> None:
        self.name = name
        self.is_agent = is_agent
        self._ancestors: tuple[Run, ...] = (parent, *parent._ancestors) if parent else ()
        self._totals: Attributes = {}
        self._answered: dict[object, tuple[Attributes, bool]] = {}
        self._inference_calls = self._tool_calls = self._open_calls = 0
        self._delegates = False
        self._turns: list[Turn] = []
        if parent:
            parent._delegates = True

    def call_started(self, kind: Kind, asker: object) -> Turn | None:
        """Count a call, and return where to note the tools that it asks for."""
        with _lock:
            for run in (self, *self._ancestors):
                run._open_calls += kind.uses_tokens
            if not kind.inference:
                self._delegates |= kind.operation == names.INVOKE_AGENT
                return None
            self._inference_calls += 1
            turns = [turn for turn in self._turns[-_MOST_TURNS:] if turn.open or turn.requests]
            for turn in turns:
                if not turn.open and turn.asker is asker:
                    for request in turn.pending():
                        request.awaited = False
            turn = Turn(asker)
            self._turns = [*turns, turn]
            return turn

    def call_answered(self, call: object, usage: Attributes, unpriced: bool) -> None:
        """Note the usage of a call that is still open, for the runs that end before it does."""
        with _lock:
            for run in (self, *self._ancestors):
                run._answered[call] = usage, unpriced

    def call_ended(self, call: object, usage: Attributes, unpriced: bool) -> None:
        with _lock:
            for run in (self, *self._ancestors):
                run._open_calls -= 1
                run._answered.pop(call, None)
                _add(run._totals, usage, unpriced)

    def tool_started(self, name: str, call_id: str | None, arguments: object, caller: object = None) -> str | None:
        """Count a tool call and return its id: the one given, or else the model's if only one call can be meant.

        `caller` is the tool inside which this one runs. What a model asked for outside that tool is not meant for it.
        """
        with _lock:
            self._tool_calls += 1
        turns = [turn for turn in self._turns if turn.asker is caller]
        for turn in turns:
            if (peek := turn.peek) is not None:
                turn.note(peek())
        if not call_id:
            return claim(turns, name, arguments) if turns else None
        for turn in self._turns:
            turn.answer(call_id)
        return call_id

    def totals(self, with_cost: bool) -> Attributes:
        with _lock:
            totals = dict(self._totals)
            for usage, unpriced in list(self._answered.values()):
                _add(totals, usage, unpriced)
            if self._open_calls > len(self._answered):
                totals.update(dict.fromkeys(_MARKS if with_cost else [names.USAGE_INCOMPLETE], True))
            # The conventions want no counts of a run that only delegates.
            if self._inference_calls or self._tool_calls or not self._delegates:
                totals[names.INFERENCE_CALLS], totals[names.TOOL_CALLS] = self._inference_calls, self._tool_calls
            return totals


def _add(totals: Attributes, usage: Attributes, unpriced: bool) -> None:
    for key in _SUMMED:
        if key in usage:
            totals[key] = totals.get(key, 0) + usage[key]
    for key in _MARKS:
        if key in usage:
            totals[key] = True
    if unpriced:
        totals[names.COST_INCOMPLETE] = True
