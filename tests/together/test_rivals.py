"""Beside other instrumentation of the same SDK. Stand-ins take the place of those packages."""

import sys
from types import ModuleType

import pytest
from opentelemetry import trace
from opentelemetry.instrumentation.instrumentor import BaseInstrumentor

import genaitrace
from genaitrace.hooks.rivals import RIVALS
from tests.together import conversation

pytestmark = pytest.mark.parametrize("mode", ["sync"], indirect=True)

SENDERS = {
    "genaitrace_openai": conversation.openai_chat,
    "genaitrace_anthropic": conversation.anthropic_messages,
    "genaitrace_bedrock": conversation.bedrock_converse,
    "genaitrace_google_genai": conversation.google_generate,
}
PAIRS = {rival.module: (ours, rival) for ours, rivals in RIVALS.items() for rival in rivals}
BOTOCORE = PAIRS["opentelemetry.instrumentation.botocore"][1]


def load(monkeypatch, rival, on=True):
    class StandIn(BaseInstrumentor):
        def instrumentation_dependencies(self):
            return ()

        def _uninstrument(self, **options):
            pass

    monkeypatch.setitem(sys.modules, rival.module, module := ModuleType(rival.module))
    if rival.instrumentor:
        setattr(module, rival.instrumentor, StandIn)
        StandIn().instrument()
        if not on:
            StandIn().uninstrument()


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "genaitrace"]


@pytest.mark.parametrize("first", ["ours", "theirs"])
@pytest.mark.parametrize(("ours", "rival"), PAIRS.values(), ids=PAIRS)
def test_one_warning_says_how_to_turn_either_off(genai, line, monkeypatch, caplog, ours, rival, first):
    genaitrace.uninstrument()
    steps = [genaitrace.instrument, lambda: load(monkeypatch, rival)]
    for step in steps if first == "ours" else reversed(steps):
        step()

    for _ in range(2):
        SENDERS[ours](line)

    (warning,) = warnings(caplog)
    assert f"add {ours} to OTEL_PYTHON_DISABLED_INSTRUMENTATIONS" in warning
    assert (
        f"{rival.module}.{rival.instrumentor}().uninstrument()" if rival.instrumentor else "logfire.instrument_"
    ) in warning
    assert len(genai.spans) == 2


def test_one_that_takes_the_calls_away_from_us_is_named_without_a_call(genai, mode, monkeypatch, caplog):
    pytest.importorskip("openai")
    genaitrace.uninstrument()
    load(monkeypatch, PAIRS["openinference.instrumentation.openai"][1])

    genaitrace.instrument()

    assert len(warnings(caplog)) == 1


def test_one_that_is_off_is_not_named(genai, line, monkeypatch, caplog):
    load(monkeypatch, BOTOCORE, on=False)

    conversation.bedrock_converse(line)

    assert warnings(caplog) == []


def test_botocores_is_not_named_while_only_other_services_are_called(genai, mode, server, monkeypatch, caplog):
    session = pytest.importorskip("botocore.session").get_session()
    genaitrace.uninstrument()
    load(monkeypatch, BOTOCORE)
    genaitrace.instrument()
    server.queue({"QueueUrls": []})

    session.create_client("sqs", endpoint_url=server.url).list_queues()

    assert warnings(caplog) == []


def test_a_provider_that_another_library_keeps_behind_its_own_proxy_gets_our_spans(genai, line, monkeypatch):
    class ProxyTracerProvider(trace.TracerProvider):
        def get_tracer(self, *args, **kwargs):
            return genai.tracer_provider.get_tracer(*args, **kwargs)

    monkeypatch.setattr(trace, "_TRACER_PROVIDER", ProxyTracerProvider())
    genaitrace.configure(tracer_provider=None, meter_provider=None, logger_provider=None)

    conversation.openai_chat(line)

    assert genai.span("chat")
