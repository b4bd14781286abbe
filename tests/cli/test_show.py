import base64
import gzip
import json
import os

import pytest

from genaitrace_cli import _show
from tests.cli.otlp import export, lines, log, operation, span, support_run

EXPORTS = [export(one) for one in support_run()]
CLEAN = lines(*EXPORTS)
METRICS = {"resourceMetrics": [{"scopeMetrics": []}]}


def respelled(**changes):
    return lines(export(*({**one, **{key: f(one[key]) for key, f in changes.items()}} for one in support_run())))


def as_base64(text):
    return base64.b64encode(bytes.fromhex(text)).decode()


def total(outcome):
    (line,) = (line for line in outcome.out.splitlines() if line.startswith("Total"))
    return line.split()[1:]


FORMS = {
    "one document": json.dumps(export(*support_run()), indent=2),
    "documents from jq": "\n".join(json.dumps(document, indent=2) for document in EXPORTS),
    "an array": json.dumps(EXPORTS),
    "no line breaks": CLEAN.replace("\n", ""),
    "a BOM": CLEAN.encode("utf-8-sig"),
    "joined files with BOMs": "".join("\ufeff" + lines(document) for document in EXPORTS),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n  \n"),
    "other signals": lines(METRICS, {}, log(2, "app.started"), *EXPORTS),
    "spans sent twice": CLEAN * 2,
    "numbers for times": respelled(startTimeUnixNano=int, endTimeUnixNano=int),
    "names for enums": respelled(kind=lambda _: "SPAN_KIND_INTERNAL", status=lambda _: {"code": "STATUS_CODE_OK"}),
    "upper-case ids": respelled(traceId=str.upper, spanId=str.upper),
    "base64 ids": respelled(traceId=as_base64, spanId=as_base64, parentSpanId=as_base64),
    "null for defaults": respelled(kind=lambda _: None, status=lambda _: {"code": None}),
    "zeros for no parent": respelled(parentSpanId=lambda parent: parent or "0" * 16),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_have_it_reads_like_a_clean_one(show, form):
    outcome = show(FORMS[form])

    assert outcome == show(CLEAN)
    assert (outcome.status, outcome.err, total(outcome)) == (0, "", ["2", "412", "63", "$0.000100"])


def test_standard_input_is_read(show):
    assert show(CLEAN, "-") == show(CLEAN)


def test_a_trace_spread_over_files_is_one_tree(show, tmp_path):
    (tmp_path / "agent.jsonl").write_text(lines(EXPORTS[-1]))

    assert show(lines(*EXPORTS[:-1]), "traces.jsonl", "agent.jsonl") == show(CLEAN)


def test_a_last_line_cut_anywhere_shows_the_rest_and_says_so(show):
    last = lines(export({**span(9, "é\x01", None, {"a": True, "b": -1.5e-9}), "links": None})).encode()
    first = lines(EXPORTS[0])
    expected = show(first).out

    for size in range(1, len(last) - 1):
        outcome = show(first.encode() + last[:size])

        assert (outcome.status, outcome.out) == (0, expected), last[:size]
        assert "traces.jsonl:2: the last line is cut short" in outcome.err


def test_a_missing_parent_shows_the_rest_and_says_so(show):
    outcome = show(lines(*EXPORTS[:-1]))

    assert total(outcome) == ["2", "412", "63", "$0.000100"]
    assert "! missing parent (0000000000000001)" in outcome.out
    assert "4 spans with a missing parent" in outcome.err


BAD_LINES = {
    "plain text": ("Traceback (most recent call last):", "not valid JSON"),
    "a cut line": (CLEAN[:18], "not valid JSON"),
    "the console exporter": ('{"name": "chat", "context": {}}', "resourceSpans"),
    "a number": ("7", "resourceSpans"),
    "a wrong type": ('{"resourceSpans": "x"}', "Expected `array | null`, got `str`"),
    "no id": (json.dumps(export({"name": "x"})), "missing required field `traceId`"),
    "a bad id": (json.dumps(export(span(1, "x", spanId="xyz"))), "'xyz' is not a trace or span id"),
    "a bad time": (json.dumps(export(span(1, "x", endTimeUnixNano="noon"))), "spans[0].endTimeUnixNano"),
    "endless nesting": ("[" * 100_000, "nested too deeply"),
}


@pytest.mark.parametrize("fault", BAD_LINES)
def test_anything_else_is_an_error_with_the_file_and_line(show, fault):
    line, cause = BAD_LINES[fault]

    outcome = show(f"{lines(EXPORTS[0])}\n{line}\n{CLEAN}")

    assert (outcome.status, outcome.out) == (1, "")
    assert "traces.jsonl:3: " in outcome.err and cause in outcome.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + '{"resourceSpans": oops}\n', "traces.jsonl:6: not valid JSON"),
        ('{\n "resourceSpans": [\n  oops\n ]\n}', "traces.jsonl:3: not valid JSON"),
        (gzip.compress(CLEAN.encode()), "traces.jsonl:1: not UTF-8 text"),
        (CLEAN.encode("utf-16"), "traces.jsonl:1: not UTF-8 text; convert UTF-16"),
    ],
    ids=["a whole last line", "one document", "gzip", "UTF-16"],
)
def test_a_damaged_file_is_not_taken_for_a_cut_one(show, content, message):
    outcome = show(content)

    assert outcome.status == 1 and message in outcome.err


