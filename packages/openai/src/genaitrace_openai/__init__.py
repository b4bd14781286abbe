"""OpenTelemetry tracing for the OpenAI SDK."""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["OpenAIInstrumentor"]


class OpenAIInstrumentor(Instrumentor):
    requirement = "openai>=1.66"

    def install(self, hooks: Hooks) -> None:
        pass
