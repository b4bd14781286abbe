"""Keeps the parts of streamed candidates, and puts them back together."""

import re
from typing import Any

from genaitrace.formats import wire
from genaitrace.formats.draft import Draft
from genaitrace.formats.wire import Json
from genaitrace_google_genai._contents import part_of
from genaitrace_google_genai._messages import READY, Ready

# One step of a JSON path: `.name`, `['name']` or `[0]`.
_STEP = re.compile(r"""\.([^.\[]+)|\[['"](.*?)['"]\]|\[(\d{1,6})\]""")
_DEEPEST = 64


class CandidateDrafts:
    """Each part is under `(candidate, number)`, and each streamed argument under `(its call's key, path)`."""

    __slots__ = ("_calls", "_draft", "_texts")

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._texts: dict[int, tuple[tuple[int, int], bool]] = {}
        """For each candidate, the key of the text that it is writing, and whether that is a thought."""
        self._calls: dict[int, tuple[int, int]] = {}
        """For each candidate, the key of the function call whose arguments are still arriving."""

    def add_text(self, index: int, text: str, thought: bool) -> None:
        writing = self._texts.get(index)
        if writing is None or writing[1] is not thought:
            if not self._draft.keeps_text:
                return
            key = self._open(index, {"text": "", "thought": thought})
            writing = self._texts[index] = key, thought
        if writing[0] in self._draft.blocks:
            self._draft.add(writing[0], text)

    def add(self, index: int, block: Json) -> None:
        text, call = block.get("text"), block.get("functionCall")
        if text and isinstance(text, str):
            self.add_text(index, text, block.get("thought") is True)
        elif isinstance(call, dict):
            self._add_call(index, call)
        elif self._draft.keeps_text and (part := part_of(block)):
            self._open(index, {READY: Ready(part)})

    def _open(self, index: int, block: Json) -> tuple[int, int]:
        key = index, len(self._draft.blocks)
        self._texts.pop(index, None)
        self._draft.open(key, block)
        return key

    def _add_call(self, index: int, call: Json) -> None:
        """Vertex AI can stream a call: its name first, then its arguments one JSON path at a time."""
        key = self._calls.pop(index, None)
        if key is None or call.get("name"):
            key = self._open(index, {"functionCall": {field: call.get(field) for field in ("id", "name", "args")}})
        if call.get("willContinue"):
            self._calls[index] = key
        for piece in wire.objects(call.get("partialArgs")):
            argument = key, wire.text(piece.get("jsonPath")) or ""
            if not isinstance(text := piece.get("stringValue"), str):
                self._draft.open(argument, {"value": piece.get("numberValue", piece.get("boolValue"))})
                continue
            if argument not in self._draft.blocks:
                self._draft.open(argument, {})
            if argument in self._draft.blocks:
                self._draft.add(argument, text)

    def candidates(self, count: int) -> list[Json]:
        outputs: list[list[Json]] = [[] for _ in range(count)]
        arguments: dict[object, Json] = {}
        for key, block in self._draft.blocks.items():
            if isinstance(key[1], str):
                _place(arguments.setdefault(key[0], {}), key[1], block.get("value", self._draft.text(key)))
        for key, block in self._draft.blocks.items():
            if isinstance(key[1], str):
                continue
            if key in arguments:
                block = {"functionCall": {**block["functionCall"], "args": arguments[key]}}
            elif block.get("text") == "":
                block = {**block, "text": self._draft.text(key)}
            outputs[key[0]].append(block)
        return [{"content": {"parts": output}} for output in outputs]


def _place(arguments: Json, path: str, value: object) -> None:
    """Set the value at a path such as `$.stops[0].city`. A path that contradicts an earlier one is passed over."""
    steps = [int(index) if index else name or quoted for name, quoted, index in _STEP.findall(path)][:_DEEPEST]
    holder: Any = arguments
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        child = value if following is None else [] if isinstance(following, int) else {}
        if isinstance(holder, dict) and isinstance(step, str):
            holder = holder.setdefault(step, child)
        elif isinstance(holder, list) and isinstance(step, int) and step <= len(holder):
            if step == len(holder):
                holder.append(child)
            holder = holder[step]
        else:
            return
