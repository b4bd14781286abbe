"""Puts the deltas of a Chat Completions stream back together."""

from typing import Any

from genaitrace.content import parts
from genaitrace.formats import wire
from genaitrace.formats.draft import Draft, Reduced
from genaitrace.formats.openai_chat_content import block_parts, called, flattened, reasoning_text, thinking_text
from genaitrace.formats.wire import Json

_OUTPUT = ("content", "refusal", "reasoning_content", "reasoning", "images", "executed_tools")
BESIDES_TEXT = (*_OUTPUT[1:], "tool_calls", "function_call", "audio", "reasoning_details", "annotations")
_NESTED_OUTPUT = frozenset({"tool_calls", "function_call", "audio", "reasoning_details"})
_RARE = frozenset({"refusal", "images", "annotations", "audio", "executed_tools"})


def tool_calls_of(delta: Json) -> list[Json]:
    calls = wire.objects(delta.get("tool_calls"))
    if legacy := wire.obj(delta.get("function_call")):
        calls.append({"function": legacy})
    return calls


def has_output(delta: Json) -> bool:
    """Whether it holds more than a role, an id or a signature."""
    for field in delta:
        if field in _OUTPUT and delta[field]:
            return True
    if _NESTED_OUTPUT.isdisjoint(delta):
        return False
    if any(any(called(call)) for call in tool_calls_of(delta)):
        return True
    audio, details = wire.obj(delta.get("audio")), wire.objects(delta.get("reasoning_details"))
    return any(block.get(key) for block in (audio, *details) for key in ("data", "transcript", "text", "summary"))


class MessageDraft:
    """One choice's message. Its text is under the choice's index in the draft, and the rest under longer keys."""

    __slots__ = ("_audio_size", "_calls", "_draft", "_has_rare", "_index", "_latest")

    def __init__(self, draft: Draft, index: int) -> None:
        self._draft, self._index = draft, index
        self._audio_size = 0
        self._has_rare = False
        self._calls: list[Json] = []
        self._latest: dict[object, Json] = {}
        """Tool calls by wire index and by id; under `None`, the last that was added to."""

    def add(self, delta: Json) -> None:
        if "tool_calls" in delta or "function_call" in delta:
            for call in tool_calls_of(delta):
                self._add_tool_call(call)
        if not self._draft.keeps_text:
            return
        if reasoning := reasoning_text(delta):
            self._draft.add((self._index, "reasoning"), reasoning)
        if content := delta.get("content"):
            if isinstance(content, str):
                self._draft.add(self._index, content)
            for block in wire.objects(content):
                self._add_block(block)
        if not _RARE.isdisjoint(delta) and any(map(delta.get, _RARE)):
            self._add_rare(delta)

    def extend_arguments(self, index: int, piece: str) -> bool:
        """Add to the arguments of the tool call with this wire index, if it is the last that was added to."""
        call = self._latest.get(index)
        if call is None or call is not self._latest[None]:
            return False
        self._draft.add((self._index, call["slot"]), piece)
        return True

    def _add_rare(self, delta: Json) -> None:
        self._has_rare = True
        self._add_text("refusal", delta.get("refusal"))
        for block in wire.objects(delta.get("images")):
            self._add_block(block)
        for annotation in wire.objects(delta.get("annotations")):
            self._append("annotations", parts.citation(flattened(annotation)))
        if audio := wire.obj(delta.get("audio")):
            self._audio_size += parts.blob(audio.get("data")).get("size", 0)
            self._add_text("transcript", audio.get("transcript"))
        for tool in wire.objects(delta.get("executed_tools")):
            # Groq sends each tool twice: when it starts, and whole when it has run.
            kept = {key: wire.text(tool.get(key)) for key in ("type", "arguments", "output")}
            self._draft.open((self._index, "executed_tools", wire.count(tool.get("index"))), kept)

    def _add_text(self, field: object, piece: object) -> None:
        if piece and isinstance(piece, str):
            self._draft.add((self._index, field), piece)

    def _add_block(self, block: Json) -> None:
        if block.get("type") == "thinking":
            self._add_text("reasoning", thinking_text(block))
            return
        for part in block_parts(block):
            if part["type"] == "text":
                self._draft.add(self._index, part["content"])
            else:
                self._append("images", Reduced(part))

    def _append(self, field: str, block: Json) -> None:
        self._draft.open((self._index, field, len(self._draft.blocks)), block)

    def _add_tool_call(self, delta: Json) -> None:
        call_id, index = wire.text(delta.get("id")), wire.count(delta.get("index"))
        name, arguments = called(delta)
        call = self._latest.get(call_id if index is None else index)
        # Some vendors give every call the same index, or none.
        if call is not None and name and self._text((call["slot"], "name")):
            another_id = call_id and call["id"] and call_id != call["id"]
            if another_id or (index is None and call_id is None and name != self._text((call["slot"], "name"))):
                call = self._latest.get(call_id) if call_id else None
        if call is None:
            call, key = {"id": call_id, "slot": len(self._calls)}, (self._index, "tool_calls", len(self._calls))
            self._draft.open(key, call)
            if key not in self._draft.blocks:
                return
            self._calls.append(call)
        call["id"] = call["id"] or call_id
        self._latest[None] = self._latest[index] = self._latest[call["id"]] = call
        if name and name != self._text((call["slot"], "name")):  # Some repeat the name in every delta.
            self._add_text((call["slot"], "name"), name)
        if isinstance(arguments, str):
            call.setdefault("arguments", "")
            self._add_text(call["slot"], arguments)
        elif arguments is not None:
            call["arguments"] = arguments

    def _text(self, field: object) -> str:
        return self._draft.text((self._index, field))

    def message(self) -> Json:
        message: dict[str, Any] = {"content": self._draft.text(self._index), "reasoning": self._text("reasoning")}
        if self._has_rare:
            message["refusal"], message["audio"] = self._text("refusal"), {"transcript": self._text("transcript")}
            if self._audio_size:
                message["audio"]["data"] = Reduced(type="blob", modality="audio", size=self._audio_size)
        for (index, field, _), block in self._draft.blocks.copy().items():
            if index == self._index:
                message.setdefault(field, []).append(self._tool_call(block) if field == "tool_calls" else block)
        return message

    def _tool_call(self, call: Json) -> Json:
        arguments = self._text(call["slot"]) or call.get("arguments")
        return {"id": call["id"], "function": {"name": self._text((call["slot"], "name")), "arguments": arguments}}
