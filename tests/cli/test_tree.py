import io

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.trace import SpanKind, StatusCode
from rich.cells import cell_len

from genaitrace_cli import format_tree, print_tree, totals
from tests.cli.otlp import EPOCH, operation


class Spans(list):
    def add(self, name, attributes=None, parent=None, ms=(0, 100), scope="app", kind=SpanKind.INTERNAL, error=None):
        tracer = TracerProvider(shutdown_on_exit=False).get_tracer(scope)
        context = trace.set_span_in_context(parent) if parent else None
        span = tracer.start_span(name, context, kind, attributes, start_time=EPOCH + ms[0] * 10**6)
        if error:
            span.set_status(StatusCode.ERROR, error)
        span.end(EPOCH + ms[1] * 10**6)
        self.append(span)
        return span


@pytest.fixture
def spans():
    return Spans()


@pytest.fixture
def support(spans):
    agent = spans.add("invoke_agent support", operation("invoke_agent", (412, 63), 0.0001), ms=(0, 1920))
    spans.add("chat gpt-4o-mini", operation("chat", (180, 21), 0.00004, "tool_call"), agent, (0, 310))
    spans.add("execute_tool lookup_order", operation("execute_tool"), agent, (350, 1550))
    spans.add("chat gpt-4o-mini", operation("chat", (232, 42), 0.00006, "stop"), agent, (1550, 1920))
    return spans


def row(spans, text):
    (line,) = (line for line in format_tree(spans).splitlines() if text in line)
    return line


def test_an_agent_run_is_a_waterfall_with_totals(support):
    assert format_tree(support, width=90).splitlines()[1:] == [
        "invoke_agent support         ██████████████  1.92 s  412   63  $0.000100",
        "├─ chat gpt-4o-mini          ██              310 ms  180   21  $0.000040  tool_call",
        "├─ execute_tool lookup_order    ████████     1.20 s                       ◀ slowest",
        "└─ chat gpt-4o-mini                     ███  370 ms  232   42  $0.000060  stop ◀ costliest",
        "",
        "Model        calls  tokens in  tokens out       cost",
        "gpt-4o-mini      2        412          63  $0.000100",
        "Total            2        412          63  $0.000100",
    ]


@pytest.mark.parametrize("width", [80, 90, 100])
def test_the_tree_fits_its_width(support, width):
    support.add("execute_tool " + "注文を検索" * 20, operation("execute_tool"), support[0], error="long " * 99)
    support.add("chat", operation("chat", (1, 1), 0.0, "content_filter"), support[0])

    assert max(map(cell_len, format_tree(support, width=width).splitlines())) <= width


def test_an_agents_total_is_not_counted_again(support):
    total = totals(support)

    assert (total.calls, total.input_tokens, total.output_tokens, total.total_tokens) == (2, 412, 63, 475)
    assert total.cost == pytest.approx(0.0001)
    assert not total.usage_incomplete and not total.cost_incomplete


@pytest.mark.parametrize(("outer", "inner"), [((10, 5), (10, 5)), ((10, 5), None), (None, (10, 5))])
@pytest.mark.parametrize("priced", ["outer", "inner"])
def test_a_call_that_two_instrumentations_record_counts_once(spans, outer, inner, priced):
    wrapper = spans.add("ChatOpenAI", operation("chat", outer, 0.5 if priced == "outer" else None))
    retry = spans.add("retry", parent=wrapper)
    spans.add("chat", operation("chat", inner, 0.5 if priced == "inner" else None), retry)

    total = totals(spans)

    assert (total.calls, total.total_tokens, total.cost, total.usage_incomplete) == (1, 15, 0.5, False)


@pytest.mark.parametrize(("other_scope", "calls"), [("other", 1), ("app", 2)])
def test_neighbours_with_one_response_id_count_once_if_two_libraries_made_them(spans, other_scope, calls):
    root = spans.add("request")
    for scope in ("app", other_scope):
        spans.add("chat", operation("chat", (10, 5)) | {"gen_ai.response.id": "r-1"}, root, scope=scope)

    assert totals(spans).calls == calls


@pytest.mark.parametrize(
    ("attributes", "ms", "scope", "calls"),
    [
        ({}, (1, 99), "other", 3),
        ({}, (1, 99), "app", 6),
        ({}, (100, 200), "other", 6),
        ({"gen_ai.usage.output_tokens": 6}, (1, 99), "other", 6),
        ({"gen_ai.response.id": "another"}, (1, 99), "other", 6),
    ],
    ids=["twins", "one library", "later", "other tokens", "other response"],
)
def test_neighbours_without_a_response_id_pair_up_only_if_all_else_agrees(spans, attributes, ms, scope, calls):
    root = spans.add("request")
    for number in range(3):
        spans.add("chat", operation("chat", (10, 5)) | {"gen_ai.response.id": f"r-{number}"}, root)
        spans.add("messages.stream", operation("chat", (10, 5)) | attributes, root, ms, scope)

    assert totals(spans).calls == calls


