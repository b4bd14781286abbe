"""The sizes of call that are measured, and the text that fills them."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

Json = dict[str, Any]
Call = Callable[[], Any]

PROMPT = "Which tide floods the causeway?"
REPLY = "The spring tide. " * 12
PIECE = " tide"
# With quotes, line breaks and a letter outside ASCII, which all cost a JSON encoder extra.
PROSE = 'The "almanac" gives tides, winds and a café on the quay.\n' * 22
MAX_TOKENS = 1024
SCHEMA = {
    "type": "object",
    "required": ["p0"],
    "properties": {f"p{number}": {"type": "string", "description": "A place's name"} for number in range(4)},
}


class Usage(NamedTuple):
    input: int
    output: int


USAGE = Usage(1234, 567)


class Shape(NamedTuple):
    api: str = "chat"
    rounds: int = 0
    """Rounds of history, each an answer, a tool call, its result and a prompt."""
    tools: int = 0
    chunks: int = 0
    calls_tool: bool = False
    """Whether the chunks are a tool call's arguments rather than text."""
    is_async: bool = False

    def messages(self, exchange: Callable[[str, Json], list[Json]], user: Callable[[str], Json]) -> list[Json]:
        """`exchange` makes the first three messages of a round from a tool call's id and arguments."""
        history: list[Json] = []
        for number in range(self.rounds):
            history += [*exchange(f"call_{number}", {"p0": f"quay {number}"}), user(PROSE + PROMPT)]
        return history or [user(PROMPT)]

    def tool_headings(self) -> list[Json]:
        return [{"name": f"tool_{n}", "description": "Finds a place in the tide table"} for n in range(self.tools)]

    def pieces(self) -> list[str]:
        pieces = [PIECE] * self.chunks
        return ['{"p0": "', *pieces, '"}'] if self.calls_tool else pieces

    def output(self) -> str:
        return PIECE * self.chunks or REPLY


def encode(body: Json) -> bytes:
    return json.dumps(body).encode()


SHAPES = {
    "chat": Shape(),
    "stream": Shape(chunks=200),
    "history": Shape(rounds=25, tools=20),
    "async": Shape(is_async=True),
    "embed": Shape("embed"),
    "import": Shape(),
    "memory": Shape(chunks=20_000),
    "async-stream": Shape(chunks=200, is_async=True),
    "tool-stream": Shape(chunks=200, calls_tool=True),
    "raw": Shape("raw"),
    "raw-stream": Shape("raw", chunks=200),
    "responses": Shape("responses"),
    "responses-stream": Shape("responses", chunks=200),
    "responses-history": Shape("responses", rounds=25, tools=20),
    "invoke": Shape("invoke"),
    "invoke-stream": Shape("invoke", chunks=200),
    "invoke-history": Shape("invoke", rounds=25, tools=20),
    "other-service": Shape("other-service"),
    "tools": Shape(tools=20),
    "tools-10x": Shape(tools=200),
    "stream-10x": Shape(chunks=2000),
    "history-10x": Shape(rounds=250, tools=20),
    "tool": Shape("tool"),
    "tool-async": Shape("tool", is_async=True),
    "tool-large": Shape("tool", rounds=25),
    "agent": Shape("agent"),
    "workflow": Shape("workflow"),
}
