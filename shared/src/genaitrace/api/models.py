"""`inference` and `embeddings`, for a model that no genaitrace package covers."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

from opentelemetry.context import Context
from opentelemetry.trace import SpanKind

from genaitrace import names
from genaitrace.api import values
from genaitrace.api.described import AsContent, Input, Instructions, Output, Served, ToolDefinitions, one_of
from genaitrace.content import parts
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.operations import kinds
from genaitrace.operations.arguments import Invocation
from genaitrace.operations.calls import Call
from genaitrace.operations.lifecycle import Operation
from genaitrace.records import Attributes
from genaitrace.telemetry import DEFAULT

# The attributes that a call works out from the fields of its reply.
_OF_REPLY = {
    names.RESPONSE_MODEL: "model",
    names.RESPONSE_FINISH_REASONS: "finish_reasons",
    names.INPUT_TOKENS: "input_tokens",
    names.OUTPUT_TOKENS: "output_tokens",
    names.CACHE_READ_TOKENS: "cache_read_tokens",
    names.CACHE_WRITE_TOKENS: "cache_write_tokens",
    names.REASONING_TOKENS: "reasoning_tokens",
}


def start_call(context: Context, kind: kinds.Kind, attributes: Attributes) -> Call:
    outcome = {key: attributes.pop(key) for key in _OF_REPLY if key in attributes}
    call = Call(DEFAULT, context, kind, attributes, Mapper())
    _fill_call(call, outcome)
    return call


def _fill_call(call: Call, attributes: Attributes) -> None:
    for key, value in attributes.items():
        if key in _OF_REPLY:
            setattr(call.record, _OF_REPLY[key], value)
        elif key != names.PROVIDER_NAME:  # The `provider_names` setting may have replaced it.
            call.record.attributes[key] = value


def _with_tool_calls(output: object) -> list[wire.Json]:
    """The tool calls of messages in the conventions' form, or in OpenAI's."""
    messages = output if isinstance(output, list | tuple) else [output]
    calls = []
    for message in wire.objects([each.model_dump() if hasattr(each, "model_dump") else each for each in messages]):
        calls += [part for part in wire.objects(message.get("parts")) if part.get("type") == "tool_call"]
        calls += [call | wire.obj(call.get("function")) for call in wire.objects(message.get("tool_calls"))]
    return [{"parts": [parts.tool_call(call.get("id"), call.get("name"), call.get("arguments")) for call in calls]}]


def _choice_count(value: object) -> int | None:
    return wire.choice_count(values.count(value))


@dataclass(slots=True, eq=False, repr=False, kw_only=True)
class Metered(Served):
    """A block whose token counts, if it is a call, go into metrics, totals and cost."""

    def _fill(self, operation: Operation) -> None:
        if isinstance(operation, Call):
            _fill_call(operation, self._attributes())
        else:
            Served._fill(self, operation)


@dataclass(slots=True, eq=False, repr=False, kw_only=True)
class Generating(Metered):
    """The fields that a model call and an agent share."""

    conversation_id: Annotated[str | None, names.CONVERSATION_ID] = None
    output_type: Annotated[str | None, names.OUTPUT_TYPE] = None
    max_tokens: Annotated[int | None, names.REQUEST_MAX_TOKENS] = None
    temperature: Annotated[float | None, names.REQUEST_TEMPERATURE] = None
    top_p: Annotated[float | None, names.REQUEST_TOP_P] = None
    frequency_penalty: Annotated[float | None, names.REQUEST_FREQUENCY_PENALTY] = None
    presence_penalty: Annotated[float | None, names.REQUEST_PRESENCE_PENALTY] = None
    stop_sequences: Annotated[Sequence[str] | None, names.REQUEST_STOP_SEQUENCES] = None
    seed: Annotated[int | None, names.REQUEST_SEED, int] = None
    choice_count: Annotated[int | None, names.REQUEST_CHOICE_COUNT, _choice_count] = None
    finish_reasons: Annotated[Sequence[str] | None, names.RESPONSE_FINISH_REASONS] = None
    input_tokens: Annotated[int | None, names.INPUT_TOKENS] = None
    """The total, with cache reads and writes."""
    output_tokens: Annotated[int | None, names.OUTPUT_TOKENS] = None
    """The total, with reasoning."""
    instructions: Instructions = None
    input: Input = None
    output: Output = None
    tool_definitions: ToolDefinitions = None


@dataclass(slots=True, eq=False, repr=False)
class Inference(Generating):
    """A `chat`, `generate_content` or `text_completion` span, with its metrics, events and cost."""

    provider: Annotated[str | None, names.PROVIDER_NAME]
    model: Annotated[str | None, names.REQUEST_MODEL] = None
    _: KW_ONLY
    operation: Literal["chat", "generate_content", "text_completion"] = "chat"
    in_process: bool = False
    stream: Annotated[bool | None, names.REQUEST_STREAM] = None
    top_k: Annotated[int | None, names.REQUEST_TOP_K] = None
    reasoning_level: Annotated[str | None, names.REQUEST_REASONING_LEVEL] = None
    prompt_name: Annotated[str | None, names.PROMPT_NAME] = None
    prompt_version: Annotated[str | None, names.PROMPT_VERSION] = None
    prompt_variables: Annotated[Mapping[str, object] | None, AsContent(names.PROMPT_VARIABLES)] = None
    response_id: Annotated[str | None, names.RESPONSE_ID] = None
    response_model: Annotated[str | None, names.RESPONSE_MODEL] = None
    time_to_first_chunk: Annotated[float | None, names.RESPONSE_TIME_TO_FIRST_CHUNK] = None
    cache_read_tokens: Annotated[int | None, names.CACHE_READ_TOKENS] = None
    cache_write_tokens: Annotated[int | None, names.CACHE_WRITE_TOKENS] = None
    reasoning_tokens: Annotated[int | None, names.REASONING_TOKENS] = None

    def __post_init__(self) -> None:
        one_of("operation", self.operation, names.INFERENCE_OPERATIONS)

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        kind = kinds.variant(kinds.CHAT, self.operation, span_kind(self.in_process))
        return start_call(context, kind, attributes)

    def _fill(self, operation: Operation) -> None:
        Metered._fill(self, operation)
        if isinstance(operation, Call) and operation.turn is not None and self.output is not None:
            operation.turn.note(_with_tool_calls(self.output))


@dataclass(slots=True, eq=False, repr=False)
class Embeddings(Metered):
    """An `embeddings` span, with its metrics and cost."""

    provider: Annotated[str | None, names.PROVIDER_NAME]
    model: Annotated[str | None, names.REQUEST_MODEL] = None
    _: KW_ONLY
    encoding_formats: Annotated[Sequence[str] | None, names.REQUEST_ENCODING_FORMATS] = None
    dimensions: Annotated[int | None, names.EMBEDDINGS_DIMENSION_COUNT] = None
    response_model: Annotated[str | None, names.RESPONSE_MODEL] = None
    input_tokens: Annotated[int | None, names.INPUT_TOKENS] = None

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        return start_call(context, kinds.EMBEDDINGS, attributes)


def span_kind(in_process: bool) -> SpanKind:
    return SpanKind.INTERNAL if in_process else SpanKind.CLIENT


inference = Inference
embeddings = Embeddings
