"""OpenTelemetry tracing for the Anthropic SDK."""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["AnthropicInstrumentor"]


class AnthropicInstrumentor(Instrumentor):
    requirement = "anthropic>=0.40"

    def install(self, hooks: Hooks) -> None:
        pass
