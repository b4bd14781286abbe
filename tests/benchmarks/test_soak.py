import math

import pytest
from opentelemetry import trace

import genaitrace
from benchmarks.soak import plans
from benchmarks.soak.audit import Audit
from benchmarks.soak.traffic import Traffic


@pytest.fixture
def audit(genai):
    audit = Audit()
    genai.providers["tracer_provider"].add_span_processor(audit)
    return audit


@pytest.fixture
def traffic(genai, audit):
    return Traffic(audit, genai.tracer, deadline=math.inf)


def test_a_short_soak_accounts_for_every_call(audit, traffic):
    traffic.run(300, "seed")

    assert not audit.problems
    assert audit.totals["spans"] == audit.totals["calls"] == 300
    assert audit.totals["span_input"] == audit.totals["server_input"] > 0
    assert len(audit.fates) > 3


def test_the_soak_notices_a_missing_span_and_a_wrong_parent(genai, audit, traffic):
    for block in (genaitrace.suppress(), trace.use_span(genai.tracer.start_span("stray"), end_on_exit=True)):
        plan = plans.Plan("bedrock", False, False, "completed", "none", plans.USAGES[0])
        with traffic.carrying_out(plan), block:
            traffic.start(plan)

    assert list(audit.problems) == [f"0 spans started: {plan}", f"wrong parent: {plan}"]
