"""Keeps the steps of a streamed interaction, and puts them back together."""

from genaitrace.formats import wire
from genaitrace.formats.draft import Draft
from genaitrace.formats.wire import Json
from genaitrace_google_genai._messages import READY, Ready
from genaitrace_google_genai._steps import MEDIA, media

_TOOL_FIELDS = frozenset(
    {"type", "id", "call_id", "name", "arguments", "server_name", "search_type", "retrieval_type", "result", "is_error"}
)


class StepDrafts:
    """A tool's step is under `("tool", its index)`, since deltas add to it. Any other block is under a number."""

    __slots__ = ("_draft", "_input_index", "_writing")

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._writing: tuple[int, str] | None = None
        """The key and type of the text being written."""
        self._input_index: int | None = None
        """The step, if any, in which the stream is replaying input."""

    def add(self, index: int, piece: Json) -> None:
        """Take the start of a step, or a delta."""
        kind = wire.text(piece.get("type")) or ""
        if kind in ("user_input", "system_input"):
            self._input_index = index
        if index == self._input_index:
            return
        if kind == "arguments_delta":
            if ("tool", index) in self._draft.blocks:
                self._draft.add(("tool", index), arguments_of(piece))
        elif kind == "function_call" or (self._draft.keeps_text and kind.endswith(("_call", "_result"))):
            known = {field: value for field, value in piece.items() if field in _TOOL_FIELDS and value is not None}
            self._draft.open(("tool", index), {**self._draft.blocks.get(("tool", index), {}), **known})
            self._writing = None
        elif self._draft.keeps_text:
            for block in contents_of(piece):
                self._add_content(block, "thought" if kind.startswith("thought") else "text")

    def _add_content(self, block: Json, text_kind: str) -> None:
        draft, kind = self._draft, wire.text(block.get("type")) or ""
        if kind != "text":
            draft.open(len(draft.blocks), {READY: Ready(media(block, kind))} if kind in MEDIA else {"type": kind})
            self._writing = None
        elif text := wire.text(block.get("text")):
            if self._writing is None or self._writing[1] != text_kind:
                self._writing = len(draft.blocks), text_kind
                draft.open(self._writing[0], {"type": text_kind})
            if self._writing[0] in draft.blocks:
                draft.add(self._writing[0], text)

    def steps(self) -> list[Json]:
        steps = []
        for key, block in self._draft.blocks.items():
            if text := self._draft.text(key):
                block = {**block, {"text": "text", "thought": "summary"}.get(block["type"], "arguments"): text}
            steps.append(block)
        return steps


def arguments_of(delta: Json) -> str:
    """The piece of JSON text in an `arguments_delta`, whose field was renamed in version 2 of the SDK."""
    return wire.text(delta.get("arguments")) or wire.text(delta.get("partial_arguments")) or ""


def contents_of(piece: Json) -> list[Json]:
    """The content blocks in the start of a step or in a delta. Signatures and annotations are not content."""
    kind = wire.text(piece.get("type")) or ""
    if kind in ("model_output", "thought", "thought_summary"):
        content = piece.get("content") or piece.get("summary")
        return [content] if isinstance(content, dict) else wire.objects(content)
    is_empty = kind in MEDIA and not (piece.get("data") or piece.get("uri"))
    return [] if not kind or is_empty or "signature" in kind or "annotation" in kind else [piece]
