"""What each call is to do, and the server that plays its part."""

import asyncio
import random
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

from benchmarks import workloads
from benchmarks.workloads.shapes import Shape, Usage, encode
from benchmarks.workloads.transports import Body

Fate = Literal["completed", "refused", "reset", "cancelled", "closed", "dropped", "dropped unread"]
Parent = Literal["none", "span", "agent"]

NOTHING = Usage(0, 0)
FRAMES_BEFORE_TROUBLE = 2
PLAIN, STREAM = Shape(), Shape(chunks=4)
USAGES = (Usage(11, 3), Usage(257, 31), Usage(1031, 509), Usage(8191, 2053))
_TROUBLED_SHARE = 0.1
_PARENTS: tuple[Parent, ...] = ("none", "span", "agent")
_REFUSAL = encode({"message": "Refused.", "error": {"type": "invalid_request_error", "message": "Refused."}})


@dataclass(slots=True)
class Plan:
    provider: str
    is_async: bool
    streams: bool
    fate: Fate
    parent: Parent
    usage: Usage
    parent_id: int | None = None
    reported: Usage = NOTHING
    """The usage that the server has told the client so far."""
    frames: int = 0
    spans: int = 0

    @property
    def fails(self) -> bool:
        return self.fate in ("refused", "reset", "cancelled")

    def __str__(self) -> str:
        manner, kind = "async" if self.is_async else "sync", "stream" if self.streams else "call"
        return f"{self.provider} {manner} {kind}, {self.fate}"


CURRENT: ContextVar[Plan] = ContextVar("plan")


def draw(chance: random.Random, is_async: bool) -> Plan:
    streams, troubled = chance.random() < 0.5, chance.random() < _TROUBLED_SHARE
    fates: list[Fate] = ["refused"]
    if streams:
        fates += ["reset", "closed", "dropped", "dropped unread"]
    if is_async:
        fates.append("cancelled")
    fate = chance.choice(fates) if troubled else "completed"
    provider = chance.choice(workloads.PROVIDERS)
    return Plan(provider, is_async, streams, fate, chance.choice(_PARENTS), chance.choice(USAGES))


def _opening_usage(provider: str, usage: Usage) -> Usage:
    """What a stream's first frame reports."""
    return {"anthropic": Usage(usage.input, 1), "google": Usage(usage.input, 0)}.get(provider, NOTHING)


class ScriptedServer:
    """Answers as the current plan says, and writes in it what has been reported."""

    def __init__(self) -> None:
        self._bodies = {
            (provider, bool(shape.chunks), usage): workloads.load(provider).reply(shape, usage)
            for provider in workloads.PROVIDERS
            for shape in (PLAIN, STREAM)
            for usage in USAGES
        }

    def answer(self) -> tuple[int, Body]:
        plan = CURRENT.get()
        if plan.fate == "refused":
            return 400, _REFUSAL
        body = self._bodies[plan.provider, plan.streams, plan.usage]
        if isinstance(body, bytes):
            plan.reported = plan.usage
            return 200, body
        return 200, self._frames(plan, list(body))

    def _frames(self, plan: Plan, frames: list[bytes]) -> Iterator[bytes]:
        for frame in frames:
            if plan.fate == "reset" and plan.frames == FRAMES_BEFORE_TROUBLE:
                raise ConnectionResetError
            plan.frames += 1
            plan.reported = plan.usage if plan.frames == len(frames) else _opening_usage(plan.provider, plan.usage)
            yield frame

    async def wait(self) -> None:
        plan, task = CURRENT.get(), asyncio.current_task()
        if task and plan.fate == "cancelled" and plan.frames == (FRAMES_BEFORE_TROUBLE if plan.streams else 0):
            task.cancel()
        await asyncio.sleep(0)
