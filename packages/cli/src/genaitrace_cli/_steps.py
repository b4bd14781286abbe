"""Spans and events as plain records, whether they came from memory or from a file."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

# Set by `genaitrace run` on a span that was still open when its process ended.
UNFINISHED = "genaitrace.unfinished"


@dataclass(slots=True)
class Event:
    """A span event, or a log record that points at a span."""

    name: str
    attributes: dict[str, Any]
    body: Any = None
    trace_id: str = ""
    span_id: str = ""


@dataclass(slots=True, eq=False)
class Step:
    """One span. Times are nanoseconds since the epoch, and ids are lower-case hex."""

    trace_id: str
    span_id: str
    parent_id: str
    remote_parent: bool
    name: str
    kind: str
    start: int
    duration: int
    failed: bool
    status_message: str
    service: str
    scope: str
    attributes: dict[str, Any]
    events: list[Event]

    # What the attributes say, in whichever spelling.
    operation: str = ""
    model: str = ""
    is_model_call: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    note: str = ""  # finish reasons, or the start of a tool call's id
    error: str = ""
    usage_incomplete: bool = False
    cost_incomplete: bool = False

    # Its place in the trace.
    parent: Step | None = field(default=None, repr=False)
    depth: int = 0
    last_child: bool = True
    detached: str = ""
    duplicate: bool = False

    @property
    def end(self) -> int:
        return self.start + self.duration

    @property
    def has_usage(self) -> bool:
        return self.input_tokens is not None or self.output_tokens is not None

    @property
    def tokens(self) -> int:
        return (self.input_tokens or 0) + (self.output_tokens or 0)
