"""OpenTelemetry tracing for programs that call language models."""

from genaitrace.setup import configure, instrument, uninstrument
from genaitrace.version import __version__

__all__ = ["__version__", "configure", "instrument", "uninstrument"]
