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


def joined(parts: list[Part]) -> list[Part]:
    """The model's output with each run of text as one part, since where it was cut means nothing."""
    if len(parts) < 2 or len({part["type"] for part in parts}) == len(parts):
        return parts
    result: list[Part] = []
    for kind, group in groupby(parts, itemgetter("type")):
        run = list(group)
        if len(run) > 1 and kind in ("text", "reasoning"):
            run = [{"type": kind, "content": "".join(part["content"] for part in run)}]
        result += run
    return result


def conversation(turns: Iterable[tuple[str, list[Part]]]) -> list[Message]:
    """Messages for turns of the given roles. A chat keeps each chunk of a streamed answer as a turn of its own."""
    messages: list[Message] = []
    continued: set[int] = set()
    for role, found in turns:
        if role == "assistant" and messages and messages[-1]["role"] == role:
            continued.add(len(messages) - 1)
        add_turn(messages, role, found)
    for position in continued:
        messages[position]["parts"] = joined(messages[position]["parts"])
    return messages
