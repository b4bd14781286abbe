import json
import os
import stat
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from opentelemetry.context import get_current
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_OFF

import genaitrace
from genaitrace import names
from genaitrace.content import background, parts, upload
from genaitrace.operations import kinds
from genaitrace.scope import suppressed
from tests.content.recorded import MARK, chat, details, everything, say, stream

INPUT_REF = names.INPUT_MESSAGES + "_ref"
OUTPUT_REF = names.OUTPUT_MESSAGES + "_ref"


@pytest.fixture
def folder(genai, tmp_path, monkeypatch):
    monkeypatch.setattr(background, "_backlog", background._Backlog())
    genaitrace.configure(content_hook="upload", upload_base_path=tmp_path / "my content")
    yield tmp_path / "my content"
    assert genaitrace.flush_uploads()


@pytest.fixture
def stalled(folder, monkeypatch):
    """Makes the store hang until the test ends."""
    release = threading.Event()
    monkeypatch.setattr(upload.Uploader, "_store", lambda *_: release.wait())
    yield
    release.set()


def stored(uri):
    assert genaitrace.flush_uploads()
    return Path(url2pathname(urlsplit(uri).path))


def test_content_goes_to_private_files_and_the_span_only_refers_to_them(genai, folder):
    content = {
        names.INPUT_MESSAGES: [say("Private")],
        names.OUTPUT_MESSAGES: [say("Private reply", "assistant")],
        names.SYSTEM_INSTRUCTIONS: [parts.text("Private rules")],
        names.TOOL_DEFINITIONS: [parts.function_tool("f", "Private tool", None)],
    }
    messages, reply, system, tools = content.values()

    chat(*messages, reply=reply, system=system, tools=tools)

    for key, value in content.items():
        file = stored(genai.span().attributes[key + "_ref"])
        assert json.loads(file.read_bytes()) == value
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert len(list(folder.iterdir())) == 4
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert "Private" not in everything(genai)


@pytest.mark.parametrize("variable", ["CONTENT_HOOK", "COMPLETION_HOOK"])
def test_the_environment_sets_up_the_upload(genai, monkeypatch, tmp_path, variable):
    for name, value in {variable: " Upload ", "UPLOAD_BASE_PATH": tmp_path.as_uri(), "UPLOAD_FORMAT": "JSONL"}.items():
        monkeypatch.setenv(f"OTEL_INSTRUMENTATION_GENAI_{name}", value)
    genaitrace.configure(capture="EVENT_ONLY")

    chat(say("One\nline"), say("Two"))

    lines = stored(details(genai).attributes[INPUT_REF]).read_text().splitlines()
    assert [json.loads(line) for line in lines] == [say("One\nline"), say("Two")]


def test_any_fsspec_url_can_be_the_store(genai, folder):
    fsspec = pytest.importorskip("fsspec")
    genaitrace.configure(upload_base_path="memory://bucket/traces/")

    chat(say("Hello"))

    assert genaitrace.flush_uploads()
    with fsspec.open(genai.span().attributes[INPUT_REF]) as file:
        assert json.load(file) == [say("Hello")]


def test_a_reference_holds_no_credentials(genai, stalled):
    pytest.importorskip("fsspec")
    genaitrace.configure(upload_base_path="simplecache::memory://ada:pw@bucket/traces?token=t")
    chat(say("Hello"))
    assert genai.span().attributes[INPUT_REF].startswith("memory://bucket/traces/")


def test_stored_content_is_redacted_but_not_cut_to_the_spans_limit(genai, folder):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=200, redact=str.upper)

    stream(["word " * 100] * 1000)

    assert json.loads(stored(genai.span().attributes[OUTPUT_REF]).read_bytes()) == [say("WORD " * 100_000, "assistant")]
    assert MARK in genai.span().attributes[names.OUTPUT_MESSAGES]


def test_an_unsampled_call_is_uploaded_too(folder):
    genaitrace.configure(tracer_provider=TracerProvider(sampler=ALWAYS_OFF))
    chat(say("Hello"))
    assert genaitrace.flush_uploads()
    assert len(list(folder.iterdir())) == 1


def test_nothing_is_stored_after_an_opt_out_or_where_no_span_could_refer_to_it(genai, folder):
    with genaitrace.capture("NO_CONTENT"):
        chat(say("Hello"))
    chat(reply=[say("Hello")], kind=kinds.FETCH_RESPONSE)
    genaitrace.tool(lambda: "Hello")()

    assert genaitrace.flush_uploads()
    assert not folder.exists()
    assert "_ref" not in everything(genai)


