"""The `genai` fixture, as a user's test sees it."""

import pytest
from opentelemetry import trace

import genaitrace
from genaitrace import names
from genaitrace.content.parts import Message
from tests.kit.schema import check, check_content


@genaitrace.tool
def find_flights(city):
    return [{"to": city}]


def ask_model(genai, input_tokens, output_tokens, cost=None):
    usage = {names.INPUT_TOKENS: input_tokens, names.OUTPUT_TOKENS: output_tokens} | (
        {names.COST: cost} if cost else {}
    )
    genai.tracer.start_span("chat small", attributes={names.OPERATION_NAME: "chat", **usage}).end()


def test_an_agent_called_that_tool_and_stayed_in_budget(genai):
    with genaitrace.agent("support"):
        ask_model(genai, 100, 20, cost=0.25)
        find_flights("Oslo")
        ask_model(genai, 150, 30, cost=0.5)

    assert genai.tools == ["find_flights"]
    assert (genai.tokens.input, genai.tokens.output, genai.tokens.total, genai.cost) == (250, 50, 300, 0.75)
    assert [span.name for span in genai.spans][:3] == [
        "invoke_agent support",
        "chat small",
        "execute_tool find_flights",
    ]
    assert genai.metrics[names.METRIC_TOOL_DURATION][0].count == 1
    assert isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)


def test_a_span_is_found_by_name_or_operation_and_a_miss_shows_the_tree(genai):
    with genaitrace.agent("support"):
        find_flights("Oslo")
        assert [span.name for span in genai.open_spans] == ["invoke_agent support"]

    assert genai.span("execute_tool") is genai.span("execute_tool find_flights")
    with pytest.raises(AssertionError, match=r"(?s)matching 'chat', found 0.*find_flights"):
        genai.span("chat")
    with pytest.raises(AssertionError, match="found 2"):
        genai.span()


def test_the_tree_shows_evaluation_scores(genai):
    with genaitrace.agent("support"):
        genaitrace.evaluation("relevance", 0.5)

    assert "★ relevance: 0.5" in genai.tree


def test_content_is_plain_data(genai):
    find_flights("Oslo")
    assert genai.content(names.TOOL_CALL_RESULT) is None
    genai.clear()

    with genaitrace.capture("SPAN_ONLY"):
        find_flights("Oslo")

    assert genai.content(names.TOOL_CALL_RESULT) == [{"to": "Oslo"}]


def test_events_are_kept_until_cleared(genai):
    messages = [{"role": "user", "parts": [{"type": "text", "content": "Hi"}]}]
    logger = genai.logger_provider.get_logger("test")
    logger.emit(event_name=names.EVENT_DETAILS, attributes={names.INPUT_MESSAGES: messages})

    (event,) = genai.events
    assert (event.event_name, genai.content(names.INPUT_MESSAGES, event)) == (names.EVENT_DETAILS, messages)
    check_content(event)
    genai.clear()
    assert (genai.events, genai.metrics, genai.tokens.total, genai.cost) == ([], {}, 0, None)


@pytest.mark.parametrize(
    "message",
    [
        {"parts": []},
        {"role": 1, "parts": []},
        {"role": "user", "parts": [{"type": "text"}]},
        {"role": "", "parts": [], "x": 1},
    ],
)
def test_the_kit_rejects_a_malformed_message(message):
    with pytest.raises(AssertionError):
        check(message, Message)


def test_a_failure_prints_the_tree_and_settings_end_with_the_test(pytester, run_as_user):
    pytester.makepyfile("""
        import genaitrace

        look_up = genaitrace.tool(name="look_up")(lambda order: "shipped")

        def test_fails(genai):
            genaitrace.configure(capture="SPAN_ONLY")
            with genaitrace.agent("support"):
                look_up(7)
            assert genai.tokens.total > 0

        def test_starts_afresh(genai):
            look_up(7)
            assert genai.content("gen_ai.tool.call.result") is None
    """)

    result = run_as_user("-W", "error", OTEL_TRACES_SAMPLER="always_off")

    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*- genai trace -*", "*invoke_agent support*", "*execute_tool look_up*"])


def test_installed_but_unused_it_changes_nothing(pytester, run_as_user, server):
    server.always({"key": "sk-" + "a" * 20})
    pytester.makepyfile(f"""
        import os, socket, sys, urllib.request
        import pytest

        connect = socket.socket.connect

        @pytest.fixture
        def vcr_config():
            return {{"filter_headers": ["X-Mine"]}}

        @pytest.mark.default_cassette("plain")
        @pytest.mark.parametrize(
            "mode", [pytest.param(mode, marks=pytest.mark.vcr(record_mode=mode)) for mode in ("once", "none")]
        )
        def test_with_plain_vcr(mode):
            headers = {{"X-Mine": "1", "Authorization": "kept"}}
            urllib.request.urlopen(urllib.request.Request("{server.url}", headers=headers))
            assert "OPENAI_API_KEY" not in os.environ and socket.socket.connect is connect
            ours = [name for name in sys.modules if name.startswith(("genaitrace", "opentelemetry"))]
            assert ours == ["genaitrace_pytest"]
    """)

    run_as_user().assert_outcomes(passed=2)

    (cassette,) = [path.read_text() for path in pytester.path.rglob("*.yaml")]
    assert "kept" in cassette and "sk-aaa" in cassette and "X-Mine" not in cassette
    assert len(server.requests) == 1
