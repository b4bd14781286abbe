"""Turns an ended operation's attributes into its metrics."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from genaitrace import names
from genaitrace.records import Attributes

if TYPE_CHECKING:
    from genaitrace.operations.lifecycle import Operation

Measure = Callable[["Operation", float], None]

# Metrics carry these attributes and no others, so that the number of series does not grow with traffic.
_SERVICE = (names.OPERATION_NAME, names.PROVIDER_NAME, names.REQUEST_MODEL, names.SERVER_ADDRESS, names.SERVER_PORT)
_MODEL = (*_SERVICE, names.RESPONSE_MODEL)
_OPENAI = (names.OPENAI_RESPONSE_SERVICE_TIER, names.OPENAI_SYSTEM_FINGERPRINT)
_CLASSIC = (*_MODEL, *_OPENAI)
_V01_CHUNKS = (*_MODEL, names.RESPONSE_SERVICE_TIER)
_V01 = (*_V01_CHUNKS, *_OPENAI)
_RUN = (names.OPERATION_NAME, names.AGENT_NAME)

_TOKEN_TYPES = ((names.INPUT_TOKENS, "input"), (names.OUTPUT_TOKENS, "output"))
_COUNTERS: tuple[tuple[str, str, Mapping[str, str]], ...] = (
    (names.METRIC_USAGE_INPUT, names.INPUT_TOKENS, names.MODAL_INPUT_TOKENS),
    (names.METRIC_USAGE_OUTPUT, names.OUTPUT_TOKENS, names.MODAL_OUTPUT_TOKENS),
    (names.METRIC_USAGE_CACHE_READ, names.CACHE_READ_TOKENS, names.MODAL_CACHE_READ_TOKENS),
    (names.METRIC_USAGE_CACHE_WRITE, names.CACHE_WRITE_TOKENS, {}),
)
_CHUNK_METRICS = (
    ("v0.1", _CLASSIC, names.METRIC_OPERATION_FIRST_CHUNK, names.METRIC_OPERATION_PER_CHUNK),
    ("classic", _V01_CHUNKS, names.METRIC_INFERENCE_FIRST_CHUNK, names.METRIC_INFERENCE_PER_CHUNK),
)


def _labels(operation: "Operation", keys: Iterable[str]) -> Attributes:
    attributes, own = operation.attributes, operation.scope.metric_attributes
    labels = {**own} if own else {}
    for key in keys:  # A comprehension would cost a call.
        if key in attributes:
            labels[key] = attributes[key]
    return labels


def _with_error(operation: "Operation", labels: Attributes) -> Attributes:
    error_type = operation.attributes.get(names.ERROR_TYPE)
    return labels if error_type is None else {**labels, names.ERROR_TYPE: error_type}


def duration(metric: str, *keys: str) -> Measure:
    """A measure that records only the duration, labelled by these attributes and the error."""
    keys = (*keys, names.ERROR_TYPE)

    def measure(operation: "Operation", seconds: float) -> None:
        operation.telemetry.instruments[metric](seconds, _labels(operation, keys), operation.context)

    return measure


client = duration(names.METRIC_OPERATION_DURATION, *_MODEL)
retrieval = duration(names.METRIC_RETRIEVAL_DURATION, names.OPERATION_NAME)
tool = duration(names.METRIC_TOOL_DURATION, names.TOOL_NAME, names.TOOL_TYPE, names.AGENT_NAME)
_agent_duration = duration(names.METRIC_AGENT_DURATION, *_RUN, names.REQUEST_MODEL)
_hosted_agent_duration = duration(names.METRIC_REMOTE_AGENT_DURATION, *_SERVICE, names.AGENT_NAME)


def agent(operation: "Operation", seconds: float) -> None:
    _agent_duration(operation, seconds)
    labels = _labels(operation, _RUN)
    for metric, key in (
        (names.METRIC_AGENT_INFERENCE_CALLS, names.INFERENCE_CALLS),
        (names.METRIC_AGENT_TOOL_CALLS, names.TOOL_CALLS),
    ):
        if key in operation.attributes:
            operation.telemetry.instruments[metric](operation.attributes[key], labels, operation.context)


def hosted_agent(operation: "Operation", seconds: float) -> None:
    _hosted_agent_duration(operation, seconds)
    _any_model_call(operation, seconds)


def embeddings(operation: "Operation", seconds: float) -> None:
    _any_model_call(operation, seconds)
    if operation.settings.metrics != "classic":
        record, labels = operation.telemetry.instruments, _with_error(operation, _labels(operation, _MODEL))
        record[names.METRIC_EMBEDDINGS_DURATION](seconds, labels, operation.context)
        tokens = operation.attributes.get(names.INPUT_TOKENS, 0)
        record[names.METRIC_EMBEDDINGS_INPUT_TOKENS](tokens, labels, operation.context)


def inference(operation: "Operation", seconds: float) -> None:
    _any_model_call(operation, seconds)
    if operation.settings.metrics != "classic":
        _v01_inference(operation, seconds)
    if (wait := operation.attributes.get(names.RESPONSE_TIME_TO_FIRST_CHUNK)) is not None:
        for absent_from, keys, first_chunk, _ in _CHUNK_METRICS:
            if operation.settings.metrics != absent_from:
                operation.telemetry.instruments[first_chunk](wait, _labels(operation, keys), operation.context)


def chunk_gaps(operation: "Operation", gaps: list[float]) -> None:
    for absent_from, keys, _, per_chunk in _CHUNK_METRICS:
        if operation.settings.metrics != absent_from:
            record, labels = operation.telemetry.instruments[per_chunk], _labels(operation, keys)
            for gap in gaps:
                record(gap, labels, operation.context)


def _any_model_call(operation: "Operation", seconds: float) -> None:
    """The classic set, which all calls that use tokens share, and their cost."""
    record, attributes, context = operation.telemetry.instruments, operation.attributes, operation.context
    if operation.settings.metrics != "v0.1":
        labels = _labels(operation, _CLASSIC)
        outcome = _with_error(operation, labels) if names.ERROR_TYPE in attributes else labels
        record[names.METRIC_OPERATION_DURATION](seconds, outcome, context)
        for key, token_type in _TOKEN_TYPES:
            if key in attributes:
                record[names.METRIC_TOKEN_USAGE](attributes[key], {**labels, names.TOKEN_TYPE: token_type}, context)
    if names.COST in attributes:
        record[names.METRIC_COST](attributes[names.COST], _labels(operation, _MODEL), context)


def _v01_inference(operation: "Operation", seconds: float) -> None:
    record, attributes, context = operation.telemetry.instruments, operation.attributes, operation.context
    labels = _labels(operation, _V01)
    outcome = _with_error(operation, labels)
    record[names.METRIC_INFERENCE_DURATION](seconds, outcome, context)
    record[names.METRIC_INFERENCE_INPUT_TOKENS](attributes.get(names.INPUT_TOKENS, 0), outcome, context)
    record[names.METRIC_INFERENCE_OUTPUT_TOKENS](attributes.get(names.OUTPUT_TOKENS, 0), outcome, context)
    for metric, total, parts in _COUNTERS:
        for modality, tokens in _by_modality(attributes, total, parts):
            record[metric](tokens, {**labels, names.TOKEN_MODALITY: modality}, context)
    if reasoning := attributes.get(names.REASONING_TOKENS):
        record[names.METRIC_USAGE_REASONING](reasoning, labels, context)


def _by_modality(attributes: Attributes, total: str, parts: Mapping[str, str]) -> Iterator[tuple[str, int]]:
    """Shares above zero that add up to the total."""
    rest = attributes.get(total, 0)
    for modality, key in parts.items():
        if share := min(attributes.get(key, 0), rest):
            rest -= share
            yield modality, share
    if rest:
        yield "unknown", rest
