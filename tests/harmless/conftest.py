"""Runs a scenario untraced and traced, and fails if the application could tell the difference."""

import gc
import pkgutil
from contextlib import ExitStack

import pytest

import genaitrace
from genaitrace.setup import isolated
from genaitrace_pytest.telemetry import Telemetry
from tests.harmless.apis import APIS
from tests.harmless.observing import described, observing

_EVERY_OPTION = {"capture": "SPAN_AND_EVENT", "redact": str.upper, "max_content_length": 256, "chunk_timing": True}
_ELSEWHERE = Telemetry()


@pytest.fixture(autouse=True, scope="module")
def _patched_once():
    """Otherwise the `genai` fixture would patch every SDK for each test."""
    with isolated():
        yield


@pytest.fixture(autouse=True)
def _own_garbage():
    """No collection starts by itself, so that each run of a scenario finalises at the same points."""
    gc.disable()
    yield
    gc.collect()
    gc.enable()


@pytest.fixture(params=APIS)
def api(request, mode, server):
    """One client serves every run of a scenario."""
    with ExitStack() as exits:
        yield APIS[request.param](mode, server, exits)


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


@pytest.fixture
def compare(api, genai, mode, server):
    """A decorator that runs a function at once: untraced, with every option on, and with the default settings.

    What it returns is compared too. The function's name is bound to its last result, and `genai` holds what the
    last run recorded. A scenario that expects an error catches it with `outcome`.
    """

    def run(scenario):
        mode.settle()
        with observing(server) as seen:
            result = scenario()
            seen["result"] = described(result)
            mode.settle()
        server.replies.clear()
        return seen, result

    def untraced(scenario):
        instrumentor = pkgutil.resolve_name(api.instrumentor)()
        instrumentor.uninstrument()
        seen, _ = run(scenario)
        instrumentor.instrument(skip_dep_check=True)
        # These come from an SDK's own tracing, which ours replaces.
        seen["log"] = [line for line in seen["log"] if not line[0].startswith("opentelemetry")]
        return seen

    def check(scenario, expected):
        seen, result = run(scenario)
        # The application's own decorators are at work in the untraced run too.
        assert [line for line in seen["log"] if line[0].startswith(("genaitrace", "opentelemetry"))] == []
        # Whether a dropped socket is reported depends on the order of finalisers, so tracing need only add none.
        seen["left open"] |= expected["left open"]
        if seen != expected:  # An SDK gives some notices only the first time in a process.
            expected |= {**untraced(scenario), "left open": expected["left open"]}
        for aspect in expected:
            assert seen[aspect] == expected[aspect], aspect
        return result

    def compare(scenario, *, options=True):
        expected = untraced(scenario)
        if options:
            with isolated(**_ELSEWHERE.providers):
                genaitrace.configure(**_EVERY_OPTION)
                _ELSEWHERE.clear()
                check(scenario, expected)
            assert not _ELSEWHERE.open_spans
        genai.clear()
        return check(scenario, expected)

    return compare
