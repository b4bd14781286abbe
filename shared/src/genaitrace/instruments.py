"""The unit, buckets and description of each metric."""

from collections.abc import Callable, Mapping
from typing import Any

from opentelemetry.context import Context
from opentelemetry.metrics import Meter

from genaitrace import names

_SECONDS = tuple(0.01 * 2**power for power in range(14))
_TOKENS = tuple(4**power for power in range(14))
_AGENT_SECONDS = (*(0.1 * 2**power for power in range(13)), 900, 1800, 3600, 7200, 14400, 43200, 86400)
_CALLS = tuple(2**power for power in range(8))
_MCP_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300)
_COUNTER = None

_METRICS: dict[str, tuple[str, tuple[float, ...] | None, str]] = {
    names.METRIC_OPERATION_DURATION: ("s", _SECONDS, "Time taken by a call to a GenAI service"),
    names.METRIC_TOKEN_USAGE: ("{token}", _TOKENS, "Input or output tokens of one call"),
    names.METRIC_OPERATION_FIRST_CHUNK: ("s", _SECONDS, "Wait for a stream's first output"),
    names.METRIC_OPERATION_PER_CHUNK: ("s", _SECONDS, "Gap between two pieces of a stream's output"),
    names.METRIC_INFERENCE_DURATION: ("s", _SECONDS, "Time taken by a model call"),
    names.METRIC_INFERENCE_FIRST_CHUNK: ("s", _SECONDS, "Wait for a stream's first output"),
    names.METRIC_INFERENCE_PER_CHUNK: ("s", _SECONDS, "Gap between two pieces of a stream's output"),
    names.METRIC_INFERENCE_INPUT_TOKENS: ("{token}", _TOKENS, "Input tokens of one model call"),
    names.METRIC_INFERENCE_OUTPUT_TOKENS: ("{token}", _TOKENS, "Output tokens of one model call"),
    names.METRIC_USAGE_INPUT: ("{token}", _COUNTER, "Input tokens, cached ones included"),
    names.METRIC_USAGE_OUTPUT: ("{token}", _COUNTER, "Output tokens, reasoning included"),
    names.METRIC_USAGE_CACHE_READ: ("{token}", _COUNTER, "Input tokens read from the provider's cache"),
    names.METRIC_USAGE_CACHE_WRITE: ("{token}", _COUNTER, "Input tokens written to the provider's cache"),
    names.METRIC_USAGE_REASONING: ("{token}", _COUNTER, "Output tokens spent on reasoning"),
    names.METRIC_EMBEDDINGS_DURATION: ("s", _SECONDS, "Time taken by an embeddings call"),
    names.METRIC_EMBEDDINGS_INPUT_TOKENS: ("{token}", _TOKENS, "Input tokens of one embeddings call"),
    names.METRIC_REMOTE_AGENT_DURATION: ("s", _SECONDS, "Time taken by a call to a hosted agent"),
    names.METRIC_AGENT_DURATION: ("s", _AGENT_SECONDS, "Time taken by an agent or workflow run"),
    names.METRIC_AGENT_INFERENCE_CALLS: ("{inference_call}", _CALLS, "Model calls made by one run itself"),
    names.METRIC_AGENT_TOOL_CALLS: ("{tool_call}", _CALLS, "Tool calls made by one run itself"),
    names.METRIC_TOOL_DURATION: ("s", _SECONDS, "Time taken by a tool"),
    names.METRIC_RETRIEVAL_DURATION: ("s", _SECONDS, "Time taken by a retrieval"),
    names.METRIC_MCP_CLIENT_DURATION: ("s", _MCP_SECONDS, "Time taken by an MCP message, as its sender saw it"),
    names.METRIC_MCP_SERVER_DURATION: ("s", _MCP_SECONDS, "Time taken by an MCP message, as its receiver saw it"),
    names.METRIC_MCP_CLIENT_SESSION: ("s", _MCP_SECONDS, "Length of an MCP session, as the client saw it"),
    names.METRIC_MCP_SERVER_SESSION: ("s", _MCP_SECONDS, "Length of an MCP session, as the server saw it"),
    names.METRIC_COST: ("{USD}", _COUNTER, "Estimated cost of model calls, in US dollars"),
}

Recorder = Callable[[float, Mapping[str, Any], Context], None]


class Instruments(dict[str, Recorder]):
    """From a metric's name to the function that records it. An instrument is made when it is first used."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter

    def __missing__(self, name: str) -> Recorder:
        unit, buckets, description = _METRICS[name]
        if buckets is _COUNTER:
            self[name] = self._meter.create_counter(name, unit, description).add
        else:
            histogram = self._meter.create_histogram(
                name, unit, description, explicit_bucket_boundaries_advisory=buckets
            )
            self[name] = histogram.record
        return self[name]
