"""Builds messages from parts, in the same way for generateContent and Interactions."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any, cast

from genaitrace.content.parts import Message, Part, add_turn

PROVIDER = "google"
"""The prefix of the part and tool types that the conventions have no shape for."""
READY = "genaitrace.part"
"""In a stream's draft, the field for a `Ready`. Mapping a part at once lets go of its inline media."""

_ROLES = {"model": "assistant", "function": "tool", "system": "system", "tool": "tool", "assistant": "assistant"}


class Ready(dict[str, Any]):
    """A part that is already mapped. No decoded JSON is of this type, so the wire cannot pass for one."""

    __slots__ = ()

    @property
    def part(self) -> Part:
        return cast(Part, dict(self))


def role_of(raw: object) -> str:
    return _ROLES.get(raw.lower(), "user") if isinstance(raw, str) else "user"


def joined(parts: Iterable[Part]) -> list[Part]:
    """The model's output with each run of text as one part, since where it was cut means nothing."""
    result: list[Part] = []
    for kind, run in groupby(parts, itemgetter("type")):
        first, *rest = run
        if rest and kind in ("text", "reasoning"):
            result.append({"type": kind, "content": "".join(part["content"] for part in (first, *rest))})
        else:
            result += first, *rest
    return result


def conversation(turns: Iterable[tuple[str, list[Part]]]) -> list[Message]:
    """Messages for turns of the given roles. A chat keeps each chunk of a streamed answer as a turn of its own."""
    messages: list[Message] = []
    continued: set[int] = set()
    for role, found in turns:
        count = len(messages)
        add_turn(messages, role, found)
        if role == "assistant" and len(messages) == count:
            continued.add(count - 1)
    for position in continued:
        messages[position]["parts"] = joined(messages[position]["parts"])
    return messages
