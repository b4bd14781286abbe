"""Reading wire formats. Nothing here does I/O or calls OpenTelemetry or an SDK."""
