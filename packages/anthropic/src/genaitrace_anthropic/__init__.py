"""OpenTelemetry tracing for the Anthropic SDK.

PYTEST_DONT_REWRITE, or pytest warns when this was imported before it started, as under `genaitrace run`.
"""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["AnthropicInstrumentor"]


class AnthropicInstrumentor(Instrumentor):
    """Traces every client of the Anthropic SDK, and its tool runners, in place of the SDK's own spans."""

    requirement = "anthropic>=0.40"

    def install(self, hooks: Hooks) -> None:
        hooks.install_with("anthropic", f"{__name__}._requests:trace_requests")
        hooks.install_with("anthropic.lib.tools._beta_runner", f"{__name__}._runners:trace_tool_runners")
        hooks.install_with("anthropic.lib.tools._beta_session_runner", f"{__name__}._runners:trace_session_tools")
