import asyncio
import re
import sys
from pathlib import Path

import pytest

import genaitrace
from benchmarks import workloads
from benchmarks.overhead import jobs
from benchmarks.overhead.results import Figure
from benchmarks.overhead.scenarios import GROUPS, UNITS
from benchmarks.overhead.worker import checks
from benchmarks.overhead.worker.memory import measure_peak
from benchmarks.overhead.worker.sink import SINK
from benchmarks.workloads.shapes import SHAPES, USAGE, Usage
from benchmarks.workloads.transports import Constant

MODEL_CALLS = {
    (group.provider, shape)
    for group in GROUPS
    for shape in group.shapes
    if group.provider in workloads.PROVIDERS and shape not in UNITS and not shape.endswith("10x")
}


@pytest.fixture
def checked(genai, monkeypatch):
    """Makes a scenario's call under genaitrace, and gives what the benchmark's check says of it."""
    genai.providers["tracer_provider"].add_span_processor(SINK)
    monkeypatch.setattr(checks, "histogram_records", lambda: len(genai.metrics))

    def check(scenario, usage=USAGE):
        provider, shape_name, _ = scenario.split("/")
        workload, shape = workloads.load(provider), SHAPES[shape_name]
        start = workload.caller(shape, Constant(workload.reply(shape, usage)))

        async def async_call():
            reply = await start()
            return [chunk async for chunk in reply] if shape.chunks else reply

        def call():
            if shape.is_async:
                return asyncio.run(async_call())
            return list(start()) if shape.chunks else start()

        return checks.check(call, shape, "genaitrace", scenario)

    return check


@pytest.mark.parametrize(("provider", "shape"), sorted(MODEL_CALLS))
def test_each_call_runs_and_passes_its_check(checked, provider, shape):
    mode = "off" if shape == "embed" else "on"
    genaitrace.configure(capture="SPAN_ONLY" if mode == "on" else "NO_CONTENT")

    figure = checked(f"{provider}/{shape}/{mode}")

    assert (figure.broken, figure.notes) == (None, [])
    assert figure.spans == (shape != "other-service")


def test_wrong_token_counts_disqualify_a_figure(checked):
    assert checked("openai/chat/off", Usage(USAGE.input, 1)).broken == "wrong or missing token counts"


def test_a_missing_span_disqualifies_a_figure(checked):
    with genaitrace.suppress():
        assert checked("openai/chat/off").broken == "no span"


@pytest.mark.parametrize("setting", ["chunk-timing", "event", "span-and-event", "redact", "cost", "in-agent"])
def test_a_setting_that_had_no_effect_disqualifies_a_figure(checked, setting):
    genaitrace.configure(capture="SPAN_ONLY")

    assert checked(f"openai/stream/{setting}").broken == f"{setting} had no effect"


@pytest.mark.parametrize(
    ("capture", "scenario", "note"),
    [("SPAN_ONLY", "openai/chat/off", "content leaked"), ("NO_CONTENT", "openai/chat/on", "content missing")],
)
def test_content_that_goes_against_the_mode_is_noted(checked, capture, scenario, note):
    genaitrace.configure(capture=capture)

    assert checked(scenario).notes == [note]


def test_a_memory_measurement_that_would_never_end_is_stopped():
    def endless():
        while True:
            pass

    measure_peak(endless, figure := Figure("peer", "openai/memory/off"), cpu_seconds=0.01)

    assert (figure.value, figure.broken) == (None, "stopped after 0.01 s of CPU")


def test_a_worker_gives_a_checked_figure_for_each_contender():
    selected = jobs.select(["floor", "genaitrace", "official"], [re.compile("app/tool/on")])

    figures = [figure for job in selected for figure in jobs.run(job, Path(sys.executable), seconds=0.001)]

    assert [(f.contender, f.spans, f.records, f.broken, f.notes, f.pairs > 0) for f in figures] == [
        ("floor", 1, 1, None, [], True),
        ("genaitrace", 1, 1, None, [], True),
    ]
