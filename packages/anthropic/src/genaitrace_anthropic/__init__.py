"""OpenTelemetry tracing for the Anthropic SDK."""
