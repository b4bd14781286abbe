"""What an agent run learns from the calls inside it: totals, counts, and the tool calls that the model asked for."""

from collections import deque
from threading import RLock
from typing import Any

from genaitrace import names
from genaitrace.operations.kinds import Kind
from genaitrace.records import Attributes, Reply

_MOST_NOTED_CALLS = 128


class Run:
    """Totals include those of nested runs. Counts are of the run's own calls."""

    def __init__(self, name: str | None, parent: "Run | None") -> None:
        self.name = name
        self._parent = parent
        # Re-entrant, because the collector may end a dropped stream on the thread that holds it.
        self._lock: RLock = parent._lock if parent else RLock()
        self._totals: Attributes = {names.INFERENCE_CALLS: 0, names.TOOL_CALLS: 0}
        self._open_calls = 0
        self._requested: deque[dict[str, Any]] = deque(maxlen=_MOST_NOTED_CALLS)

    def _lineage(self) -> "list[Run]":
        return [self, *self._parent._lineage()] if self._parent else [self]

    def call_started(self, kind: Kind) -> None:
        with self._lock:
            self._totals[names.INFERENCE_CALLS] += kind.inference
            for run in self._lineage():
                run._open_calls += kind.uses_tokens

    def call_ended(self, reply: Reply) -> None:
        with self._lock:
            for run in self._lineage():
                run._open_calls -= 1
                for key in (names.INPUT_TOKENS, names.OUTPUT_TOKENS):
                    if key in reply.attributes:
                        run._totals[key] = run._totals.get(key, 0) + reply.attributes[key]
                if names.USAGE_INCOMPLETE in reply.attributes:
                    run._totals[names.USAGE_INCOMPLETE] = True

    def note_tool_calls(self, messages: Any) -> None:
        with self._lock:
            parts = (part for message in messages or () for part in message["parts"])
            self._requested.extend(part for part in parts if part["type"] == "tool_call" and part.get("id"))

    def tool_started(self, name: str, call_id: str | None, arguments: object) -> str | None:
        """Count a tool call and return its id: the one given, or else the model's if only one call can be meant."""
        with self._lock:
            self._totals[names.TOOL_CALLS] += 1
            field, value = ("id", call_id) if call_id else ("name", name)
            matches = [call for call in self._requested if call[field] == value]
            if len(matches) > 1:
                matches = [call for call in matches if call.get("arguments") == arguments]
            if len(matches) != 1:
                return call_id
            self._requested.remove(matches[0])
            return str(matches[0]["id"])

    def totals(self) -> Attributes:
        with self._lock:
            return {**self._totals, names.USAGE_INCOMPLETE: True} if self._open_calls else dict(self._totals)