@pytest.mark.parametrize(("size", "most_bytes", "accepted"), [(3, 10**6, 3), (20, 2500, 2)])
def test_a_full_queue_drops_uploads_and_says_so(genai, stalled, monkeypatch, caplog, size, most_bytes, accepted):
    monkeypatch.setattr(background, "MOST_BYTES", most_bytes)
    genaitrace.configure(upload_max_queue_size=size)

    for _ in range(8):
        chat(say("x" * 1000))

    assert [INPUT_REF in span.attributes for span in genai.spans] == [True] * accepted + [False] * (8 - accepted)
    assert caplog.text.count("queue was full") == 1


def test_a_failing_store_is_reported_without_its_words_and_is_not_traced(genai, folder, monkeypatch, caplog):
    seen = []

    def refuse(uploader, files):
        seen.append((suppressed(get_current()), threading.current_thread().name))
        raise PermissionError(files)

    monkeypatch.setattr(upload.Uploader, "_store", refuse)
    chat(say("Private"))

    assert genaitrace.flush_uploads()
    assert seen == [(True, "genaitrace-upload")]
    assert "PermissionError" in caplog.text
    assert "Private" not in caplog.text


def test_a_write_that_fails_leaves_no_file(folder, monkeypatch):
    monkeypatch.setattr(Path, "replace", lambda *_: os.close(-1))
    chat(say("Hello"))
    assert genaitrace.flush_uploads()
    assert list(folder.iterdir()) == []


PROGRAM = """
import atexit, multiprocessing, os, sys, time
import genaitrace

def ask(text):
    with genaitrace.inference("acme", input=text):
        pass

atexit.register(ask, "in an exit handler")
from genaitrace.content import background, upload

write = upload._write_local
upload._write_local = lambda *arguments: time.sleep(float(sys.argv[2])) or write(*arguments)
background._backlog._patience = float(sys.argv[3])
genaitrace.configure(content_hook="upload", upload_base_path=sys.argv[1])
ask("before the fork")
if sys.argv[4:]:
    child = multiprocessing.get_context("fork").Process(target=ask, args=["in the child"])
    child.start()
    child.join()
ask("last")
"""


def run(*arguments):
    command = [sys.executable, "-W", "ignore", "-c", PROGRAM, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=60).stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system has no fork.")
def test_each_process_flushes_its_own_uploads_at_exit(tmp_path):
    assert run(tmp_path, 0.1, 30, "fork") == ""
    texts = [json.loads(file.read_bytes())[0]["parts"][0]["content"] for file in tmp_path.iterdir()]
    assert sorted(texts) == ["before the fork", "in an exit handler", "in the child", "last"]


def test_a_store_that_hangs_does_not_keep_the_program_alive(tmp_path):
    assert run(tmp_path, 3600, 0.05).count("too slow") == 1


def test_an_own_hook_may_change_the_content_and_say_where_it_went(genai):
    def hook(content, span):
        span.set_attribute("app.turns", len(content[names.INPUT_MESSAGES]))
        del content[names.OUTPUT_MESSAGES]
        content[names.INPUT_MESSAGES].append("Added")
        return {names.OUTPUT_MESSAGES: "https://ada:pw@vault.example.org/1?sig=s", "other": "https://example.org"}

    genaitrace.configure(capture="SPAN_ONLY", content_hook=hook)
    chat(say("Hello"), reply=[say("Private", "assistant")])

    attributes = genai.span().attributes
    assert genai.content(names.INPUT_MESSAGES) == [say("Hello"), say("Added")]
    assert {key: attributes[key] for key in attributes if "_ref" in key} == {OUTPUT_REF: "https://vault.example.org/1"}
    assert attributes["app.turns"] == 1
    assert "Private" not in everything(genai)


def test_a_hook_that_raises_changes_nothing(genai, caplog):
    def hook(content, span):
        raise OSError(content.pop(names.INPUT_MESSAGES))

    genaitrace.configure(capture="SPAN_ONLY", content_hook=hook)
    chat(say("Private"))

    assert genai.content(names.INPUT_MESSAGES) == [say("Private")]
    assert "OSError" in caplog.text
    assert "Private" not in caplog.text


def test_a_package_can_offer_a_hook_by_name(genai, tmp_path, monkeypatch):
    (tmp_path / "vault_hook.py").write_text("def store(content, span): return dict.fromkeys(content, 'vault://1')")
    (metadata := tmp_path / "vault-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: vault\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[genaitrace_content_hook]\nvault = vault_hook:store\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CONTENT_HOOK", "vault")
    genaitrace.configure()

    chat(say("Hello"))

    assert genai.span().attributes[INPUT_REF] == "vault://1"
