"""OpenTelemetry tracing for the Google GenAI SDK."""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["GoogleGenAIInstrumentor"]


class GoogleGenAIInstrumentor(Instrumentor):
    requirement = "google-genai>=1.20"

    def install(self, hooks: Hooks) -> None:
        pass
