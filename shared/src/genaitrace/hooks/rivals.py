"""Other instrumentation that traces the same requests as a package of ours."""

import sys
from typing import NamedTuple

from genaitrace.guard import guard, warn_once


class Rival(NamedTuple):
    module: str
    instrumentor: str | None = None
    """Its `BaseInstrumentor`. Without one, it counts as on once its module has been imported."""
    entry_point: str | None = None
    bypasses: bool = False
    """Whether, when it is enabled first, it keeps the SDK's own function, so that no call ever reaches our hook."""


_OTEL, _OPENINFERENCE = "opentelemetry.instrumentation.", "openinference.instrumentation."
# Logfire marks only the client that it was given, but imports these private modules just when it is given one.
_LOGFIRE = "logfire._internal.integrations.llm_providers."
RIVALS = {
    "genaitrace_openai": (
        Rival(_OTEL + "genai.openai", "OpenAIInstrumentor", "openai"),
        Rival(_OTEL + "openai_v2", "OpenAIInstrumentor", "openai"),
        Rival(_OTEL + "openai", "OpenAIInstrumentor", "openai"),
        Rival(_OPENINFERENCE + "openai", "OpenAIInstrumentor", "openai", bypasses=True),
        Rival(_LOGFIRE + "openai", bypasses=True),
    ),
    "genaitrace_anthropic": (
        Rival(_OTEL + "genai.anthropic", "AnthropicInstrumentor", "anthropic"),
        Rival(_OTEL + "anthropic", "AnthropicInstrumentor", "anthropic"),
        Rival(_OPENINFERENCE + "anthropic", "AnthropicInstrumentor", "anthropic"),
        Rival(_LOGFIRE + "anthropic", bypasses=True),
    ),
    "genaitrace_bedrock": (
        Rival(_OTEL + "genai.bedrock", "BedrockInstrumentor", "bedrock"),
        Rival(_OTEL + "bedrock", "BedrockInstrumentor", "boto3"),
        Rival(_OPENINFERENCE + "bedrock", "BedrockInstrumentor", "bedrock"),
        Rival(_OTEL + "botocore", "BotocoreInstrumentor", "botocore"),
    ),
    "genaitrace_google_genai": (
        Rival(_OTEL + "google_genai", "GoogleGenAiSdkInstrumentor", "google-genai"),
        Rival(_OTEL + "google_generativeai", "GoogleGenerativeAiInstrumentor", "google_generativeai"),
        Rival(_OPENINFERENCE + "google_genai", "GoogleGenAIInstrumentor", "google_genai"),
    ),
}


def warn_of_rivals(ours: type, called: bool) -> None:
    """Name each rival of this instrumentor that is on. Imports nothing.

    Most wait until the SDK has been `called`, since a program may use botocore's for S3 alone.
    """
    with guard:
        for rival in RIVALS.get(ours.__module__, ()):
            if (called or rival.bypasses) and _is_on(rival):
                warn_once(
                    "%s traces the same requests as %s, so they are counted twice or only by one. "
                    "To keep %s alone, %s. To keep the other, %s.",
                    *(_name(rival), ours.__module__, ours.__module__, _off(rival)),
                    _off(Rival(ours.__module__, ours.__name__, ours.__module__)),
                )


def _is_on(rival: Rival) -> bool:
    module = sys.modules.get(rival.module)
    if module is None or rival.instrumentor is None:
        return module is not None
    # Calling the class would give the same object, but also run its `__init__`, which resets some rivals' settings.
    instance = getattr(getattr(module, rival.instrumentor, None), "_instance", None)
    return instance is not None and bool(instance.is_instrumented_by_opentelemetry)


def _name(rival: Rival) -> str:
    return rival.module.replace(_LOGFIRE, "logfire.instrument_")


def _off(rival: Rival) -> str:
    if rival.instrumentor is None:
        return f"remove the call of {_name(rival)}()"
    return (
        f"call {rival.module}.{rival.instrumentor}().uninstrument(), or under opentelemetry-instrument add "
        f"{rival.entry_point} to OTEL_PYTHON_DISABLED_INSTRUMENTATIONS"
    )
