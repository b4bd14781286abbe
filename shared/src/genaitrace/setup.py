"""Turning tracing on and off, and settings in code."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from genaitrace import guard, pricing, settings
from genaitrace.telemetry import DEFAULT, PROVIDER_KEYWORDS

if TYPE_CHECKING:
    from opentelemetry.logs import LoggerProvider
    from opentelemetry.metrics import MeterProvider
    from opentelemetry.trace import TracerProvider

    from genaitrace.content.hooks import ContentHook
    from genaitrace.hooks.instrumentor import Instrumentor


class Providers(TypedDict, total=False):
    tracer_provider: "TracerProvider | None"
    meter_provider: "MeterProvider | None"
    logger_provider: "LoggerProvider | None"


class Options(Providers, total=False):
    capture: settings.CaptureMode | None
    metrics: settings.MetricSet | None
    span_content: settings.SpanContent | None
    tool_definitions: bool | None
    max_content_length: int | None
    chunk_timing: bool | None
    stream_usage: bool | None
    cost: bool | None
    prices: Mapping[str, Any] | None
    provider_names: Mapping[str, str] | None
    redact: Callable[[str], str] | None
    content_hook: "ContentHook | str | None"
    upload_base_path: str | PathLike[str] | None
    upload_format: settings.UploadFormat | None
    upload_max_queue_size: int | None


def configure(**options: Unpack[Options]) -> None:
    """Change the settings and providers that are given, and leave the rest.

    A value here beats the environment, and `None` withdraws it. A bad value raises and changes nothing.
    """
    changes: dict[str, Any] = dict(options)
    providers = {keyword: changes.pop(keyword) for keyword in PROVIDER_KEYWORDS if keyword in changes}
    for keyword, provider in providers.items():
        if provider is not None and not hasattr(provider, f"get_{keyword.removesuffix('_provider')}"):
            raise ValueError(f"{keyword} must be an OpenTelemetry {keyword.replace('_', ' ')}, not {provider!r}")
    if settings.update(**changes).cost and "cost" in changes:
        pricing.preload()
    if providers:
        DEFAULT.use(DEFAULT.providers | providers)


def instrument(*, skip_dep_check: bool = False, **options: Unpack[Options]) -> None:
    """Trace every installed SDK for which a genaitrace package is installed. Takes the options of `configure`.

    No SDK is imported: each is patched when the program imports it. Calling this again is harmless.
    """
    configure(**options)
    for instrumentor in _instrumentors():
        if not instrumentor.is_instrumented_by_opentelemetry and (skip_dep_check or _supported(instrumentor)):
            instrumentor.instrument(skip_dep_check=True)


def uninstrument() -> None:
    """Stop tracing the SDKs, for clients that already exist too."""
    for instrumentor in _enabled():
        instrumentor.uninstrument()


def flush_uploads(timeout: float = 10.0) -> bool:
    """Wait until the upload hook has tried all that it has queued. `False` if `timeout` seconds were not enough.

    This happens at exit anyway. Call it before the process is frozen or killed, as in a serverless function.
    """
    # Nothing is queued unless the hook has loaded this module, and Python refuses to load it during exit.
    background = sys.modules.get("genaitrace.content.background")
    return background is None or bool(background.flush(timeout))


@contextmanager
def isolated(**providers: Unpack[Providers]) -> Iterator[None]:
    """Trace to these providers with fresh settings, and afterwards put everything back. For tests."""
    before = {instrumentor: instrumentor.hooks.telemetry for instrumentor in _enabled()}
    default_providers = DEFAULT.providers
    with settings.fresh():
        try:
            guard.forget()
            DEFAULT.use({})
            for instrumentor in before:
                instrumentor.hooks.telemetry = DEFAULT
            instrument(**providers)
            yield
        finally:
            DEFAULT.use(default_providers)
            for instrumentor in set(_enabled()) - set(before):
                instrumentor.uninstrument()
            for instrumentor, telemetry in before.items():
                if not instrumentor.is_instrumented_by_opentelemetry:
                    instrumentor.instrument(skip_dep_check=True)
                instrumentor.hooks.telemetry = telemetry


@cache
def _instrumentors() -> "list[Instrumentor]":
    from importlib.metadata import entry_points

    found = []
    for entry in entry_points(group="opentelemetry_instrumentor"):
        if entry.name.startswith("genaitrace_"):
            with guard.guard:
                found.append(entry.load()())
    return found


def _enabled() -> "list[Instrumentor]":
    return [instrumentor for instrumentor in _instrumentors() if instrumentor.is_instrumented_by_opentelemetry]


@cache
def _supported(instrumentor: "Instrumentor") -> bool:
    from opentelemetry.instrumentation.dependencies import get_dependency_conflicts

    conflict = get_dependency_conflicts(instrumentor.instrumentation_dependencies())
    if conflict is not None and conflict.found:
        guard.warn_once("%s is not traced: genaitrace needs %s.", conflict.found, instrumentor.requirement)
    return conflict is None
