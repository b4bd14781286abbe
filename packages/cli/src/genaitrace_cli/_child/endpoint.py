"""Choose the exporter that the standard OTLP variables ask for. It reads the rest of them itself."""

from importlib.metadata import entry_points
from typing import Any

from genaitrace.settings import environment

from .._spool import Writer

_EXPORTERS = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc", "http/json": "otlp_json_http"}
_GRPC_PORT = ":4317"


def exporter_for(signal: str, spool: Writer) -> Any:
    """Return an exporter for `traces`, `metrics` or `logs`, or None if that signal has nowhere to go."""
    endpoint = _otlp_setting(signal, "ENDPOINT")
    if not endpoint or "otlp" not in (environment(f"OTEL_{signal.upper()}_EXPORTER").lower() or "otlp"):
        return None
    usual = "grpc" if endpoint.rstrip("/").endswith(_GRPC_PORT) else "http/protobuf"
    protocol = _otlp_setting(signal, "PROTOCOL").lower() or usual
    if not (name := _EXPORTERS.get(protocol)):
        spool.note(f"not exporting: the OTLP protocol {protocol!r} is none of {', '.join(_EXPORTERS)}")
        return None
    try:
        return entry_points(group=f"opentelemetry_{signal}_exporter")[name].load()()
    except KeyError:
        spool.note(f"not exporting over {protocol}: install opentelemetry-exporter-{name.replace('_', '-')}")
    except Exception as error:
        spool.note(f"not exporting {signal}: {error}")
    return None


def _otlp_setting(signal: str, name: str) -> str:
    return environment(f"OTEL_EXPORTER_OTLP_{signal.upper()}_{name}") or environment(f"OTEL_EXPORTER_OTLP_{name}")
