import json
import shutil

import pytest

from tests.cli.otlp import export, lines, log, operation, span, support_run

playwright = pytest.importorskip("playwright.sync_api")

QUESTION = [{"role": "user", "parts": [{"type": "text", "content": "Where is order 7?"}]}]
ANSWER = [{"role": "assistant", "parts": [{"type": "tool_call", "name": "lookup", "arguments": {"order": 7}}]}]


@pytest.fixture(scope="module")
def page():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser.new_page()
        browser.close()


@pytest.fixture
def open_page(page, show, tmp_path):
    problems, requests = [], []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: requests.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    url = (tmp_path / "page.html").as_uri()

    def open_page(*documents):
        assert show(lines(*documents), "traces.jsonl", "--html", "page.html").status == 0
        page.goto(url)
        return page

    yield open_page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert (problems, requests) == ([], [url])


def test_the_page_has_a_waterfall_totals_and_details(open_page):
    page = open_page(export(*support_run()))

    assert page.locator("#totals b").all_inner_texts() == ["2", "412", "63", "$0.000100"]
    agent, _, _, tool, _ = (bar.bounding_box() for bar in page.locator(".bar").all())
    assert tool["width"] / agent["width"] == pytest.approx(1200 / 1920, abs=0.01)
    assert (tool["x"] - agent["x"]) / agent["width"] == pytest.approx(350 / 1920, abs=0.01)

    page.locator(".step", has_text="slowest").click()
    assert page.inner_text("h2") == "execute_tool lookup_order"
    page.keyboard.press("ArrowDown")
    assert "gen_ai.usage.input_tokens\n232" in page.inner_text("#details")


CONTENT = {"gen_ai.input.messages": QUESTION, "gen_ai.output.messages": ANSWER}
CAPTURES = {
    "JSON on the span": ({key: json.dumps(messages) for key, messages in CONTENT.items()}, []),
    "on the span and an event": (CONTENT, [log(5, "gen_ai.client.inference.operation.details", CONTENT)]),
    "on an event": ({}, [log(5, "gen_ai.client.inference.operation.details", CONTENT)]),
    "an event a message": (
        {},
        [
            log(5, "gen_ai.user.message", body={"content": "Where is order 7?"}),
            log(5, "gen_ai.choice", body={"message": {"tool_calls": [{"function": {"name": "lookup"}}]}}),
        ],
    ),
    "OpenLLMetry": (
        {"gen_ai.prompt.0.content": "Where is order 7?", "gen_ai.completion.0.tool_calls.0.name": "lookup"},
        [],
    ),
    "OpenInference": (
        {
            "llm.input_messages.0.message.contents.0.message_content.type": "text",
            "llm.input_messages.0.message.contents.0.message_content.text": "Where is order 7?",
            "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "lookup",
        },
        [],
    ),
}


@pytest.mark.parametrize("capture", CAPTURES)
def test_captured_messages_read_as_a_conversation(open_page, capture):
    attributes, logs = CAPTURES[capture]

    page = open_page(*logs, export(*support_run(attributes)))

    question, answer = (text.split() for text in page.locator(".message").all_inner_texts())
    assert question == ["user", "Where", "is", "order", "7?"]
    assert answer[:3] == ["assistant", "calls", "lookup"]


def test_markup_in_a_trace_stays_text(open_page):
    markup = "</script><!--<script><img src=x onerror=console.log(1)> $script @DATA@"
    messages = [{"role": markup, "parts": [{"type": "text", "content": markup}, {"type": markup}, None, 7]}]
    attributes = operation("chat", model=markup) | {markup: markup, "gen_ai.input.messages": json.dumps(messages)}

    page = open_page(export(span(1, markup, None, attributes, status={"code": 2, "message": markup})))

    assert page.inner_text("h2") == page.inner_text(".message p") == markup
    assert page.locator("img").count() == 0


def test_any_of_many_spans_can_be_reached(open_page):
    page = open_page(export(*(span(1, f"job {number}.", trace=f"{number:032x}") for number in range(1, 3001))))
    assert page.locator(".row").count() < 100

    page.evaluate("document.getElementById('waterfall').scrollTop = 1e9")
    page.get_by_text("job 3000.").click()
    page.fill("#filter", "job 1500.")

    playwright.expect(page.locator(".step .label")).to_have_text(["job 1500."])
    assert page.inner_text("h2") == "job 3000."


def test_what_is_missing_is_said_on_the_page(open_page):
    page = open_page(export(span(2, "chat", 1, operation("chat"))))

    assert "missing parent" in page.inner_text("#warnings") and "incomplete" in page.inner_text("#warnings")
