from decimal import Decimal

import pytest
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

import genaitrace


def test_an_evaluation_judges_the_current_span(genai):
    with genaitrace.agent("a"):
        genaitrace.evaluation("relevance", score=0, label="off_topic", explanation="It quotes the prompt.")

    (event,) = genai.events
    assert (event.event_name, event.span_id) == ("gen_ai.evaluation.result", genai.span().context.span_id)
    assert dict(event.attributes) == {
        "gen_ai.evaluation.name": "relevance",
        "gen_ai.evaluation.score.value": 0.0,
        "gen_ai.evaluation.score.label": "off_topic",
    }


@pytest.mark.parametrize(
    "target",
    [
        lambda span, ids, header: {"span": span},
        lambda span, ids, header: {"span": ids},
        lambda span, ids, header: {"span": f" {header.upper()}\n"},
        lambda span, ids, header: {"trace_id": ids.trace_id, "span_id": ids.span_id},
        lambda span, ids, header: {"trace_id": f"{ids.trace_id:032x}", "span_id": f"0x{ids.span_id:016x}"},
    ],
    ids=["span", "context", "traceparent", "integers", "hexadecimal"],
)
def test_a_span_can_be_judged_later(genai, target):
    carrier = {}
    with genaitrace.agent("judged") as run:
        TraceContextTextMapPropagator().inject(carrier)
    ids = run.span.get_span_context()

    with genaitrace.agent("judge"):
        genaitrace.evaluation("relevance", 1, **target(run.span, ids, carrier["traceparent"]))

    (event,) = genai.events
    assert (event.trace_id, event.span_id, event.trace_flags.sampled) == (ids.trace_id, ids.span_id, True)


def test_a_judged_response_is_not_tied_to_the_judges_span(genai):
    with genaitrace.agent("judge"):
        genaitrace.evaluation("relevance", 1, response_id="r-1")

    (event,) = genai.events
    assert (event.attributes["gen_ai.response.id"], bool(event.span_id)) == ("r-1", False)


def test_the_explanation_is_content(genai):
    genaitrace.configure(capture="EVENT_ONLY", redact=str.upper)

    genaitrace.evaluation("relevance", explanation="on topic")

    assert genai.events[0].attributes["gen_ai.evaluation.explanation"] == "ON TOPIC"


@pytest.mark.parametrize(("score", "value"), [(True, 1.0), (Decimal("0.5"), 0.5), (float("nan"), None), ("good", None)])
def test_a_score_is_a_double_or_absent(genai, score, value):
    genaitrace.evaluation("relevance", score)

    recorded = genai.events[0].attributes.get("gen_ai.evaluation.score.value")
    assert (recorded, type(recorded)) == (value, type(value))


def test_a_failed_evaluation_names_only_the_errors_type(genai):
    genaitrace.evaluation("relevance", error=TimeoutError("secret"))

    assert dict(genai.events[0].attributes) == {"gen_ai.evaluation.name": "relevance", "error.type": "TimeoutError"}
