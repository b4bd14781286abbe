import os
import sys

import pytest

import genaitrace
from genaitrace import guard, settings

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT"
OLD_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
HOOK = "OTEL_INSTRUMENTATION_GENAI_CONTENT_HOOK"


@pytest.fixture(autouse=True)
def _fresh():
    guard.forget()
    with settings.fresh():
        yield


@pytest.mark.parametrize(
    ("environment", "name", "value"),
    [
        ({}, "capture", "NO_CONTENT"),
        ({CAPTURE: " span_and_event "}, "capture", "SPAN_AND_EVENT"),
        ({CAPTURE: '"SPAN_ONLY"\r'}, "capture", "SPAN_ONLY"),
        ({OLD_CAPTURE: "True"}, "capture", "EVENT_ONLY"),
        ({OLD_CAPTURE: "false"}, "capture", "NO_CONTENT"),
        ({CAPTURE: "NO_CONTENT", OLD_CAPTURE: "SPAN_ONLY"}, "capture", "NO_CONTENT"),
        ({CAPTURE: "", OLD_CAPTURE: "SPAN_ONLY"}, "capture", "SPAN_ONLY"),
        ({"GENAITRACE_METRICS": "V0.1"}, "metrics", "v0.1"),
        ({"GENAITRACE_SPAN_CONTENT": "Structured"}, "span_content", "structured"),
        ({"GENAITRACE_TOOL_DEFINITIONS": "off"}, "tool_definitions", False),
        ({"GENAITRACE_MAX_CONTENT_LENGTH": "64 KiB"}, "max_content_length", 65536),
        ({"GENAITRACE_MAX_CONTENT_LENGTH": "10,000"}, "max_content_length", 10000),
        ({"GENAITRACE_CHUNK_TIMING": "1"}, "chunk_timing", True),
        ({"GENAITRACE_STREAM_USAGE": "yes"}, "stream_usage", True),
        ({"GENAITRACE_PROVIDER_NAMES": "LLM.internal = vllm,"}, "provider_names", {"llm.internal": "vllm"}),
        ({"OTEL_INSTRUMENTATION_GENAI_UPLOAD_MAX_QUEUE_SIZE": "5"}, "upload_max_queue_size", 5),
        ({"OTEL_INSTRUMENTATION_GENAI_UPLOAD_BASE_PATH": "/data"}, "content_hook", None),
    ],
)
def test_the_environment_is_read_as_people_write_it(monkeypatch, caplog, environment, name, value):
    for variable, text in environment.items():
        monkeypatch.setenv(variable, text)
    assert getattr(settings.current(), name) == value
    assert not caplog.records


@pytest.mark.parametrize(
    ("environment", "advice"),
    [
        ({CAPTURE: "SPAN_OLNY", OLD_CAPTURE: "SPAN_ONLY"}, "NO_CONTENT, SPAN_ONLY, EVENT_ONLY, SPAN_AND_EVENT"),
        ({CAPTURE: "true"}, "SPAN_ONLY"),
        ({"GENAITRACE_MAX_CONTENT_LENGTH": "-1"}, "positive size"),
        ({HOOK: "uplaod"}, "the installed ones are upload"),
        ({HOOK: "upload"}, "UPLOAD_BASE_PATH"),
    ],
)
def test_a_bad_variable_gives_the_default_and_one_warning(monkeypatch, caplog, environment, advice):
    for variable, text in environment.items():
        monkeypatch.setenv(variable, text)

    genaitrace.configure()
    genaitrace.configure()

    assert settings.current() == settings.Settings()
    assert caplog.text.count(advice) == 1


async def not_sync(text):
    return text


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"capture": True}, "capture must be one of NO_CONTENT"),
        ({"max_content_length": 0}, "positive size"),
        ({"redact": "[a-z]+"}, "redact must be a function"),
        ({"redact": not_sync}, "not async"),
        ({"prices": {"my-model": "cheap"}}, "prices must be"),
        ({"content_hook": "upload"}, "needs upload_base_path"),
        ({"content_hook": "upload", "upload_base_path": "nowhere://bucket"}, "fsspec"),
        ({"upload_format": "xml"}, "json, jsonl"),
        ({"tracer_provider": "otlp"}, "OpenTelemetry tracer provider"),
    ],
)
def test_a_bad_value_in_code_raises_and_changes_nothing(options, advice):
    with pytest.raises(ValueError, match=advice):
        genaitrace.configure(metrics="both", **options)
    genaitrace.configure()
    assert settings.current() == settings.Settings()


def test_a_misspelt_keyword_raises():
    with pytest.raises(TypeError, match="captuer is not a genaitrace setting"):
        genaitrace.configure(captuer=None)


def test_code_beats_the_environment_until_it_withdraws(monkeypatch):
    monkeypatch.setenv(CAPTURE, "SPAN_ONLY")
    before = dict(os.environ)

    genaitrace.configure(capture="no_content")
    genaitrace.configure(metrics="both")
    assert settings.current().capture == "NO_CONTENT"

    genaitrace.configure(capture=None)
    assert (settings.current().capture, settings.current().metrics) == ("SPAN_ONLY", "both")
    assert os.environ == before


def test_the_environment_is_read_only_when_configuring(monkeypatch):
    genaitrace.configure()
    monkeypatch.setenv(CAPTURE, "SPAN_ONLY")
    assert settings.current().capture == "NO_CONTENT"


def test_cost_without_its_library_is_an_error_in_code_and_a_warning_from_the_environment(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "genai_prices", None)
    with pytest.raises(ValueError, match=r"genaitrace\[cost\]"):
        genaitrace.configure(cost=True)

    monkeypatch.setenv("GENAITRACE_COST", "true")
    genaitrace.configure()
    genaitrace.configure()

    assert settings.current().cost is False
    assert caplog.text.count("genaitrace[cost]") == 1
