"""The tool calls that a model asked for, and which of them a tool's run answers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from genaitrace.operations.arguments import agreement

_MOST_REQUESTS = 256


@dataclass(slots=True, eq=False, repr=False)
class Request:
    """One tool call that a model asked for."""

    turn: "Turn"
    id: str
    name: str
    arguments: object
    awaited: bool = True
    """Whether the name is evidence enough. It is not once the run has moved on, or the request may have been met."""


class Turn:
    """One model call in a run. `asker` is the tool inside which it was made, if any."""

    __slots__ = ("_answered", "asker", "open", "peek", "requests")

    def __init__(self, asker: object) -> None:
        self.asker = asker
        self.open = True
        self.peek: Callable[[], object] | None = None
        """Gives a stream's output so far, for a tool that starts before the stream has ended."""
        self.requests: dict[str, Request] = {}
        self._answered: set[str] = set()

    def note(self, messages: Any) -> None:
        calls = [part for message in messages or () for part in message["parts"] if part["type"] == "tool_call"]
        for call in calls[:_MOST_REQUESTS]:
            if (call_id := call.get("id")) and call_id not in self._answered:
                request = self.requests.setdefault(call_id, Request(self, call_id, "", None))
                request.name, request.arguments = call["name"], call.get("arguments")

    def pending(self) -> list[Request]:
        return list(self.requests.copy().values())

    def answer(self, call_id: str) -> bool:
        """Take a request for oneself. Of several threads only one succeeds."""
        taken = self.requests.pop(call_id, None) is not None
        if taken:
            self._answered.add(call_id)
        return taken


def claim(turns: Iterable[Turn], name: str, arguments: object) -> str | None:
    """The id of the one request that a run of this tool can be answering."""
    candidates = [request for turn in turns for request in turn.pending() if request.name == name]
    if len(candidates) != 1 or not candidates[0].awaited:
        agreeing = _agreeing(candidates, arguments)
        candidates = [request for request in agreeing or candidates if request.awaited] or agreeing
    if len(candidates) == 1:
        (request,) = candidates
        return request.id if request.turn.answer(request.id) else None
    for request in candidates:
        request.awaited = False
    return None


def _agreeing(requests: list[Request], arguments: object) -> list[Request]:
    if arguments is None:
        return []
    scores = [agreement(request.arguments, arguments) for request in requests]
    best = max((score for score in scores if score is not None), default=-1)
    return [request for request, score in zip(requests, scores, strict=True) if score == best]
