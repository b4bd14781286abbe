import subprocess
import sys

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_OFF

import genaitrace
from genaitrace import names
from genaitrace.content import parts, values
from genaitrace.telemetry import Telemetry
from tests.content.recorded import MARK, chat, details, everything, on_events, on_spans, say, start

TOOLS = [parts.function_tool("find", "Finds flights.", {"type": "object"})]


def test_the_default_settings_load_none_of_the_content_machinery():
    program = """
import sys, genaitrace
from opentelemetry.sdk.trace import TracerProvider
genaitrace.configure(tracer_provider=TracerProvider())
with genaitrace.inference("acme", "m", input="Hello"):
    pass
assert not {"genaitrace.content.capture", "genaitrace.content.upload"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("capture", ["SPAN_ONLY", "SPAN_AND_EVENT"])
def test_nothing_is_read_for_an_unsampled_span_whose_event_nobody_wants(genai, monkeypatch, capture):
    monkeypatch.setattr(Telemetry, "wants_event", lambda *_: False)
    seen = []
    genaitrace.configure(capture=capture, redact=seen.append, tracer_provider=TracerProvider(sampler=ALWAYS_OFF))

    call = start(say("Hello"), stream=True)
    assert call.mapper.draft is None
    call.end(ValueError("Hello"))

    assert seen == []


def test_an_unsampled_call_still_has_its_event(genai):
    genaitrace.configure(capture="EVENT_ONLY", tracer_provider=TracerProvider(sampler=ALWAYS_OFF))
    chat(say("Hello"))
    assert genai.content(names.INPUT_MESSAGES, details(genai)) == [say("Hello")]


@pytest.mark.parametrize("span_content", ["json", "structured"])
def test_content_is_recorded_as_it_was_when_sent(genai, span_content):
    genaitrace.configure(capture="SPAN_AND_EVENT", span_content=span_content)
    message = say("Before")

    call = start(message)
    message["parts"][0]["content"] = "After"
    call.end()

    assert genai.content(names.INPUT_MESSAGES) == genai.content(names.INPUT_MESSAGES, details(genai)) == [say("Before")]


def test_structured_content_becomes_json_text_where_a_span_would_drop_it(genai, monkeypatch, caplog):
    monkeypatch.setattr(values, "_NESTS", False)
    genaitrace.configure(capture="SPAN_AND_EVENT", span_content="structured")

    chat({"role": "assistant", "parts": [parts.tool_call("c", "f", {"row": [1, "a"]})]})

    assert '"row":[1,"a"]' in genai.span().attributes[names.INPUT_MESSAGES]
    assert genai.content(names.INPUT_MESSAGES, details(genai))[0]["parts"][0]["arguments"] == {"row": '[1,"a"]'}
    assert "1.45" in caplog.text


@pytest.mark.parametrize(
    ("capture", "setting", "span", "event"),
    [
        ("NO_CONTENT", None, False, False),
        ("NO_CONTENT", True, True, False),
        ("SPAN_ONLY", None, True, False),
        ("EVENT_ONLY", None, False, True),
        ("EVENT_ONLY", True, True, True),
        ("SPAN_AND_EVENT", False, False, False),
    ],
)
def test_tool_definitions_have_their_own_setting(genai, capture, setting, span, event):
    genaitrace.configure(capture=capture, tool_definitions=setting)

    chat(say("Private"), tools=TOOLS, error=ValueError("Private"))

    assert ("Finds flights." in on_spans(genai), "Finds flights." in on_events(genai)) == (span, event)
    assert ("Private" in on_spans(genai)) == ("SPAN" in capture)


def test_text_is_recorded_as_text_and_json_text_as_its_value(genai):
    genaitrace.configure(capture="SPAN_ONLY")

    with genaitrace.retrieval('"Tromsø" 北京 🙂'):
        pass
    with genaitrace.tool("find", description="[beta] Finds.", arguments=' {"to": "Oslo"}', result="[not JSON"):
        pass

    assert genai.span("retrieval").attributes[names.RETRIEVAL_QUERY_TEXT] == '"Tromsø" 北京 🙂'
    tool = genai.span("execute_tool").attributes
    assert tool[names.TOOL_DESCRIPTION] == "[beta] Finds."
    assert tool[names.TOOL_CALL_ARGUMENTS] == '{"to":"Oslo"}'
    assert tool[names.TOOL_CALL_RESULT] == "[not JSON"


def test_documents_and_records_take_the_shape_of_the_conventions(genai):
    genaitrace.configure(capture="SPAN_ONLY")

    with genaitrace.retrieval(documents=[{"id": 7, "score": "high", "title": "FAQ"}, "A passage"]):
        pass
    with genaitrace.memory("create_memory", records=["Likes tea", {"id": "m", "metadata": "chat"}]):
        pass

    assert genai.content(names.RETRIEVAL_DOCUMENTS, "retrieval") == [
        {"id": "7", "score": None, "title": "FAQ"},
        {"content": "A passage"},
    ]
    assert genai.content(names.MEMORY_RECORDS, "create_memory") == [
        {"content": "Likes tea"},
        {"id": "m", "metadata": {"value": "chat"}, "content": None},
    ]


def test_messages_in_the_usual_chat_form_take_the_shape_of_the_conventions(genai):
    genaitrace.configure(capture="SPAN_ONLY")
    history = [
        {"role": "user", "content": [{"type": "text", "text": "Weather?"}]},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "c", "function": {"name": "sky"}}]},
        {"role": "tool", "tool_call_id": "c", "content": "Clear"},
    ]

    with genaitrace.inference("acme", input=history, instructions="Be brief.", output="Sunny."):
        pass

    assert genai.content(names.INPUT_MESSAGES) == [
        say("Weather?"),
        {"role": "assistant", "parts": [parts.tool_call("c", "sky", None)]},
        {"role": "tool", "parts": [parts.tool_response("c", "Clear")]},
    ]
    assert genai.content(names.SYSTEM_INSTRUCTIONS) == [parts.text("Be brief.")]
    assert genai.content(names.OUTPUT_MESSAGES) == [say("Sunny.", "assistant")]


def test_an_explanation_is_redacted_and_limited(genai):
    genaitrace.configure(capture="EVENT_ONLY", redact=str.upper, max_content_length=20)
    genaitrace.evaluation("tone", 0.1, explanation="it was rude " * 5)
    assert genai.events[0].attributes[names.EVALUATION_EXPLANATION] == "IT WAS" + MARK


def test_an_error_that_cannot_be_printed_is_still_a_failure(genai):
    class Unprintable(Exception):
        def __str__(self):
            raise RuntimeError

    genaitrace.configure(capture="SPAN_AND_EVENT")
    chat(say("Hello"), error=Unprintable())

    assert not genai.span().status.is_ok
    assert "Unprintable" in everything(genai)
