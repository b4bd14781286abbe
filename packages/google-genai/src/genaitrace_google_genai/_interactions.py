"""Maps the Interactions API: creating an interaction with a model or a hosted agent, and fetching a stored one."""

from typing import ClassVar

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json
from genaitrace_google_genai import _steps, _usage
from genaitrace_google_genai._output_types import output_type
from genaitrace_google_genai._step_drafts import StepDrafts, arguments_of, contents_of

_FINISH_REASONS = {
    "completed": names.FINISH_STOP,
    "requires_action": names.FINISH_TOOL_CALL,
    "incomplete": names.FINISH_LENGTH,
    "failed": names.FINISH_ERROR,
    "cancelled": names.FINISH_ERROR,
    "queued": "",
    "in_progress": "",
}
_PREVIOUS: wire.Fields = {"previous_interaction_id": (names.REQUEST_PREVIOUS_RESPONSE_ID, wire.text)}


class Interaction(Mapper):
    """An interaction with a model."""

    __slots__ = ("_calls_function", "_drafts", "_usage")

    PARAMETERS: ClassVar[wire.Fields] = {
        **_PREVIOUS,
        "service_tier": (names.REQUEST_SERVICE_TIER, wire.code),
        "generation_config": {
            "max_output_tokens": (names.REQUEST_MAX_TOKENS, wire.count),
            "seed": (names.REQUEST_SEED, wire.integer),
            "stop_sequences": (names.REQUEST_STOP_SEQUENCES, wire.texts),
            "temperature": (names.REQUEST_TEMPERATURE, wire.number),
            "thinking_level": (names.REQUEST_REASONING_LEVEL, wire.code),
            "top_p": (names.REQUEST_TOP_P, wire.number),
        },
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: _steps.system_instructions,
        names.INPUT_MESSAGES: _steps.input_messages,
        names.TOOL_DEFINITIONS: _steps.tool_definitions,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _steps.output_messages}

    def __init__(self) -> None:
        super().__init__()
        self._usage = _usage.Usage(_usage.INTERACTIONS)
        self._drafts: StepDrafts | None = None
        self._calls_function = False

    def read_request(self, body: Json) -> None:
        super().read_request(body)
        formats = wire.objects(body.get("response_format")) or [wire.obj(body.get("response_format"))]
        modalities = [*(item.get("type") for item in formats), *(wire.texts(body.get("response_modalities")) or ())]
        # A format may also be a bare JSON Schema.
        if any(item.get("schema") or item.get("type") in ("object", "array") for item in formats):
            modalities.append("json")
        mime_types = [body.get("response_mime_type"), *(item.get("mime_type") for item in formats)]
        if kind := output_type(modalities, mime_types):
            self.reply.attributes[names.OUTPUT_TYPE] = kind

    def read_reply(self, body: Json) -> None:
        self._calls_function |= any(step.get("type") == "function_call" for step in _steps.output_steps(body))
        self._read_identity(body)
        self._read_usage(body.get("usage"))
        self._read_status(body)
        if "error" in body and "status" not in body:
            self._fail(wire.obj(body["error"]))

    def read_chunk(self, event: Json) -> bool:
        # A step's start holds `step`, or `content` before version 2 of the SDK.
        piece = event.get("delta") or event.get("step") or event.get("content")
        if type(piece) is not dict:
            self._read_event(event)
            return False
        if self.draft is not None:
            self._drafts = self._drafts or StepDrafts(self.draft)
            self._drafts.add(wire.count(event.get("index")) or 0, piece)
        if "metadata" in event:
            self._read_usage(wire.obj(event["metadata"]).get("total_usage"))
        kind = piece.get("type")
        if kind == "text":
            return bool(piece.get("text"))
        if kind == "function_call":
            self._calls_function = True
        if kind == "arguments_delta":
            return bool(arguments_of(piece))
        return kind not in ("user_input", "system_input") and bool(contents_of(piece))

    def rebuild(self) -> Json:
        return {"steps": self._drafts.steps()} if self._drafts else {}

    def _read_event(self, event: Json) -> None:
        if isinstance(interaction := event.get("interaction"), dict):
            self.read_reply(interaction)
        self._read_identity({"id": event.get("interaction_id")})
        self._read_usage(event.get("usage"))
        self._read_status(event)
        if event.get("event_type") == "error":
            self._fail(wire.obj(event.get("error")))

    def _read_identity(self, interaction: Json) -> None:
        reply = self.reply
        reply.id = wire.text(interaction.get("id")) or reply.id
        reply.model = wire.text(interaction.get("model")) or reply.model
        if tier := wire.code(interaction.get("service_tier")):
            reply.attributes[names.RESPONSE_SERVICE_TIER] = tier

    def _read_usage(self, report: object) -> None:
        if isinstance(report, dict):
            self._usage.read(report, self.reply)
            for tool in wire.objects(report.get("grounding_tool_count")):
                if tool.get("type") == "google_search" and (queries := wire.positive(tool.get("count"))):
                    _usage.bill_searches(self.reply, queries)

    def _read_status(self, interaction: Json) -> None:
        status = interaction.get("status")
        if reason := wire.finish_reason(status, _FINISH_REASONS):
            asks = reason == names.FINISH_STOP and self._calls_function
            self.reply.finish_reasons = [names.FINISH_TOOL_CALL if asks else reason]
        if status == "failed":
            self._failed(interaction)

    def _failed(self, interaction: Json) -> None:
        errors = wire.objects(interaction.get("errors")) or [wire.obj(interaction.get("error"))]
        self._fail(errors[0], "failed")

    def _fail(self, error: Json, fallback: str = names.ERROR_OTHER) -> None:
        reply = self.reply
        reply.error_type = reply.error_type or wire.code(error.get("code")) or fallback
        reply.error_message = reply.error_message or wire.text(error.get("message"))


class AgentInteraction(Interaction):
    """An interaction with a hosted agent, whose span has fewer attributes than a model's."""

    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = _PREVIOUS

    def _read_identity(self, interaction: Json) -> None:
        pass

    def _read_usage(self, report: object) -> None:
        super()._read_usage(report)
        self.reply.reasoning_tokens = None


class StoredInteraction(Interaction):
    """Fetching uses no tokens, and succeeds even if the interaction failed."""

    __slots__ = ()

    REQUEST_CONTENT: ClassVar[ContentReaders] = {}
    REPLY_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: _steps.system_instructions,
        names.OUTPUT_MESSAGES: _steps.output_messages,
        names.TOOL_DEFINITIONS: _steps.tool_definitions,
    }

    def read_request(self, body: Json) -> None:
        pass

    def _read_identity(self, interaction: Json) -> None:
        self.reply.model = wire.text(interaction.get("model")) or self.reply.model

    def _read_usage(self, report: object) -> None:
        pass

    def _read_status(self, interaction: Json) -> None:
        super()._read_status(interaction)
        if status := wire.code(interaction.get("status")):
            self.reply.attributes[names.RESPONSE_STATUS] = status

    def _failed(self, interaction: Json) -> None:
        pass
