"""OpenTelemetry tracing for the Google GenAI SDK."""
