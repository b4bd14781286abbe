"""OpenTelemetry tracing for the OpenAI SDK."""
