"""OpenTelemetry tracing for MCP clients and servers."""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["MCPInstrumentor"]


class MCPInstrumentor(Instrumentor):
    requirement = "mcp>=2.0"

    def install(self, hooks: Hooks) -> None:
        pass
