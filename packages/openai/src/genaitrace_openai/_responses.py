"""The Responses API: new, compacted and stored responses."""

import json
from collections import Counter
from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.formats import wire
from genaitrace.formats.draft import Draft, Reduced
from genaitrace.formats.mapper import ContentReaders
from genaitrace.formats.openai_chat import output_type, read_error
from genaitrace.formats.openai_chat_usage import read_usage
from genaitrace.formats.wire import Json
from genaitrace_openai import _items
from genaitrace_openai._flavour import Flavoured

_ENDED = ("completed", "incomplete", "failed", "cancelled")
_RUNNING = (None, "queued", "in_progress")
_FAILURES = {"failed": names.FINISH_ERROR, "cancelled": names.FINISH_ERROR}
_INCOMPLETE = {"max_output_tokens": names.FINISH_LENGTH, "max_tokens": names.FINISH_LENGTH}
_LAST_EVENTS = {f"response.{status}": status for status in _ENDED}
# Compaction drops what came before it, so its item is near the start, and a long history need not be walked.
_COMPACTION_WITHIN = 32

_DELTAS = {
    "response.output_text.delta": "message",
    "response.refusal.delta": "message",
    "response.reasoning_text.delta": "reasoning",
    "response.reasoning_summary_text.delta": "reasoning",
    "response.function_call_arguments.delta": "function_call",
    "response.custom_tool_call_input.delta": "custom_tool_call",
    "response.mcp_call_arguments.delta": "mcp_call",
    "response.code_interpreter_call_code.delta": "code_interpreter_call",
}
"""The type of the item that each event adds text to."""
_GROWING = {"message": "content", "reasoning": "content", "custom_tool_call": "input", "code_interpreter_call": "code"}
"""The field that the text belongs in, where that is not `arguments`."""
_OUTPUT_WITHOUT_DELTAS = ("encrypted_content", "result", "action", "actions", "operation", "queries")


def conversation_id(conversation: object) -> str | None:
    return wire.text(conversation.get("id") if isinstance(conversation, dict) else conversation)


def _compacted(items: object) -> bool | None:
    if isinstance(items, list):
        for item in items[:_COMPACTION_WITHIN]:
            if isinstance(item, dict) and item.get("type") == "compaction":
                return True
    return None


def _reduced(items: list[Json]) -> list[Json]:
    return [Reduced(part) for item in items for part in _items.item_parts(item)]


