"""Who is measured, and how each one is switched on."""

from collections.abc import Mapping
from typing import NamedTuple

from benchmarks.workloads import PROVIDERS

Variables = Mapping[str, str]
OURS, FLOOR, OFFICIAL = "genaitrace", "floor", "official"


class Contender(NamedTuple):
    environment: str
    """The name of a file in requirements/."""
    instrumentors: Mapping[str, str]
    """`module:Class` for each provider that it supports."""
    content_off: Variables | None
    """Environment variables, or `None` if its content cannot be turned off."""
    content_on: Variables
    adapted: bool = False
    """Whether its classes are this benchmark's, and so take the provider and the mode."""


def _each(prefix: str, *names: str) -> dict[str, str]:
    return {provider: prefix + name for provider, name in zip(PROVIDERS, names, strict=False)}


_WORKER = "benchmarks.overhead.worker"
_OUR_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT"
_THEIR_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_LATEST = {"OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental"}
_HIDDEN = ("INPUTS", "OUTPUTS", "EMBEDDINGS_TEXT", "EMBEDDINGS_VECTORS")

CONTENDERS = {
    FLOOR: Contender(
        "genaitrace",
        dict.fromkeys(PROVIDERS, f"{_WORKER}.floor:ModelFloor")
        | dict.fromkeys(("app", "mcp"), f"{_WORKER}.floor:FunctionFloor"),
        {},
        {},
        adapted=True,
    ),
    OURS: Contender(
        "genaitrace",
        _each(
            "genaitrace_",
            "openai:OpenAIInstrumentor",
            "anthropic:AnthropicInstrumentor",
            "bedrock:BedrockInstrumentor",
            "google_genai:GoogleGenAIInstrumentor",
        )
        | {"app": f"{_WORKER}.adapters:Decorators", "mcp": "genaitrace_mcp:MCPInstrumentor"},
        {_OUR_CAPTURE: "NO_CONTENT"},
        {_OUR_CAPTURE: "SPAN_ONLY"},
    ),
    OFFICIAL: Contender(
        "official",
        _each(
            "opentelemetry.instrumentation.",
            "genai.openai:OpenAIInstrumentor",
            "genai.anthropic:AnthropicInstrumentor",
            "genai.bedrock:BedrockInstrumentor",
            "google_genai:GoogleGenAiSdkInstrumentor",
        ),
        {_THEIR_CAPTURE: "NO_CONTENT"},
        {_THEIR_CAPTURE: "SPAN_ONLY"},
    ),
    "openai-v2": Contender(
        "openai-v2",
        {"openai": "opentelemetry.instrumentation.openai_v2:OpenAIInstrumentor"},
        _LATEST | {_THEIR_CAPTURE: "NO_CONTENT"},
        _LATEST | {_THEIR_CAPTURE: "SPAN_ONLY"},
    ),
    "openllmetry": Contender(
        "openllmetry",
        _each(
            "opentelemetry.instrumentation.",
            "openai:OpenAIInstrumentor",
            "anthropic:AnthropicInstrumentor",
            "bedrock:BedrockInstrumentor",
            "google_generativeai:GoogleGenerativeAiInstrumentor",
        ),
        {"TRACELOOP_TRACE_CONTENT": "false"},
        {"TRACELOOP_TRACE_CONTENT": "true"},
    ),
    "openinference": Contender(
        "openinference",
        _each(
            "openinference.instrumentation.",
            "openai:OpenAIInstrumentor",
            "anthropic:AnthropicInstrumentor",
            "bedrock:BedrockInstrumentor",
            "google_genai:GoogleGenAIInstrumentor",
        ),
        {f"OPENINFERENCE_HIDE_{name}": "true" for name in _HIDDEN},
        {},
    ),
    "logfire": Contender(
        "logfire", dict.fromkeys(("openai", "anthropic"), f"{_WORKER}.adapters:Logfire"), None, {}, adapted=True
    ),
    "native": Contender(
        "genaitrace",
        {"anthropic": f"{_WORKER}.adapters:AnthropicNative"},
        {},
        {"ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE": "content"},
    ),
}
PEERS = tuple(name for name in CONTENDERS if name not in (FLOOR, OURS))