def test_a_model_call_made_by_a_tool_inside_another_call_counts(spans):
    outer = spans.add("chat", operation("chat", (10, 5)))
    spans.add("chat", operation("chat", (10, 5)), spans.add("tool", operation("execute_tool"), outer))

    assert totals(spans).total_tokens == 30


def test_a_remote_agents_tokens_are_its_own(spans):
    agent = spans.add("invoke_agent local", operation("invoke_agent", (110, 25)))
    spans.add("chat", operation("chat", (10, 5)), agent)
    spans.add("invoke_agent hosted", operation("invoke_agent", (100, 20)), agent, kind=SpanKind.CLIENT)

    assert totals(spans).total_tokens == 135


def test_fetching_a_stored_response_costs_nothing(spans):
    spans.add("fetch_response", operation("fetch_response", (10, 5), model="m"))

    assert totals(spans).total_tokens == 0


def test_a_call_that_lost_its_parent_is_not_counted_again_in_the_agent(spans):
    agent = spans.add("invoke_agent", operation("invoke_agent", (10, 5)))
    lost = spans.add("tool", operation("execute_tool"), agent)
    spans.add("chat", operation("chat", (10, 5)), lost)
    spans.remove(lost)

    assert totals(spans).total_tokens == 15


def test_a_call_without_usage_makes_the_totals_incomplete(support):
    support.add("chat streamed", operation("chat"), support[0])

    assert totals(support).usage_incomplete and totals(support).cost_incomplete
    assert row(support, "Total").split() == ["Total", "3", "412+", "63+", "$0.000100+"]
    assert row(support, "streamed").split()[-2:] == ["?", "?"]
    assert "incomplete" in format_tree(support)


def test_an_agents_own_incomplete_marks_are_shown(spans):
    marks = {"genaitrace.usage.incomplete": True, "genaitrace.cost.incomplete": True}
    agent = spans.add("invoke_agent", operation("invoke_agent", (10, 5), 0.5) | marks)
    spans.add("chat", operation("chat", (10, 5), 0.5), agent)

    assert row(spans, "invoke_agent").split()[-3:] == ["10+", "5+", "$0.500000+"]
    assert totals(spans).usage_incomplete and totals(spans).cost_incomplete


def test_an_unpriced_model_makes_only_the_cost_incomplete(support):
    support.add("chat local", operation("chat", (1, 1), model="local"), support[0])

    assert totals(support).cost_incomplete and not totals(support).usage_incomplete


def test_a_failed_call_shows_its_error_and_leaves_the_totals_complete(support):
    support.add("chat", operation("chat") | {"error.type": "RateLimitError"}, support[0], error="slow down")

    assert row(support, "✗").endswith("✗ RateLimitError: slow down")
    assert not totals(support).usage_incomplete and not totals(support).cost_incomplete


def test_the_slowest_step_is_neither_an_http_span_nor_a_tool_that_only_waits(spans):
    tool = spans.add("execute_tool ask", operation("execute_tool"), ms=(0, 1000))
    call = spans.add("chat big", operation("chat"), tool, (50, 950))
    spans.add("POST", parent=call, ms=(60, 940))

    assert "chat big" in row(spans, "slowest")


def test_terminal_escapes_and_markup_stay_text(spans, monkeypatch):
    spans.add("\x1b[2J[red]a\nb\u202e", operation("chat", (1, 1), finish="\x9b1m", model="\x1b]0;x\x07"), error="\r\b")
    monkeypatch.setenv("NO_COLOR", "1")

    print_tree(spans, file := io.StringIO())

    assert r"\x1b[2J[red]a\nb\u202e" in file.getvalue()
    assert file.getvalue().replace("\n", "").isprintable()


def test_a_file_that_cannot_hold_box_characters_gets_ascii(support):
    print_tree(support, file := io.TextIOWrapper(io.BytesIO(), "cp1252"))

    assert b"|- execute_tool lookup_order" in file.buffer.getvalue()


def test_no_spans_is_said_plainly():
    assert format_tree([]) == "No spans."
    assert (totals([]).total_tokens, totals([]).cost) == (0, None)


def test_a_slow_mcp_handshake_is_the_slowest_step(spans):
    agent = spans.add("invoke_agent", operation("invoke_agent"), ms=(0, 1000))
    sent = spans.add("initialize sent", {"mcp.method.name": "initialize"}, agent, (0, 900))
    spans.add("initialize received", {"mcp.method.name": "initialize"}, sent, (890, 895))
    spans.add("execute_tool", operation("execute_tool"), agent, (900, 1000))

    assert "initialize sent" in row(spans, "slowest")


def test_a_tool_shows_the_id_of_the_call_that_it_answers(spans):
    spans.add("execute_tool short", operation("execute_tool") | {"gen_ai.tool.call.id": "call_1"})
    spans.add("execute_tool long", operation("execute_tool") | {"gen_ai.tool.call.id": "toolu_01A09q90qw90lq917835lq9"})

    assert row(spans, "short").endswith("call_1")
    assert row(spans, "long").endswith("toolu_01A09q9…")