class ResponsesMapper(Flavoured):
    API_TYPE: ClassVar[str | None] = "responses"
    PARAMETERS: ClassVar[wire.Fields] = {
        "temperature": (names.REQUEST_TEMPERATURE, wire.number),
        "top_p": (names.REQUEST_TOP_P, wire.number),
        "top_k": (names.REQUEST_TOP_K, wire.count),
        "max_output_tokens": (names.REQUEST_MAX_TOKENS, wire.count),
        "service_tier": (names.REQUEST_SERVICE_TIER, wire.code),
        "previous_response_id": (names.REQUEST_PREVIOUS_RESPONSE_ID, wire.text),
        "input": (names.CONVERSATION_COMPACTED, _compacted),
        "text": {"format": (names.OUTPUT_TYPE, output_type)},
        "reasoning": {"effort": (names.REQUEST_REASONING_LEVEL, wire.code)},
        "prompt": {"id": (names.PROMPT_NAME, wire.text), "version": (names.PROMPT_VERSION, wire.code)},
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: _items.instructions,
        names.INPUT_MESSAGES: _items.input_messages,
        names.TOOL_DEFINITIONS: _items.tool_definitions,
        names.PROMPT_VARIABLES: _items.prompt_variables,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _items.output_messages}

    _calls_tool = False
    _final: list[Json] | None = None
    """The output in a stream's last event, which some vendors leave empty."""

    def read_reply(self, body: Json) -> None:
        self._read_response(body, wire.text(body.get("status")))

    def _read_response(self, response: Json, status: str | None) -> None:
        reply, output = self.reply, wire.objects(response.get("output"))
        reply.id = wire.text(response.get("id")) or reply.id
        reply.model = wire.text(response.get("model")) or reply.model
        tools = [item for item in output if item.get("type") not in ("message", "reasoning")]
        if status == "completed":
            calls_tool = self._calls_tool or any(map(_items.awaits_client, tools))
            reply.finish_reasons = [names.FINISH_TOOL_CALL if calls_tool else names.FINISH_STOP]
        elif status == "incomplete":
            reason = wire.obj(response.get("incomplete_details")).get("reason")
            reply.finish_reasons = [wire.finish_reason(reason, _INCOMPLETE) or status]
        elif status not in _RUNNING and (other := wire.finish_reason(status, _FAILURES)):
            reply.finish_reasons = [other]
        self.read_outcome(response, status, tools)

    def read_outcome(self, response: Json, status: str | None, tools: list[Json]) -> None:
        """Note what the generation cost and whether it failed."""
        reply, attributes = self.reply, self.reply.attributes
        read_usage(response.get("usage"), reply)
        # Until it ends, a response only repeats the tier that was asked for.
        if (tier := wire.code(response.get("service_tier"))) and tier != "auto":
            attributes[names.RESPONSE_SERVICE_TIER] = tier
        self.read_flavour(response)
        if conversation := conversation_id(response.get("conversation")):
            attributes[names.CONVERSATION_ID] = conversation
        if version := wire.code(wire.obj(response.get("prompt")).get("version")):
            attributes[names.PROMPT_VERSION] = version
        if status == "failed":
            reply.error_type = reply.error_type or names.ERROR_OTHER
        if error := response.get("error"):
            read_error(error, reply)
        if tools:
            self._read_hosted_tools(tools, wire.obj(response.get("tool_usage")))

    def _read_hosted_tools(self, tools: list[Json], usage: Json) -> None:
        # Opening a page or finding text in one is not billed as a search.
        billed = (item for item in tools if wire.text(wire.obj(item.get("action")).get("type")) in (None, "search"))
        calls = Counter(wire.text(item.get("type")) for item in billed if not _items.awaits_client(item))
        searches = wire.positive(wire.obj(usage.get("web_search")).get("num_requests")) or calls["web_search_call"]
        units = {
            "web_searches": searches,
            "storage_searches": calls["file_search_call"],
            "code_executions": calls["code_interpreter_call"] + calls["shell_call"],
        }
        self.reply.billed_units = {unit: count for unit, count in units.items() if count} or self.reply.billed_units
        # A generated image is billed at the prices of an image model that the reply does not name.
        self.reply.surcharged |= bool(calls["image_generation_call"])
        if calls["compaction"]:
            self.reply.attributes[names.CONVERSATION_COMPACTED] = True

    def read_chunk(self, event: Json) -> bool:
        kind = event.get("type")
        if self.skims and kind == "response.output_text.delta":
            return False
        if type(piece := event.get("delta")) is str and piece and type(kind) is str and kind in _DELTAS:
            if (draft := self.draft) is None:
                return True
            if type(key := event.get("output_index")) is int:
                if key in draft.blocks:
                    draft.add(key, piece)
                    return True
                if not draft.keeps_text:
                    return True
        if not isinstance(kind, str):
            # Early SDKs wrap each event whose name does not start with `response.`.
            if event.get("event") == "error":
                self._read_error_event(wire.obj(event.get("data")))
            return False
        if kind.endswith(".delta"):
            return self._read_delta(kind, event)
        if kind.startswith("response.output_item."):
            return self._read_item(wire.obj(event.get("item")), event, done=kind.endswith("done"))
        if kind == "error":
            self._read_error_event(event)
        elif isinstance(response := event.get("response"), dict):
            self.read_snapshot(response, _LAST_EVENTS.get(kind) or wire.text(response.get("status")))
        return kind.endswith(".partial_image")

    def _read_error_event(self, event: Json) -> None:
        self.reply.error_type = names.ERROR_OTHER
        read_error(event.get("error") or {**event, "type": None}, self.reply)

    def read_snapshot(self, response: Json, status: str | None) -> None:
        self._read_response(response, status)
        if self.draft is not None and status in _ENDED:
            self._final = _reduced(self._wanted(self.draft, wire.objects(response.get("output"))))

    @staticmethod
    def _wanted(draft: Draft, items: list[Json]) -> list[Json]:
        return items if draft.keeps_text else [item for item in items if _items.awaits_client(item)]

    @staticmethod
    def _key(event: Json, item_id: object) -> int | str | None:
        index = wire.count(event.get("output_index"))
        return wire.text(item_id) if index is None else index

    def _read_delta(self, kind: str, event: Json) -> bool:
        piece, draft = event.get("delta"), self.draft
        if draft is not None and isinstance(piece, str) and piece and kind in _DELTAS:
            key = self._key(event, event.get("item_id"))
            # A resumed stream may start in the middle of an item.
            if key not in draft.blocks and draft.keeps_text:
                draft.open(key, {"type": _DELTAS[kind]})
            if key in draft.blocks:
                draft.add(key, piece)
        return bool(piece)

    def _read_item(self, item: Json, event: Json, done: bool) -> bool:
        self._calls_tool = self._calls_tool or _items.awaits_client(item)
        # The deltas of an item that is announced without its type say what it is.
        is_known = item if done else wire.text(item.get("type"))
        if is_known and self.draft is not None and self._wanted(self.draft, [item]):
            block = {"parts": _reduced([item])} if done else {"item": item.copy(), "type": item.get("type")}
            self.draft.open(self._key(event, item.get("id")), block)
        return any(map(item.get, _OUTPUT_WITHOUT_DELTAS)) if done else bool(item.get("name"))

    def rebuild(self) -> Json:
        output, draft = list(self._final or ()), self.draft
        if not output and draft is not None:
            for key, block in draft.blocks.copy().items():
                if "parts" in block:
                    output += block["parts"]
                elif text := draft.text(key):
                    field = _GROWING.get(wire.text(block["type"]) or "", "arguments")
                    output.append({**block.get("item", block), field: text})
                else:
                    output.append(block.get("item", block))
        return {"output": output}


