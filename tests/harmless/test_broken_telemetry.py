"""Telemetry that fails, or that nobody wants."""

import pytest
from opentelemetry.metrics import NoOpMeterProvider
from opentelemetry.sdk.metrics import Histogram
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_OFF
from opentelemetry.trace import NoOpTracerProvider

import genaitrace
from genaitrace.formats.mapper import Mapper
from tests.harmless.apis import APIS, ONE_OF_EACH_SDK
from tests.harmless.checks import DURATION, once_per_sdk, outcome
from tests.harmless.observing import described

SECRET = "The prompt, as an error might quote it."


def broken(*args, **kwargs):
    raise RuntimeError(SECRET)


def descendants(kind):
    return [each for child in kind.__subclasses__() for each in (child, *descendants(child))]


def break_mappers(genai, patch):
    for mapper in descendants(Mapper):
        for name in {"read_request", "read_reply", "read_chunk", "rebuild"} & vars(mapper).keys():
            patch.setattr(mapper, name, broken)


def break_processor(method):
    return lambda genai, patch: genai.tracer_provider.add_span_processor(type("", (SpanProcessor,), {method: broken})())


def break_sinks(genai, patch):
    for histogram in descendants(Histogram):
        patch.setattr(histogram, "record", broken)
    patch.setattr(genai.logger_provider._multi_log_record_processor, "on_emit", broken)


BREAKAGES = {
    "mappers": break_mappers,
    "span_start": break_processor("on_start"),
    "span_end": break_processor("on_end"),
    "metrics_and_events": break_sinks,
    "hooks": lambda genai, patch: genaitrace.configure(redact=broken, content_hook=broken),
}


@pytest.fixture
def converse(api, server):
    def converse():
        server.queue(api.whole(), api.streamed(), api.refusal(401))
        return described([api.ask(), api.ask(stream=True), outcome(api.ask)])

    return converse


@pytest.mark.parametrize(
    ("api", "breakage"),
    [(api, breakage) for breakage in BREAKAGES for api in (APIS if breakage == "mappers" else ONE_OF_EACH_SDK)],
    indirect=["api"],
)
def test_a_fault_in_telemetry_costs_the_application_nothing(
    genai, converse, server, monkeypatch, caplog, faults, breakage
):
    expected = converse()
    genaitrace.configure(capture="SPAN_AND_EVENT", chunk_timing=True)
    BREAKAGES[breakage](genai, monkeypatch)

    assert converse() == expected

    lines = [record.getMessage() for record in caplog.records if record.name == "genaitrace"]
    assert len(server.requests) == 6
    assert caplog.records  # Newer versions of OpenTelemetry catch and log a processor's faults themselves.
    assert len(lines) == len(set(lines))
    assert SECRET not in str(lines)
    if breakage == "span_start":
        genai.clear()  # The SDK gives no span back, though the processors before the faulty one saw it start.
    else:
        assert len(genai.spans) == 6


@once_per_sdk
def test_an_unsampled_call_has_its_metrics_and_its_content_is_not_read(genai, converse):
    expected, read = converse(), []
    genai.clear()
    unsampled = TracerProvider(sampler=ALWAYS_OFF, shutdown_on_exit=False)
    genaitrace.configure(tracer_provider=unsampled, capture="SPAN_ONLY", redact=read.append)

    assert converse() == expected
    assert (genai.spans, read) == ([], [])
    assert sum(point.count for point in genai.metrics[DURATION]) == 6


@once_per_sdk
@pytest.mark.parametrize(
    "providers", [(None, None), (NoOpTracerProvider(), NoOpMeterProvider())], ids=["unset", "no_op"]
)
def test_calls_work_without_opentelemetrys_sdk(genai, converse, caplog, providers):
    expected = converse()
    genai.clear()
    genaitrace.configure(tracer_provider=providers[0], meter_provider=providers[1], logger_provider=None)
    genaitrace.configure(capture="SPAN_AND_EVENT")

    assert converse() == expected
    assert (genai.spans, caplog.records) == ([], [])
