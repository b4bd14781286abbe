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
        hooks.when_imported("anthropic", lambda: _trace_requests(hooks))
        hooks.when_imported("anthropic.lib.tools._beta_runner", lambda: _trace_tool_runners(hooks))
        hooks.when_imported("anthropic.lib.tools._beta_session_runner", lambda: _trace_session_runner(hooks))


def _trace_requests(hooks: Hooks) -> None:
    from genaitrace_anthropic._requests import AnthropicHooks

    AnthropicHooks(hooks).install()


def _trace_tool_runners(hooks: Hooks) -> None:
    from genaitrace_anthropic._runners import RunnerHooks

    RunnerHooks(hooks).install()


def _trace_session_runner(hooks: Hooks) -> None:
    from genaitrace_anthropic._runners import trace_session_tools

    trace_session_tools(hooks)