def test_a_missing_file_is_named(show):
    assert show("", "absent.json").err == "genaitrace: absent.json: No such file or directory\n"


@pytest.mark.parametrize("source", ["traces.jsonl", "-"])
def test_input_past_the_limit_is_refused_unread(show, monkeypatch, source):
    monkeypatch.setattr(_show, "LIMIT_MIB", 1)

    outcome = show(b"x" * (2**20 + 1), source)

    assert outcome.status == 1 and "limit of 1 MiB" in outcome.err


def test_a_long_load_shows_progress(show, monkeypatch):
    monkeypatch.setattr(_show, "_LONG_LOAD", 2**20)

    assert "reading traces.jsonl (1 MiB)" in show(CLEAN + " " * 2**20).err


def test_spans_nested_very_deep_are_shown(show):
    chain = (span(number, "chat", number - 1, operation("chat", (1, 1))) for number in range(1, 5001))

    outcome = show(lines(export(*chain)))

    assert "[4999] chat" in outcome.out and total(outcome) == ["1", "1", "1"]


def test_parents_that_form_a_cycle_are_shown(show):
    outcome = show(lines(export(span(1, "hen", 2), span(2, "egg", 1), span(3, "itself", 3))))

    assert all(name in outcome.out for name in ("hen", "egg", "itself"))
    assert outcome.out.count("parents form a cycle") == 2


DIALECTS = {
    "older conventions": {
        "gen_ai.system": "openai",
        "gen_ai.request.model": "m-1",
        "gen_ai.usage.prompt_tokens": 12,
        "gen_ai.usage.completion_tokens": 3,
        "gen_ai.response.finish_reasons": ["length"],
    },
    "OpenLLMetry": {
        "llm.request.type": "chat",
        "gen_ai.response.model": "m-1",
        "gen_ai.usage.prompt_tokens": "12",
        "gen_ai.usage.completion_tokens": 3.0,
        "gen_ai.completion.0.finish_reason": "length",
    },
    "OpenInference": {
        "openinference.span.kind": "LLM",
        "llm.model_name": "m-1",
        "llm.token_count.prompt": 12,
        "llm.token_count.completion": 3,
        "llm.finish_reason": "length",
    },
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_other_instrumentations_are_understood(show, dialect):
    outcome = show(lines(export(span(1, "call", None, DIALECTS[dialect]))))

    assert total(outcome) == ["1", "12", "3"]
    assert "m-1" in outcome.out and "length" in outcome.out


def test_thinking_that_openllmetry_leaves_out_of_geminis_output_is_counted(show):
    attributes = operation("generate_content", (100, 6)) | {"gen_ai.usage.total_tokens": 110}

    assert total(show(lines(export(span(1, "call", None, attributes))))) == ["1", "100", "10"]


def test_an_errors_class_is_named_once(show):
    failed = span(1, "call", None, {"error.type": "openai.APIError"}, status={"code": 2, "message": "APIError: down"})

    assert "✗ APIError: down" in show(lines(export(failed))).out


@pytest.mark.parametrize("code", [2, "STATUS_CODE_ERROR"])
def test_an_error_status_is_shown(show, code):
    assert "✗ timed out" in show(lines(export(span(1, "call", status={"code": code, "message": "timed out"})))).out


@pytest.mark.parametrize("number", [5, None], ids=["by span", "by response id"])
def test_a_score_in_a_log_line_is_shown_under_its_span(show, number):
    response = {"gen_ai.response.id": "r-2"}
    score = {"gen_ai.evaluation.name": "relevance", "gen_ai.evaluation.score.value": 0.9}

    outcome = show(lines(log(number, "gen_ai.evaluation.result", score | response), export(*support_run(response))))

    assert outcome.out.splitlines()[6].strip() == "★ relevance: 0.9"


def test_odd_values_do_not_stop_the_tree_or_the_page(show):
    odd = operation("chat", (float("nan"), -(2**63)), float("inf")) | {"gen_ai.response.id": [{}]}
    content = json.dumps(export(span(1, "half \ud83d", None, odd, ms=(5, 0))))

    assert r"half \ud83d" in show(content).out
    assert show(content, "traces.jsonl", "--html", "page.html").status == 0


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_page_is_private_and_replaces_only_an_earlier_page(show, tmp_path):
    for _ in range(2):
        assert show(CLEAN, "traces.jsonl", "--html", "page.html").status == 0
    assert (tmp_path / "page.html").stat().st_mode & 0o777 == 0o600

    outcome = show(CLEAN, "traces.jsonl", "--html", "traces.jsonl")

    assert outcome.status == 1 and "traces.jsonl exists" in outcome.err
    assert (tmp_path / "traces.jsonl").read_text() == CLEAN
