"""Converse and ConverseStream, and Nova's own format, which is nearly the same."""

import json
from typing import ClassVar

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.draft import Draft
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json
from genaitrace_bedrock import _converse_content as content
from genaitrace_bedrock._vocabulary import SAMPLING, finish_reason

_EFFORT = (names.REQUEST_REASONING_LEVEL, wire.code)
# What each model takes beyond the common parameters.
MODEL_FIELDS: wire.Fields = {
    **SAMPLING,
    "inferenceConfig": SAMPLING,
    "reasoning_effort": _EFFORT,
    "reasoning_config": _EFFORT,
    "reasoningConfig": {"maxReasoningEffort": _EFFORT},
    "output_config": {"effort": _EFFORT},
}


class ConverseMapper(Mapper):
    """The draft's keys are a block's index and its kind. Text needs no opening event, so its first piece opens it."""

    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {
        **MODEL_FIELDS,
        "additionalModelRequestFields": MODEL_FIELDS,
        "guardrailConfig": {"guardrailIdentifier": (names.BEDROCK_GUARDRAIL_ID, wire.text)},
        "serviceTier": {"type": (names.REQUEST_SERVICE_TIER, wire.code)},
        "outputConfig": {
            "effort": _EFFORT,
            "textFormat": {"type": (names.OUTPUT_TYPE, lambda kind: "json" if kind == "json_schema" else None)},
        },
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: content.system_instructions,
        names.INPUT_MESSAGES: content.input_messages,
        names.TOOL_DEFINITIONS: content.tool_definitions,
        names.PROMPT_VARIABLES: content.prompt_variables,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: content.output_messages}

    def read_reply(self, body: Json) -> None:
        """Also reads a stream's `messageStop` and `metadata`, which have the same fields between them."""
        reply = self.reply
        if "stopReason" in body and (reason := finish_reason(body["stopReason"])):
            reply.finish_reasons = [reason]
        if usage := wire.obj(body.get("usage")):
            self._read_usage(usage)
        if "serviceTier" in body and (tier := wire.code(wire.obj(body["serviceTier"]).get("type"))):
            reply.attributes[names.RESPONSE_SERVICE_TIER] = tier
        if "trace" in body:
            router = wire.obj(wire.obj(body["trace"]).get("promptRouter"))
            reply.model = wire.text(router.get("invokedModelId")) or reply.model

    def _read_usage(self, usage: Json) -> None:
        reply = self.reply
        # The second spellings are Nova's.
        read = wire.count(usage.get("cacheReadInputTokens", usage.get("cacheReadInputTokenCount")))
        written = wire.count(usage.get("cacheWriteInputTokens", usage.get("cacheWriteInputTokenCount")))
        reply.cache_read_tokens, reply.cache_write_tokens = read, written
        if (fresh := wire.count(usage.get("inputTokens"))) is not None:
            reply.input_tokens = fresh + (read or 0) + (written or 0)
        if (output := wire.count(usage.get("outputTokens"))) is not None:
            reply.output_tokens = output
        if written:
            for detail in wire.objects(usage.get("cacheDetails")):
                if detail.get("ttl") == "1h" and (tokens := wire.positive(detail.get("inputTokens"))):
                    reply.billed_units = {"cache_write_1h_tokens": tokens}

    def read_chunk(self, event: Json) -> bool:
        if "contentBlockDelta" not in event:
            return self._read_other(event)
        if self.skims:
            return False
        try:
            block = event["contentBlockDelta"]
            delta = block["delta"]
            if piece := delta.get("text"):
                kind = "text"
            elif tool := delta.get("toolUse"):
                kind, piece = "toolUse", tool["input"]
            else:
                kind, piece = "reasoningContent", delta["reasoningContent"]["text"]
        except (AttributeError, KeyError, TypeError):
            return self._read_other(event)
        if type(piece) is not str or not piece:
            return self._read_other(event)
        if (draft := self.draft) is None:
            return True
        index = block.get("contentBlockIndex")
        if type(index) is int and (key := (index, kind)) in draft.blocks:
            draft.add(key, piece)
        elif kind == "toolUse":
            draft.add((wire.integer(index), kind), piece)
        elif draft.keeps_text:
            opened = self._text_key(draft, block, kind)
            if opened not in draft.blocks:
                draft.open(opened, {})
            draft.add(opened, piece)
        return True

    def _text_key(self, draft: Draft, block: Json, kind: str) -> tuple[object, str]:
        index = block.get("contentBlockIndex")
        return index if type(index) is int else None, kind

    def _read_other(self, event: Json) -> bool:
        if "contentBlockDelta" in event and (block := wire.obj(event["contentBlockDelta"])):
            return self._read_rare_delta(block)
        if "contentBlockStart" in event and (block := wire.obj(event["contentBlockStart"])):
            start = wire.obj(block.get("start"))
            for kind, fields in start.items():
                if self.draft is not None and (self.draft.keeps_text or kind == "toolUse"):
                    self.draft.open((wire.integer(block.get("contentBlockIndex")), kind), dict(wire.obj(fields)))
            return "toolUse" in start
        for name in ("messageStop", "metadata"):
            if name in event:
                self.read_reply(wire.obj(event[name]))
        return False

    def _read_rare_delta(self, block: Json) -> bool:
        delta, draft = wire.obj(block.get("delta")), self.draft
        if draft is not None and draft.keeps_text:
            _keep_rare_delta(draft, wire.integer(block.get("contentBlockIndex")), delta)
        return bool(wire.obj(delta.get("reasoningContent")).get("redactedContent") or delta.get("image"))

    def rebuild(self) -> Json:
        draft, blocks = self.draft, []
        if draft is None:
            return {}
        for key, fields in draft.blocks.items():
            kind, text = key[1], draft.text(key)
            shapes = {
                "text": text,
                "reasoningContent": {"reasoningText": {"text": text}},
                "toolUse": {**fields, "input": text or {}},
                "toolResult": {**fields, "content": [{"text": text}] if text else []},
            }
            blocks.append({kind: shapes.get(kind, fields)})
        return {"output": {"message": {"content": blocks}}} if blocks or self.reply.finish_reasons else {}


def _keep_rare_delta(draft: Draft, index: int | None, delta: Json) -> None:
    for result in wire.objects(delta.get("toolResult")):
        piece = json.dumps(result["json"]) if content.is_json(result) else wire.text(result.get("text"))
        draft.add((index, "toolResult"), piece or "")
    if (image := draft.blocks.get((index, "image"))) is not None:
        source = wire.obj(wire.obj(delta.get("image")).get("source"))
        if isinstance(source.get("bytes"), bytes):
            image["size"] = (wire.count(image.get("size")) or 0) + len(source["bytes"])
        elif "s3Location" in source:
            image["source"] = {"s3Location": dict(wire.obj(source["s3Location"]))}


class NovaMapper(ConverseMapper):
    __slots__ = ()

    def _text_key(self, draft: Draft, block: Json, kind: str) -> tuple[object, str]:
        """Nova gives each piece of text an index of its own, so a piece continues the last block if that is alike."""
        last: tuple[object, str] | None = next(reversed(draft.blocks), None)
        return last if last is not None and last[1] == kind else (len(draft.blocks), kind)
