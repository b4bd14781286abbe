"""OpenTelemetry tracing for the OpenAI SDK.

PYTEST_DONT_REWRITE, or pytest warns when this was imported before it started, as under `genaitrace run`.
"""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["OpenAIInstrumentor"]

# What to install once the application imports each module. Until then neither the SDK nor our mappers are loaded.
_INSTALLERS = {
    "openai": "_client:trace_requests",
    "openai.lib.responses_tool_runner": "_runners:trace_responses_runner",
    "openai.lib.decisions_tool_runner": "_runners:trace_decisions_runner",
    "openai.lib.browser": "_runners:trace_browser",
    "openai.lib.computer": "_runners:trace_computer",
}


class OpenAIInstrumentor(Instrumentor):
    """Traces every client of the OpenAI SDK, and its tool runners."""

    requirement = "openai>=1.66"

    def install(self, hooks: Hooks) -> None:
        for module, installer in _INSTALLERS.items():
            hooks.install_with(module, f"{__name__}.{installer}")
