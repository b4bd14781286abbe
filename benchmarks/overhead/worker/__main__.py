"""Takes a job as JSON, and prints its figures as JSON."""

import asyncio
import gc
import json
import logging
import os
import pkgutil
import sys
from collections import deque
from contextlib import ExitStack
from dataclasses import asdict
from time import process_time
from typing import Any

from opentelemetry import trace

from benchmarks import offline, workloads
from benchmarks.overhead.contenders import CONTENDERS, OFFICIAL, OURS
from benchmarks.overhead.results import Figure
from benchmarks.overhead.scenarios import MODES, UNITS, Group
from benchmarks.overhead.worker import sink, timing
from benchmarks.overhead.worker.checks import check
from benchmarks.overhead.worker.memory import measure_peak
from benchmarks.overhead.worker.patches import Patches
from benchmarks.workloads.shapes import SHAPES, USAGE, Call, Shape
from benchmarks.workloads.transports import Constant

# The shapes that are not timed in pairs, and the call that is checked in place of each.
_STAND_INS = {"import": "chat", "memory": "stream"}


def _whole_call(provider: str, shape: Shape) -> Call:
    """A function that makes one call on a client of its own, and reads the reply to its end."""
    workload = workloads.load(provider)
    call = workload.caller(shape, Constant(workload.reply(shape, USAGE)))

    async def read_stream() -> None:
        async for _ in await call():
            pass

    if shape.is_async:
        loop, start = asyncio.new_event_loop(), read_stream if shape.chunks else call
        return lambda: loop.run_until_complete(start())
    return (lambda: deque(call(), maxlen=0)) if shape.chunks else call


def _instrument(name: str, group: Group) -> Any:
    contender = CONTENDERS[name]
    options: dict[str, object] = {"provider": group.provider, "mode": group.mode} if contender.adapted else {}
    if (name, group.provider) == (OFFICIAL, "google"):
        options["skip_dep_check"] = True  # It declares google-genai<3.
    instrumentor = pkgutil.resolve_name(contender.instrumentors[group.provider])()
    instrumentor.instrument(**options)
    return instrumentor


def _enter_mode(name: str, mode: str, blocks: ExitStack) -> None:
    """Apply the mode's settings, and open the block that all its calls are made in."""
    if name == OURS:
        import genaitrace

        genaitrace.configure(**MODES[mode].settings)  # type: ignore[arg-type]
        if mode == "in-agent":
            blocks.enter_context(genaitrace.conversation("conversation-1"))
            blocks.enter_context(genaitrace.agent("pilot"))
    elif mode == "in-agent":
        blocks.enter_context(trace.get_tracer(name).start_as_current_span("invoke_agent pilot"))
    if mode == "suppressed":
        from opentelemetry.instrumentation.utils import suppress_instrumentation

        blocks.enter_context(suppress_instrumentation())


def _prepare(
    name: str, group: Group, shape_name: str, bare: Call | None, patches: Patches
) -> tuple[Figure, timing.Comparison | None]:
    shape, scenario = SHAPES[_STAND_INS.get(shape_name, shape_name)], group.scenario(shape_name)
    patches.switch(True)
    call = _whole_call(group.provider, shape)  # A second client, since some contenders hook a client as it is made.
    figure = check(call, shape, name, scenario)
    if not patches.found and not MODES[group.mode].emits:
        figure.broken = "nothing was patched"
    if bare is None:
        return figure, None
    # Two clients differ by about 1% through memory layout alone, so share one where that gives the same telemetry.
    shared = check(bare, shape, name, scenario)
    if (shared.spans or name == OURS) and (shared.spans, shared.records) == (figure.spans, figure.records):
        call = bare
    return figure, timing.Comparison(bare, call, patches.switch, figure)


def measure(name: str, group: Group, seconds: float) -> list[Figure]:
    logging.getLogger().addHandler(sink.WARNINGS)
    if name != "logfire" and group.mode != "nosdk":
        sink.set_providers(group.mode)
    if "import" in group.shapes:
        # Some peers import aiobotocore whenever it is installed, which a boto3 user would not pay for.
        sys.modules["aiobotocore"] = None  # type: ignore[assignment]
    plain = "chat" if group.provider in workloads.PROVIDERS else "tool"
    bare = {s: _whole_call(group.provider, SHAPES[s]) for s in (plain, *group.shapes) if s not in UNITS}
    for call in bare.values():
        call()  # Loads whatever the SDK loads lazily, which is then not counted as the contender's import.
    if group.provider == "google":
        timing.subtract_google_converters()
    patches = Patches()
    gc.freeze()
    gc.disable()
    started = process_time()
    instrumentor = _instrument(name, group)
    import_milliseconds = (process_time() - started) * 1e3
    patches.find()
    _pinned = [float(n) for n in range(500_000)][::5000]  # Keeps allocator arenas mapped, or page faults swamp `embed`.

    figures, comparisons = {}, []
    with ExitStack() as blocks:
        _enter_mode(name, group.mode, blocks)
        for shape in group.shapes:
            try:
                figures[shape], comparison = _prepare(name, group, shape, bare.get(shape), patches)
            except Exception as error:
                figures[shape] = Figure(name, group.scenario(shape), broken=f"raised {error!r:.120}")
            else:
                comparisons += [comparison] if comparison else []
        timing.take_turns(comparisons, seconds)
    patches.switch(True)
    gc.enable()
    if "import" in figures:
        figures["import"].value = import_milliseconds
    if "memory" in figures:
        measure_peak(_whole_call(group.provider, SHAPES["memory"]), figures["memory"])

    instrumentor.uninstrument()
    spans_before = sink.SINK.spans
    _whole_call(group.provider, SHAPES[plain])()
    if sink.SINK.spans > spans_before:
        figures[group.shapes[0]].notes.append("uninstrument() leaves hooks")
    return list(figures.values())


if __name__ == "__main__":
    offline.refuse_network()
    task = json.loads(sys.argv[1])
    measured = measure(task["contender"], Group(*task["group"]), task["seconds"])
    print(json.dumps([asdict(figure) for figure in measured]), flush=True)
    os._exit(0)  # Tearing down the SDKs' modules would add a second to every job.
