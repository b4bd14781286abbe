"""Token counts, which generateContent and Interactions report alike under different names."""

from collections.abc import Mapping
from typing import NamedTuple

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.wire import Json
from genaitrace.records import Reply


class Spelling(NamedTuple):
    counts: Mapping[str, str]
    """From a wire field to what it counts."""
    splits: Mapping[str, str]
    """The same for the lists that split a count by modality."""
    tokens: str
    """The count in an item of such a list."""


GENERATE_CONTENT = Spelling(
    {
        "promptTokenCount": "prompt",
        "toolUsePromptTokenCount": "tool_use",
        "cachedContentTokenCount": "cached",
        "candidatesTokenCount": "answer",
        "thoughtsTokenCount": "thoughts",
        "totalTokenCount": "all",
    },
    {
        "promptTokensDetails": "prompt",
        "promptTokenDetails": "prompt",  # As the Gemini API spells it for embeddings.
        "toolUsePromptTokensDetails": "tool_use",
        "cacheTokensDetails": "cached",
        "candidatesTokensDetails": "answer",
    },
    "tokenCount",
)
INTERACTIONS = Spelling(
    {
        "total_input_tokens": "prompt",
        "total_tool_use_tokens": "tool_use",
        "total_cached_tokens": "cached",
        "total_output_tokens": "answer",
        "total_thought_tokens": "thoughts",
    },
    {
        "input_tokens_by_modality": "prompt",
        "tool_use_tokens_by_modality": "tool_use",
        "cached_tokens_by_modality": "cached",
        "output_tokens_by_modality": "answer",
    },
    "tokens",
)

# For each split: its attributes by modality, and the name of the billed unit for a modality.
_INPUT = names.MODAL_INPUT_TOKENS, "input_{}_tokens"
_DESTINATIONS = {
    "prompt": _INPUT,
    "tool_use": _INPUT,
    "cached": (names.MODAL_CACHE_READ_TOKENS, "cache_{}_read_tokens"),
    "answer": (names.MODAL_OUTPUT_TOKENS, "output_{}_tokens"),
}


def bill(reply: Reply, unit: str, count: int) -> None:
    reply.billed_units = {**(reply.billed_units or {}), unit: count}


def bill_searches(reply: Reply, queries: int) -> None:
    """Models before Gemini 3 are billed for each grounded prompt, and later ones for each query."""
    per_prompt = (reply.model or "").rpartition("/")[2].startswith(("gemini-1", "gemini-2"))
    bill(reply, "web_searches", 1 if per_prompt else queries)


class Usage:
    """Reports are running totals, and a field that one leaves out keeps its earlier value."""

    __slots__ = ("_spelling", "_splits", "counts")

    def __init__(self, spelling: Spelling) -> None:
        self.counts: dict[str, int] = {}
        self._spelling = spelling
        self._splits: dict[str, list[Json]] = {}

    def read(self, report: Json, reply: Reply) -> None:
        counts, (count_fields, split_fields, _) = self.counts, self._spelling
        split_changed = False
        for field, value in report.items():
            if field in count_fields:
                name = count_fields[field]
                if value != counts.get(name) and (count := wire.count(value)) is not None:
                    counts[name] = count
            elif field in split_fields and value and value != self._splits.get(split_fields[field]):
                self._splits[split_fields[field]], split_changed = wire.objects(value), True
        prompt, answer = counts.get("prompt"), counts.get("answer")
        reply.input_tokens = (prompt or 0) + counts["tool_use"] if "tool_use" in counts else prompt
        reply.output_tokens = (answer or 0) + counts["thoughts"] if "thoughts" in counts else answer
        reply.cache_read_tokens = counts.get("cached")
        reply.reasoning_tokens = counts.get("thoughts")
        if split_changed:
            self._read_splits(reply)

    def _read_splits(self, reply: Reply) -> None:
        attributes: dict[str, int] = {}
        video: dict[str, int] = {}  # It has a price of its own but no attribute.
        for split, items in self._splits.items():
            by_modality, unit = _DESTINATIONS[split]
            for item in items:
                modality = (wire.text(item.get("modality")) or "").lower()
                if not (count := wire.count(item.get(self._spelling.tokens))):
                    continue
                if name := by_modality.get(modality):
                    attributes[name] = attributes.get(name, 0) + count
                elif modality == "video":
                    name = unit.format(modality)
                    video[name] = video.get(name, 0) + count
        reply.attributes.update(attributes)
        for name, count in video.items():
            bill(reply, name, count)
