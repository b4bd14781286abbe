import pytest
from opentelemetry.context import get_current
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_OFF

import genaitrace
from genaitrace.operations.agents import start_tool_loop
from genaitrace.telemetry import DEFAULT
from tests.core.model import ask, start

INCOMPLETE = "genaitrace.usage.incomplete"


def tokens(span):
    return span.attributes.get("gen_ai.usage.input_tokens"), span.attributes.get("gen_ai.usage.output_tokens")


def counts(genai, name):
    points = (genai.metrics.get(f"gen_ai.invoke_agent.{kind}_calls", []) for kind in ("inference", "tool"))
    return [point.sum for each in points for point in each if point.attributes["gen_ai.agent.name"] == name]


def test_totals_include_sub_agents_and_counts_do_not(genai):
    with genaitrace.agent("outer"):
        ask()
        with genaitrace.tool("delegate"), genaitrace.agent("inner"):
            ask()
            ask(stream=True)

    assert tokens(genai.span("invoke_agent outer")) == (30, 15)
    assert tokens(genai.span("invoke_agent inner")) == (20, 10)
    assert INCOMPLETE not in genai.span("invoke_agent outer").attributes
    assert (counts(genai, "outer"), counts(genai, "inner")) == ([1, 1], [2, 0])
    assert sorted(point.sum for point in genai.metrics["gen_ai.client.token.usage"]) == [15, 30]


@pytest.mark.parametrize("provider", [None, "acme"], ids=["local", "hosted"])
def test_a_run_that_only_delegates_has_no_counts_and_an_idle_one_has_zeros(genai, provider):
    with genaitrace.workflow("router"), genaitrace.agent("worker", provider=provider):
        pass
    with genaitrace.agent("idle"):
        pass

    assert (counts(genai, "router"), counts(genai, "idle")) == ([], [0, 0])


def test_a_call_without_usage_marks_every_total_above_it(genai):
    with genaitrace.workflow("w"), genaitrace.agent("a"):
        ask()
        ask(stream=True, usage=None)

    for name in ("invoke_workflow", "invoke_agent"):
        assert (tokens(genai.span(name)), genai.span(name).attributes[INCOMPLETE]) == ((10, 5), True)


def test_a_refused_call_is_counted_and_leaves_the_total_complete(genai):
    with genaitrace.agent("a"):
        call = start()
        call.record.unbilled = True
        call.end(PermissionError())

    assert counts(genai, "a") == [1, 0]
    assert INCOMPLETE not in genai.span("invoke_agent").attributes


def test_an_agent_that_ends_before_its_stream_says_that_its_total_is_incomplete(genai):
    with genaitrace.agent("a"):
        call = start(stream=True)
    call.end()

    assert genai.span("invoke_agent").attributes[INCOMPLETE] is True


def test_an_unsampled_run_still_has_its_metrics(genai):
    genaitrace.configure(tracer_provider=TracerProvider(ALWAYS_OFF, shutdown_on_exit=False))

    with genaitrace.agent("a"):
        ask()
        with genaitrace.tool("t"):
            pass

    assert counts(genai, "a") == [1, 1]
    assert genai.metrics["gen_ai.execute_tool.duration"][0].attributes["gen_ai.agent.name"] == "a"


def test_the_agents_name_is_there_from_the_start_and_ends_with_its_block(genai):
    with genaitrace.agent("outer"):
        with genaitrace.agent("inner"), genaitrace.tool("first") as call:
            assert call.span.attributes["gen_ai.agent.name"] == "inner"
        with genaitrace.plan():
            pass
    with genaitrace.tool("last"):
        pass

    assert genai.span("plan").name == "plan outer"
    assert "gen_ai.agent.name" not in genai.span("execute_tool last").attributes


@pytest.mark.parametrize(
    ("block", "own_run"), [(genaitrace.agent, False), (genaitrace.workflow, True), (genaitrace.tool, True)]
)
def test_an_sdks_tool_loop_is_a_run_unless_an_agent_covers_it(genai, block, own_run):
    with genaitrace.agent("outer"), block("around"):
        if loop := start_tool_loop(DEFAULT, get_current(), "m"):
            loop.end()

    assert ("invoke_agent" in [span.name for span in genai.spans]) is own_run
