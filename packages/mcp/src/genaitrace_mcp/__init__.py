"""OpenTelemetry tracing for MCP clients and servers."""
