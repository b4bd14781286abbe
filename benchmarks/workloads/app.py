"""An application's own functions, which a contender decorates. No server is involved."""

from benchmarks.workloads.shapes import PROMPT, PROSE, REPLY, Call, Shape, Usage
from benchmarks.workloads.transports import Body, Server


def tool(question: str, notes: list[str]) -> str:
    return REPLY


async def async_tool(question: str, notes: list[str]) -> str:
    return REPLY


def agent(question: str) -> str:
    return REPLY


def workflow(question: str) -> str:
    return REPLY


def caller(shape: Shape, server: Server) -> Call:
    notes = [PROSE] * 3 * shape.rounds
    # Each function is looked up when it is called, since decorating replaces it in this module.
    calls: dict[str, Call] = {
        "tool": lambda: (async_tool if shape.is_async else tool)(PROMPT, notes),
        "agent": lambda: agent(PROMPT),
        "workflow": lambda: workflow(PROMPT),
    }
    return calls[shape.api]


def reply(shape: Shape, usage: Usage) -> Body:
    return b""
