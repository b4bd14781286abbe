"""Where telemetry goes: a tracer, metric instruments and an event logger."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from opentelemetry import metrics, trace
from opentelemetry.context import Context

from genaitrace import names, settings
from genaitrace.instruments import Instruments
from genaitrace.scope import suppressed
from genaitrace.version import __version__

if TYPE_CHECKING:
    from opentelemetry import logs
else:
    try:
        from opentelemetry import logs
    except ImportError:  # Its name before OpenTelemetry 1.46, where importing it became a DeprecationWarning.
        from opentelemetry import _logs as logs

Severity = logs.SeverityNumber
_GLOBAL_PROVIDERS = {
    "tracer_provider": trace.get_tracer_provider,
    "meter_provider": metrics.get_meter_provider,
    "logger_provider": logs.get_logger_provider,
}
PROVIDER_KEYWORDS = tuple(_GLOBAL_PROVIDERS)
_SCOPE = ("genaitrace", __version__)


@cache
def _is_stand_in(kind: type) -> bool:
    """Until an SDK is set up, the API hands out its own providers, which discard everything.

    Another library's proxy, such as Logfire's, has an SDK behind it.
    """
    return "Proxy" in kind.__name__ and kind.__module__.startswith("opentelemetry.")


class Telemetry:
    """Uses the providers it is given and the global ones for the rest, even if those are set later."""

    def __init__(self, **providers: Any) -> None:
        self.use(providers)

    def use(self, providers: Mapping[str, Any]) -> None:
        self.providers = {keyword: provider for keyword, provider in providers.items() if provider is not None}
        self._has_sdk = bool(self.providers)
        for made_from_them in ("tracer", "instruments", "logger"):
            vars(self).pop(made_from_them, None)

    @cached_property
    def tracer(self) -> trace.Tracer:
        return trace.get_tracer(*_SCOPE, self.providers.get("tracer_provider"), names.SCHEMA_URL)

    @cached_property
    def instruments(self) -> Instruments:
        return Instruments(metrics.get_meter(*_SCOPE, self.providers.get("meter_provider"), names.SCHEMA_URL))

    @cached_property
    def logger(self) -> "logs.Logger":
        return logs.get_logger(*_SCOPE, self.providers.get("logger_provider"), names.SCHEMA_URL)

    def listening(self, context: Context) -> bool:
        """Whether an operation that starts in `context` is to be recorded at all."""
        if not self._has_sdk:
            for get_provider in _GLOBAL_PROVIDERS.values():
                if not _is_stand_in(type(get_provider())):
                    self._has_sdk = True
                    break
            else:
                return settings.current().content_hook is not None and not suppressed(context)
        return not (context and suppressed(context))

    def wants_event(self, name: str, severity: Severity, context: Context) -> bool:
        enabled = getattr(self.logger, "enabled", None)  # Since OpenTelemetry 1.45.
        return enabled is None or bool(enabled(context=context, severity_number=severity, event_name=name))

    def emit(self, name: str, severity: Severity, attributes: Mapping[str, Any], context: Context, at: int) -> None:
        self.logger.emit(
            event_name=name,
            severity_number=severity,
            severity_text=severity.name,
            attributes=attributes,
            context=context,
            timestamp=at,
        )


class _Silence(Telemetry):
    def listening(self, context: Context) -> bool:
        return False


DEFAULT = Telemetry()  # For hand-made spans, and for instrumentors that were given no providers.
SILENCE = _Silence()
