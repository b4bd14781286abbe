"""What runs inside the program that `genaitrace run` starts, and inside the Python processes that it starts in turn."""

import os
from functools import cache
from importlib.util import find_spec

SPOOL_VARIABLE = "GENAITRACE_RUN_SPOOL"


@cache
def start() -> None:
    """Called by our `sitecustomize`, or by `opentelemetry-instrument`, whose own `sitecustomize` hides ours."""
    if not (folder := os.environ.get(SPOOL_VARIABLE)):
        return
    from opentelemetry import trace
    from opentelemetry.instrumentation._semconv import _OpenTelemetrySemanticConventionStability

    import genaitrace
    from genaitrace import settings

    from .._spool import Kind, Writer
    from .providers import install, let_program_instrument_again

    if not settings.environment("GENAITRACE_COST") and find_spec("genai_prices"):
        # `configure` would load the prices at once, in each process, even one that never calls a model.
        settings.update(cost=True)
    spool = Writer(folder)
    install(spool)
    # The core rests while the global providers are unset, unless it is given one. This one follows the global.
    genaitrace.instrument(tracer_provider=trace.get_tracer_provider())
    let_program_instrument_again()
    # The first instrumentor of a process reads OTEL_SEMCONV_STABILITY_OPT_IN for all, and the program may yet set it.
    _OpenTelemetrySemanticConventionStability._initialized = False
    spool.record(Kind.RECORDER_STARTED)
