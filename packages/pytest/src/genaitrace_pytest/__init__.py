"""A pytest fixture for GenAI telemetry, and cassettes that are safe to commit."""
