"""Builds messages from parts, in the same way for generateContent and Interactions."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, cast

from genaitrace.content.parts import Message, Part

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
    for kind, group in groupby(parts, key=lambda part: part["type"]):
        run = list(group)
        if len(run) > 1 and kind in ("text", "reasoning"):
            run = [{"type": kind, "content": "".join(part["content"] for part in run)}]
        result += run
    return result


def conversation(turns: Iterable[tuple[str, list[Part]]]) -> list[Message]:
    """Messages for turns of the given roles, with tool results under the role `tool`.

    Consecutive turns of the model are one message: a chat keeps each chunk of a streamed answer as a turn.
    """
    messages: list[Message] = []
    for role, group in groupby(turns, key=lambda turn: turn[0]):
        contents = [parts for _, parts in group]
        if len(contents) > 1 and role in ("assistant", "tool"):
            merged = [part for parts in contents for part in parts]
            contents = [joined(merged) if role == "assistant" else merged]
        for parts in contents:
            for is_result, run in groupby(parts, key=lambda part: part["type"] == "tool_call_response"):
                messages.append({"role": "tool" if is_result else role, "parts": list(run)})
    return messages