class StoredResponseMapper(ResponsesMapper):
    """Fetching a response uses no tokens, and succeeds even if the response itself failed."""

    REQUEST_CONTENT: ClassVar[ContentReaders] = {}
    REPLY_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: _items.instructions,
        names.OUTPUT_MESSAGES: _items.output_messages,
        names.TOOL_DEFINITIONS: _items.tool_definitions,
    }
    _setup: Json | None = None

    def read_outcome(self, response: Json, status: str | None, tools: list[Json]) -> None:
        if status := wire.code(status):
            self.reply.attributes[names.RESPONSE_STATUS] = status

    def read_snapshot(self, response: Json, status: str | None) -> None:
        super().read_snapshot(response, status)
        if self.draft is not None:
            self._setup = {key: response.get(key) for key in ("instructions", "tools")}

    def rebuild(self) -> Json:
        return super().rebuild() | (self._setup or {})


def _questions(body: Json) -> object:
    asked = (question.get("instructions") for question in wire.objects(body.get("questions")))
    return [part for wording in asked for part in _items.item_parts({"content": wording}) if part["type"] == "text"]


def _answers(body: Json) -> object:
    answers = [parts.text(json.dumps(answer, ensure_ascii=False)) for answer in wire.objects(body.get("answers"))]
    return [{"role": "assistant", "parts": answers}] if answers else []


class DecisionMapper(ResponsesMapper):
    """A decision takes the same input as a response and is billed like one, but its output is a list of answers."""

    API_TYPE = None
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: _questions,
        names.INPUT_MESSAGES: _items.input_messages,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _answers}
