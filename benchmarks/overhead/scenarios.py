"""What is measured. A scenario is named `provider/shape/mode`, and its shape is one of `workloads.shapes.SHAPES`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from benchmarks.workloads import PROVIDERS


class Mode(NamedTuple):
    content: bool = False
    """Whether the contender is asked to capture content."""
    emits: bool = True
    """Whether a call is to give a span."""
    settings: Mapping[str, object] = {}
    """Keywords for `genaitrace.configure`."""


MODES = {
    "off": Mode(),
    "on": Mode(content=True),
    "unsampled": Mode(content=True, emits=False),
    "nosdk": Mode(emits=False),
    "suppressed": Mode(emits=False),
    "chunk-timing": Mode(settings={"chunk_timing": True}),
    "event": Mode(content=True, settings={"capture": "EVENT_ONLY"}),
    "span-and-event": Mode(content=True, settings={"capture": "SPAN_AND_EVENT"}),
    "redact": Mode(content=True, settings={"redact": lambda text: text.replace("causeway", "[place]")}),
    "truncate": Mode(content=True, settings={"max_content_length": 16 * 1024}),
    "cost": Mode(settings={"cost": True}),
    "in-agent": Mode(),
}


class Group(NamedTuple):
    """Scenarios that one worker process measures together."""

    provider: str
    mode: str
    shapes: tuple[str, ...]
    headline: bool
    """Whether they count in the geometric means."""
    with_peers: bool

    def scenario(self, shape: str) -> str:
        return f"{self.provider}/{shape}/{self.mode}"


def _groups(
    providers: str, modes: str, shapes: str, *, headline: bool = False, with_peers: bool = False
) -> Iterator[Group]:
    for provider in providers.split():
        for mode in modes.split():
            yield Group(provider, mode, tuple(shapes.split()), headline, headline or with_peers)


_ALL, _OTHERS = " ".join(PROVIDERS), "anthropic bedrock google"
_OPENAI = "responses responses-stream responses-history tool-stream async-stream raw raw-stream"
_ANTHROPIC = "tool-stream async async-stream raw raw-stream"
_BEDROCK = "invoke invoke-stream invoke-history tool-stream async async-stream"
_GOOGLE = "async async-stream"
_SCALING = "tools tools-10x stream-10x history-10x"

GROUPS = (
    *_groups("openai", "off", "chat stream history import memory async embed", headline=True),
    *_groups(_OTHERS, "off", "chat stream history import memory", headline=True),
    *_groups(_ALL, "on", "chat stream history", headline=True),
    *_groups("openai", "unsampled", "chat history", headline=True),
    *_groups("openai", "nosdk", "chat", headline=True),
    *_groups("openai", "off", _OPENAI, with_peers=True),
    *_groups("anthropic", "off", _ANTHROPIC, with_peers=True),
    *_groups("bedrock", "off", f"{_BEDROCK} other-service", with_peers=True),
    *_groups("google", "off", _GOOGLE, with_peers=True),
    *_groups("openai", "on", f"{_OPENAI} {_SCALING}"),
    *_groups("anthropic", "on", f"{_ANTHROPIC} {_SCALING}"),
    *_groups("bedrock", "on", f"{_BEDROCK} {_SCALING}"),
    *_groups("google", "on", f"{_GOOGLE} {_SCALING}"),
    *_groups(_OTHERS, "unsampled", "chat history"),
    *_groups(_OTHERS, "nosdk", "chat"),
    *_groups("openai", "suppressed", "chat", with_peers=True),
    *_groups(_OTHERS, "suppressed", "chat"),
    *_groups(_ALL, "chunk-timing", "stream"),
    *_groups("openai", "event span-and-event redact", "chat stream history"),
    *_groups("openai", "truncate", "chat history"),
    *_groups("openai", "cost", "chat stream"),
    *_groups("openai", "in-agent", "chat stream tool-stream history"),
    *_groups("app", "off on", "tool tool-async tool-large agent workflow"),
    *_groups("mcp", "off on", "tool tool-large"),
)

UNITS = {"import": "ms", "memory": "KiB"}
"""The shapes whose figure is not microseconds a call."""
