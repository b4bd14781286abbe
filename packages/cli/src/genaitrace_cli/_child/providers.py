"""Record a program's spans and events without taking OpenTelemetry's global providers, which can be set only once.

Every SDK provider that the program makes gets our processor. Until it sets a global one, the API's proxies, which
would do nothing, use stand-ins of ours. A program that looks at the globals thus finds them unset, as without us.
"""

from collections.abc import Callable
from typing import Any

from opentelemetry import metrics, trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from wrapt import register_post_import_hook, wrap_function_wrapper

from genaitrace.hooks.instrumentor import Instrumentor

from .._spool import Writer
from .endpoint import exporter_for
from .recorders import EventRecorder, SpanRecorder

try:
    from opentelemetry.logs import get_logger_provider
    from opentelemetry.logs._internal import ProxyLogger
    from opentelemetry.sdk.logs import LoggerProvider
    from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
except ImportError:  # OpenTelemetry before 1.46
    from opentelemetry._logs import get_logger_provider
    from opentelemetry._logs._internal import ProxyLogger  # type: ignore[import-not-found,no-redef]
    from opentelemetry.sdk._logs import LoggerProvider
    from opentelemetry.sdk._logs.export import BatchLogRecordProcessor

# Short, because a process that a signal kills cannot flush.
_EXPORT_DELAY_MILLISECONDS = 200


def install(spool: Writer) -> None:
    _install_traces(spool)
    _install_events(spool)
    _install_metrics(spool)


def let_program_instrument_again() -> None:
    """An instrumentor that is already on would warn the program, and ignore the providers that it passes."""
    handed_over: set[Instrumentor] = set()

    def instrument(wrapped: Callable[..., Any], instrumentor: Instrumentor, args: Any, kwargs: Any) -> Any:
        if instrumentor.is_instrumented_by_opentelemetry and instrumentor not in handed_over:
            instrumentor.uninstrument()
        handed_over.add(instrumentor)
        return wrapped(*args, **kwargs)

    wrap_function_wrapper(Instrumentor, "instrument", instrument)


def _install_traces(spool: Writer) -> None:
    stand_in = TracerProvider()
    stand_in.add_span_processor(SpanRecorder(spool))
    recorder = SpanRecorder(spool)
    if isinstance(existing := trace.get_tracer_provider(), TracerProvider):
        existing.add_span_processor(recorder)
    elif exporter := exporter_for("traces", spool):
        recorder.forward_to = BatchSpanProcessor(exporter, schedule_delay_millis=_EXPORT_DELAY_MILLISECONDS)
        stand_in.add_span_processor(recorder.forward_to)
        _flush_when_a_worker_ends(recorder.forward_to)
        _when_program_exports(lambda: setattr(recorder, "forward_to", None))
    _after_init(TracerProvider, lambda provider: provider.add_span_processor(recorder))

    # A proxy uses `_noop_tracer` for as long as no global provider is set.
    _stand_in_for(
        trace.ProxyTracer,
        "_noop_tracer",
        lambda proxy: stand_in.get_tracer(
            proxy._instrumenting_module_name, proxy._instrumenting_library_version, proxy._schema_url, proxy._attributes
        ),
    )


def _when_program_exports(callback: Callable[[], None]) -> None:
    """Its own OTLP exporter reads the same variables as ours, so the endpoint would get each span twice."""
    for encoding in ("proto.http", "proto.grpc", "json.http"):
        register_post_import_hook(
            lambda module: _after_init(module.OTLPSpanExporter, lambda exporter: callback()),
            f"opentelemetry.exporter.otlp.{encoding}.trace_exporter",
        )


def _flush_when_a_worker_ends(processor: BatchSpanProcessor | BatchLogRecordProcessor) -> None:
    """A worker that multiprocessing forks runs no `atexit` function, only the finalizers that it has made itself."""

    def register(util: Any) -> None:
        util.register_after_fork(processor, lambda _: util.Finalize(None, processor.force_flush, exitpriority=0))

    register_post_import_hook(register, "multiprocessing.util")


def _install_events(spool: Writer) -> None:
    recorder = EventRecorder(spool)
    _after_init(LoggerProvider, lambda provider: provider.add_log_record_processor(recorder))
    if isinstance(existing := get_logger_provider(), LoggerProvider):
        existing.add_log_record_processor(recorder)
        return
    stand_in = LoggerProvider()
    if exporter := exporter_for("logs", spool):
        processor = BatchLogRecordProcessor(exporter, schedule_delay_millis=_EXPORT_DELAY_MILLISECONDS)
        stand_in.add_log_record_processor(processor)
        _flush_when_a_worker_ends(processor)
    _stand_in_for(
        ProxyLogger,
        "_noop_logger",
        lambda proxy: stand_in.get_logger(proxy._name, proxy._version, proxy._schema_url, proxy._attributes),
    )


def _install_metrics(spool: Writer) -> None:
    if not (exporter := exporter_for("metrics", spool)):
        return
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader

    stand_in = MeterProvider([PeriodicExportingMetricReader(exporter)])

    def bind(create: Callable[..., Any], meter: metrics.Meter, args: Any, kwargs: Any) -> Any:
        instrument = create(*args, **kwargs)
        # Only proxy instruments have this method. The API calls it again if the program sets a provider.
        if hasattr(instrument, "on_meter_set"):
            instrument.on_meter_set(stand_in.get_meter(meter.name, meter.version, meter.schema_url))
        return instrument

    for kind in ("counter", "up_down_counter", "histogram", "gauge"):
        wrap_function_wrapper("opentelemetry.metrics._internal", f"_ProxyMeter.create_{kind}", bind)


def _stand_in_for(proxy_class: type, attribute: str, make: Callable[[Any], object]) -> None:
    _after_init(proxy_class, lambda proxy: setattr(proxy, attribute, make(proxy)))


def _after_init(cls: type, callback: Callable[[Any], object]) -> None:
    def init(wrapped: Callable[..., None], instance: Any, args: Any, kwargs: Any) -> None:
        wrapped(*args, **kwargs)
        callback(instance)

    wrap_function_wrapper(cls, "__init__", init)
