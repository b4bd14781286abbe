"""OpenTelemetry tracing for MCP clients and servers.

PYTEST_DONT_REWRITE, or pytest warns when this was imported before it started, as under `genaitrace run`.
"""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["MCPInstrumentor"]


class MCPInstrumentor(Instrumentor):
    """Traces the messages that this process sends and receives, in place of the SDK's own spans."""

    requirement = "mcp>=2.0"

    def install(self, hooks: Hooks) -> None:
        def patch_sdk() -> None:
            from genaitrace_mcp import _channels, _receiving, _sending

            for side in (_channels, _sending, _receiving):
                side.install(hooks)

        hooks.when_imported("mcp", patch_sdk)
