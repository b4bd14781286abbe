"""Each test file here runs in the tox environment of its name."""

import os

import pytest

import genaitrace
from genaitrace_pytest._network import loopback_only

# LiteLLM would download its tables on import, and LangSmith would upload runs if the shell says so.
os.environ.update(
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
    LANGSMITH_TRACING_V2="false",
    LANGSMITH_TRACING="false",
)
_reached = []


def _refuse(host):
    _reached.append(host)
    raise OSError(f"Tests stay on loopback, and this one tried to reach {host}.")


def pytest_configure(config):
    """Never undone, since frameworks also call home on import, from threads and at exit."""
    loopback_only(pytest.MonkeyPatch(), _refuse)


@pytest.fixture(autouse=True)
def _nothing_calls_home(_offline):
    """A framework may hide the refusal, so attempts are counted."""
    loopback_only(_offline, _refuse)
    yield
    assert not _reached


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


@pytest.fixture
def compare(genai, server, model):
    """Run a scenario untraced and traced, check that it sent and returned the same, and give what it returned."""

    def run(scenario):
        server.requests.clear()
        model.turns.clear()
        result = scenario()
        return result, [(request.path, request.json, sorted(request.headers)) for request in server.requests]

    def compare(scenario):
        genaitrace.uninstrument()
        expected = run(scenario)
        genai.clear()
        genaitrace.instrument()
        seen = run(scenario)
        assert seen == expected
        return seen[0]

    return compare


@pytest.fixture
def check_tool_loop(genai, model):
    """Check that a tool call and an answer gave one model span each, with the usage that the model reported."""

    def check(provider, stream):
        assert [(turn.calls_tool, turn.streamed) for turn in model.turns] == [(True, stream), (False, stream)]
        ours = [span for span in genai.spans if span.instrumentation_scope.name.startswith("genaitrace")]
        assert len(ours) == len(model.turns)
        for span, turn in zip(ours, model.turns, strict=True):
            assert span.status.is_ok
            assert span.attributes["gen_ai.provider.name"] == provider
            assert span.attributes["gen_ai.usage.input_tokens"] == turn.input
            assert span.attributes["gen_ai.usage.output_tokens"] == turn.output
            assert "interrupted" not in span.attributes["gen_ai.response.finish_reasons"]
        return ours

    return check
