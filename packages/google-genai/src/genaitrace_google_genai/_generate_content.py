"""Maps generateContent and streamGenerateContent."""

from typing import ClassVar

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.draft import Draft
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json
from genaitrace_google_genai import _contents, _usage
from genaitrace_google_genai._candidate_drafts import CandidateDrafts
from genaitrace_google_genai._output_types import output_type
from genaitrace_google_genai._spelling import both, either, snake

_MOST_CANDIDATES = 128
_FILTERS = ("SAFETY", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT")
_FINISH_REASONS = {
    "STOP": names.FINISH_STOP,
    "MAX_TOKENS": names.FINISH_LENGTH,
    "FINISH_REASON_UNSPECIFIED": "",
    "MODEL_ARMOR": names.FINISH_CONTENT_FILTER,
    **dict.fromkeys(_FILTERS, names.FINISH_CONTENT_FILTER),
}
_FORMAT_FIELDS = {
    spelling
    for field in ("responseModalities", "responseMimeType", "responseFormat")
    for spelling in (field, snake(field))
}


class GenerateContent(Mapper):
    __slots__ = (
        "_calling",
        "_drafts",
        "_queries",
        "_report",
        "_resumable",
        "_spoke",
        "_steady",
        "_usage",
        "mid_answer",
    )

    PARAMETERS: ClassVar[wire.Fields] = both(
        {
            "serviceTier": (names.REQUEST_SERVICE_TIER, wire.code),
            "generationConfig": {
                "candidateCount": (names.REQUEST_CHOICE_COUNT, wire.choice_count),
                "frequencyPenalty": (names.REQUEST_FREQUENCY_PENALTY, wire.number),
                "maxOutputTokens": (names.REQUEST_MAX_TOKENS, wire.count),
                "presencePenalty": (names.REQUEST_PRESENCE_PENALTY, wire.number),
                "seed": (names.REQUEST_SEED, wire.integer),
                "stopSequences": (names.REQUEST_STOP_SEQUENCES, wire.texts),
                "temperature": (names.REQUEST_TEMPERATURE, wire.number),
                "thinkingConfig": {"thinkingLevel": (names.REQUEST_REASONING_LEVEL, wire.code)},
                "topK": (names.REQUEST_TOP_K, wire.count),
                "topP": (names.REQUEST_TOP_P, wire.number),
            },
        }
    )
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: _contents.system_instructions,
        names.INPUT_MESSAGES: _contents.input_messages,
        names.TOOL_DEFINITIONS: _contents.tool_definitions,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _contents.output_messages}

    def __init__(self) -> None:
        super().__init__()
        self._usage = _usage.Usage(_usage.GENERATE_CONTENT)
        self._report: object = None
        self._drafts: CandidateDrafts | None = None
        self._calling: frozenset[int] = frozenset()
        """The candidates that have called a function, which Gemini still ends with `STOP`."""
        self._queries = 0
        self._spoke = self._resumable = False
        self._steady = False
        """Whether a chunk that holds only text of the first candidate has nothing else to tell but its usage."""
        self.mid_answer = False
        """Whether the answer is under way, and has given the SDK no cause for another request, however it ends."""

    def read_request(self, body: Json) -> None:
        super().read_request(body)
        config = either(body, "generationConfig")
        if isinstance(config, dict) and not _FORMAT_FIELDS.isdisjoint(config):
            formats = wire.objects(either(config, "responseFormat")) or [wire.obj(either(config, "responseFormat"))]
            modalities = [modality for item in formats for modality, value in item.items() if value is not None]
            modalities += wire.texts(either(config, "responseModalities")) or ()
            mime_types = [either(wire.obj(item.get("text")), "mimeType") for item in formats]
            if kind := output_type(modalities, [*mime_types, either(config, "responseMimeType")]):
                self.reply.attributes[names.OUTPUT_TYPE] = kind

    def read_reply(self, body: Json) -> None:
        self._read(body, None)

    def read_chunk(self, event: Json) -> bool:
        try:
            (candidate,) = event["candidates"]
            (block,) = candidate["content"]["parts"]
            text = block["text"]
        except (KeyError, TypeError, ValueError):
            return self._read(event, self.draft)
        if (
            not (self._steady and text and type(text) is str)
            or "finishReason" in candidate
            or "continuationToken" in candidate
            or candidate.get("groundingMetadata")
            or candidate.get("index")
        ):
            return self._read(event, self.draft)
        if (report := event.get("usageMetadata")) != self._report:
            self._read_usage(report)
        if self._drafts is not None:
            self._drafts.add_text(0, text, block.get("thought") is True)
        return True

    def rebuild(self) -> Json:
        return {"candidates": self._drafts.candidates(len(self.reply.finish_reasons))} if self._drafts else {}

    def _read(self, body: Json, draft: Draft | None) -> bool:
        """A whole reply has the shape of a chunk."""
        reply, has_output = self.reply, False
        if draft is not None and self._drafts is None:
            self._drafts = CandidateDrafts(draft)
        self._read_envelope(body)
        for position, candidate in enumerate(wire.objects(body.get("candidates"))):
            index = wire.count(candidate.get("index", position))
            index = position if index is None else index
            if index < _MOST_CANDIDATES:
                has_output |= self._read_candidate(index, candidate)
        if self._queries:
            _usage.bill_searches(reply, self._queries)
        if isinstance(error := body.get("error"), dict):
            reply.error_type = wire.code(error.get("code")) or wire.code(error.get("status")) or names.ERROR_OTHER
            reply.error_message = wire.text(error.get("message"))
        if has_output:
            self._spoke = True
        elif not self._spoke:
            self._read_silence(body)
        self._steady = bool(self._spoke and reply.id and reply.model)
        self.mid_answer = self._spoke and not (self._resumable or self._calling or any(reply.finish_reasons))
        return has_output

    def _read_envelope(self, body: Json) -> None:
        reply = self.reply
        reply.id = wire.text(body.get("responseId")) or reply.id
        reply.model = wire.text(body.get("modelVersion")) or reply.model
        self._read_usage(body.get("usageMetadata"))

    def _read_usage(self, report: object) -> None:
        reply, self._report = self.reply, report
        if isinstance(report, dict):
            self._usage.read(report, reply)
            tier = report.get("serviceTier") or report.get("trafficType")
            if tier and tier != reply.attributes.get(names.RESPONSE_SERVICE_TIER) and (tier := wire.code(tier)):
                reply.attributes[names.RESPONSE_SERVICE_TIER] = tier

    def _read_candidate(self, index: int, candidate: Json) -> bool:
        reasons, has_output = self.reply.finish_reasons, False
        reasons += [None] * (index + 1 - len(reasons))
        for block in wire.objects(wire.obj(candidate.get("content")).get("parts")):
            if wire.text(block.get("text")):
                has_output = True
            elif isinstance(block.get("functionCall"), dict):
                has_output = True
                self._calling |= {index}
            elif not has_output:
                has_output = _contents.part_of(block) is not None
            if self._drafts is not None:
                self._drafts.add(index, block)
        reason = reasons[index]
        if "finishReason" in candidate:
            reason = wire.finish_reason(candidate["finishReason"], _FINISH_REASONS) or reason
        reasons[index] = names.FINISH_TOOL_CALL if reason == names.FINISH_STOP and index in self._calling else reason
        if "continuationToken" in candidate:
            self._resumable = True
        if "groundingMetadata" in candidate:
            queries = wire.texts(wire.obj(candidate["groundingMetadata"]).get("webSearchQueries"))
            self._queries = max(self._queries, len(set(queries or ())))
        return has_output

    def _read_silence(self, body: Json) -> None:
        """Nothing has been generated, perhaps because the prompt or the answer was blocked."""
        reply = self.reply
        if wire.text(wire.obj(body.get("promptFeedback")).get("blockReason")) and not any(reply.finish_reasons):
            reply.finish_reasons = [names.FINISH_CONTENT_FILTER] * (len(reply.finish_reasons) or 1)
        # Google's JSON leaves out a count of 0, but the total shows it.
        only_input = reply.input_tokens is not None and self._usage.counts.get("all") == reply.input_tokens
        if only_input and reply.output_tokens is None and any(reply.finish_reasons):
            reply.output_tokens = self._usage.counts["answer"] = 0
