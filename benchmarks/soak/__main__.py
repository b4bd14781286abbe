"""Put genaitrace under load on all four providers, and exit with 1 if a check fails. See docs/overhead.md."""

import argparse
import faulthandler
import gc
import logging
import multiprocessing
import os
import sys
from collections.abc import Iterator
from time import monotonic

from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.trace import TracerProvider

import genaitrace
from benchmarks import offline, workloads
from benchmarks.soak import plans
from benchmarks.soak.audit import Audit, LoggedProblems
from benchmarks.soak.memory import live_bytes
from benchmarks.soak.retention import retained
from benchmarks.soak.traffic import TASKS, THREADS, Traffic
from benchmarks.workloads.shapes import USAGE, Shape

Check = tuple[bool, str]
_MOST_GROWTH, _MOST_RETAINED = 1_000_000, 16_000
_SHORTEST_WARM_UP = 2000
_SECONDS_FOR_CHILD = _SECONDS_TO_WIND_DOWN = 120


def _accounts(audit: Audit, calls: int) -> Iterator[Check]:
    totals, measured = audit.totals, audit.metric_totals()
    fates = ", ".join(f"{count} {fate}" for fate, count in audit.fates.most_common())
    yield totals["calls"] == calls, f"{totals['calls']} of {calls} calls made in time: {fates}"
    yield (
        totals["spans"] == measured["calls"] == totals["calls"] and not audit.open,
        f"{totals['spans']} spans ended, {len(audit.open)} left open, {measured['calls']} durations recorded",
    )
    for side in ("input", "output"):
        sent, on_spans = totals[f"server_{side}"], totals[f"span_{side}"]
        yield (
            sent == on_spans == measured[side],
            f"{side} tokens: {sent} from the server, {on_spans} on spans, {measured[side]} in metrics",
        )
    yield not totals["wrong_parents"], f"{totals['wrong_parents']} wrong parents"
    for plan in set(map(str, audit.open.values())):
        yield False, f"left open: {plan}"
    for problem, count in audit.problems.most_common():
        yield False, f"{count} times, {problem}"


def _load(audit: Audit, traffic: Traffic, calls: int, seed: str) -> Iterator[Check]:
    warm_up = max(calls // 10, min(calls // 2, _SHORTEST_WARM_UP))
    traffic.run(warm_up, f"{seed} warm-up")
    before = live_bytes()
    traffic.run(calls - warm_up, seed)
    after = live_bytes()
    yield from _accounts(audit, calls)
    growth = after.total() - before.total()
    most = ", ".join(f"{size} in {kind}" for kind, size in (after - before).most_common(3))
    yield growth < _MOST_GROWTH, f"memory grew by {growth} bytes after {warm_up} calls of warm-up ({most})"


def _fork(audit: Audit, traffic: Traffic, made: int, calls: int, seed: str) -> Iterator[Check]:
    """Fork with a stream of each provider half read. They are the parent's to end, even when the child drops them."""
    streams = []
    for provider in workloads.PROVIDERS:
        plan = plans.Plan(provider, False, True, "dropped", "none", plans.USAGES[0])
        with traffic.carrying_out(plan):
            streams.append(iter(traffic.start(plan)))
            next(streams[-1])

    def child() -> None:
        audit.disown_open_calls()
        streams.clear()
        traffic.run(calls, f"{seed} child")
        sys.exit(not _report("child", _accounts(audit, made + calls)))

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(_SECONDS_FOR_CHILD)
    hung = process.is_alive()
    process.kill()
    yield process.exitcode == 0, "the child hung" if hung else f"the child exited with {process.exitcode}"
    streams.clear()
    gc.collect()
    yield not audit.open, f"{len(audit.open)} of the parent's half-read streams left open once dropped"


def _long_streams(chunks: int) -> Iterator[Check]:
    for provider in workloads.PROVIDERS:
        for is_async in (False, True):
            plans.CURRENT.set(plans.Plan(provider, is_async, True, "completed", "none", USAGE))
            shape = Shape(chunks=chunks, is_async=is_async)
            genaitrace.uninstrument()
            os.environ["ANTHROPIC_OPEN_TELEMETRY"] = "false"  # A bare call is to make no span of the SDK's own.
            bare = retained(provider, shape)
            del os.environ["ANTHROPIC_OPEN_TELEMETRY"]
            genaitrace.instrument(capture="NO_CONTENT")
            extra = retained(provider, shape) - bare
            name = f"{provider} {'async' if is_async else 'sync'}"
            yield extra < _MOST_RETAINED, f"{name} retains {extra} bytes more than the bare SDK after {chunks} chunks"


def _report(stage: str, checks: Iterator[Check]) -> bool:
    outcomes = []
    for passed, text in checks:
        print(f"{'ok  ' if passed else 'FAIL'}  {stage}: {text}", flush=True)
        outcomes.append(passed)
    return all(outcomes)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--calls", type=int, default=100_000, help="default: 100000")
    parser.add_argument("--chunks", type=int, default=20_000, help="the length of the long streams (default: 20000)")
    parser.add_argument("--seconds", type=int, default=1200, help="fail if it takes longer (default: 1200)")
    parser.add_argument("--capture", choices=("NO_CONTENT", "SPAN_ONLY"), default="NO_CONTENT", help="under load")
    parser.add_argument("--seed", default="0")
    options = parser.parse_args()
    if min(options.calls, options.chunks, options.seconds) < 1:
        parser.error("--calls, --chunks and --seconds must be positive")

    offline.refuse_network()
    os.environ.clear()  # No real key, exporter or setting may reach the run.
    os.environ.update(offline.VARIABLES)
    faulthandler.dump_traceback_later(options.seconds + _SECONDS_TO_WIND_DOWN, exit=True)  # For a deadlock.
    started, audit, tracers = monotonic(), Audit(), TracerProvider()
    tracers.add_span_processor(audit)
    trace.set_tracer_provider(tracers)
    metrics.set_meter_provider(MeterProvider([audit.reader]))
    logging.getLogger().addHandler(LoggedProblems(audit))
    sys.unraisablehook = lambda event: audit.problem(f"a finaliser raised {event.exc_type.__name__}")
    genaitrace.instrument(capture=options.capture)
    traffic = Traffic(audit, tracers.get_tracer("application"), started + options.seconds)

    print(f"{options.calls} calls from {TASKS} tasks and {THREADS} threads", flush=True)
    calls_in_child = max(options.calls // 100, TASKS)
    passed = [
        _report("load", _load(audit, traffic, options.calls, options.seed)),
        _report("fork", _fork(audit, traffic, audit.totals["calls"], calls_in_child, options.seed)),
        _report("stream", _long_streams(options.chunks)),
    ]
    print(f"{'Passed' if all(passed) else 'Failed'} in {monotonic() - started:.0f} s")
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
