import gc
import os
import subprocess
import sys
import weakref
from importlib.util import find_spec

import pytest
from opentelemetry.metrics import NoOpMeterProvider
from opentelemetry.sdk.trace import SpanProcessor
from opentelemetry.trace import NoOpTracerProvider, StatusCode, get_current_span

import genaitrace
from tests.core.model import ask, chunks, start


def test_the_callers_trace_is_passed_on_when_our_tracer_records_nothing(genai):
    genaitrace.configure(tracer_provider=NoOpTracerProvider())

    with genai.tracer.start_as_current_span("request") as caller, genaitrace.tool("look_up"):
        assert get_current_span().get_span_context() == caller.get_span_context()


class Stream:
    pass


def open_stream():
    call, stream = start(stream=True), Stream()
    call.drop_with(stream)
    call.chunk(next(chunks()))
    return call, stream


def test_only_the_first_ending_counts(genai):
    call = start()

    call.end()
    call.end(TimeoutError())
    call.drop()

    assert genai.span().status.status_code is StatusCode.UNSET
    assert genai.metrics["gen_ai.client.operation.duration"][0].count == 1


def test_a_dropped_stream_ends_as_interrupted_at_its_last_chunk(genai):
    call, stream = open_stream()
    last_chunk = call.active_at

    del stream

    span = genai.span()
    assert (span.end_time, span.status.status_code) == (last_chunk, StatusCode.UNSET)
    assert span.attributes["gen_ai.response.finish_reasons"] == ("interrupted",)


def test_a_stream_collected_inside_the_sdk_is_ended_once_the_sdk_has_let_go(genai):
    streams, seen_inside = [open_stream()[1]], []

    class Collecting(SpanProcessor):
        def on_end(self, span):
            if streams:
                streams.clear()
                seen_inside.extend(genai.open_spans)

    genai.tracer_provider.add_span_processor(Collecting())
    ask(model="other")

    assert (len(seen_inside), genai.open_spans) == (1, [])


@pytest.mark.parametrize("hook", ["on_start", "on_end"])
def test_a_faulty_span_processor_costs_neither_the_result_nor_the_metrics(genai, faults, hook):
    def fail(*args, **kwargs):
        raise RuntimeError

    genai.tracer_provider.add_span_processor(type("Faulty", (SpanProcessor,), {hook: fail})())

    with genaitrace.agent("a"):
        assert genaitrace.tool("t")(lambda: "result")() == "result"
        ask()

    assert genai.metrics["gen_ai.invoke_agent.tool_calls"][0].sum == 1
    assert sum(point.sum for point in genai.metrics["gen_ai.client.token.usage"]) == 15
    genai.clear()


def test_a_faulty_meter_costs_no_span(genai, faults):
    class Faulty(NoOpMeterProvider):
        def get_meter(self, *args, **kwargs):
            raise RuntimeError

    genaitrace.configure(meter_provider=Faulty())

    with genaitrace.agent("a"):
        ask()

    assert len(faults) == 1
    assert genai.span("invoke_agent").attributes["gen_ai.usage.input_tokens"] == 10


def test_a_finished_tool_keeps_none_of_the_applications_objects(genai):
    @genaitrace.tool
    def fails(argument):
        raise KeyError

    argument = Stream()
    reference = weakref.ref(argument)
    gc.disable()
    try:
        try:
            fails(argument)
        except KeyError:
            del argument
        assert reference() is None
    finally:
        gc.enable()


def run(program):
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


PAUSED_AGENT = """
import os, sys, genaitrace
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(formatter=lambda span: span.name + "\\n")))
trace.set_tracer_provider(provider)

@genaitrace.agent
def paused():
    yield

steps = paused()
next(steps)
"""


def test_what_is_still_open_at_exit_is_exported():
    assert run(PAUSED_AGENT) == ["invoke_agent paused"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Needs fork.")
def test_a_forked_child_exports_its_own_spans_and_not_its_parents():
    fork = """
if os.fork():
    os.wait()
else:
    with genaitrace.agent("child"):
        pass
"""
    assert run(PAUSED_AGENT + fork) == ["invoke_agent child", "invoke_agent paused"]


def test_importing_genaitrace_loads_neither_the_application_api_nor_prices():
    program = "import sys, genaitrace; print(*sys.modules, sep='\\n')"

    assert [name for name in run(program) if name.startswith(("genaitrace.api", "genai_prices"))] == []


@pytest.mark.parametrize(
    "occasion", ["genaitrace.configure(cost=True)", "import openai", "genaitrace.agent(lambda: None)()"]
)
def test_prices_are_loaded_before_the_first_call_but_not_by_every_process(occasion):
    if not (find_spec("genai_prices") and find_spec("openai") and find_spec("genaitrace_openai")):
        pytest.skip("Needs genai-prices, and an SDK to trace.")
    program = f"""
import os, sys, genaitrace
from opentelemetry.sdk.trace import TracerProvider
os.environ["GENAITRACE_COST"] = "true"
genaitrace.instrument(tracer_provider=TracerProvider())
print("genai_prices" in sys.modules)
{occasion}
print("genai_prices.data" in sys.modules)
"""
    assert run(program) == ["False", "True"]


def test_uploads_can_be_flushed_at_exit_when_there_are_none():
    assert run("import atexit, genaitrace; atexit.register(lambda: print(genaitrace.flush_uploads()))") == ["True"]


def test_every_public_name_can_be_imported_and_no_other():
    assert all(getattr(genaitrace, name) for name in genaitrace.__all__)
    assert not hasattr(genaitrace, "Block")
