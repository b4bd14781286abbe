"""OpenTelemetry tracing for programs that call language models."""
