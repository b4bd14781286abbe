"""Runs the Python samples of every page, top to bottom, among stand-ins for the application around them."""

import inspect
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, SimpleNamespace

import openai
import pytest
from fsspec.implementations.memory import MemoryFileSystem
from fsspec.registry import _registry as file_systems

import genaitrace
from tests.kit.replies import raw_reply

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("[a-z]*/README.md")),
    *sorted(ROOT.glob("packages/*/README.md")),
]
REPLY = {
    "model": "gpt-4o-mini",
    "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Friday."}}],
    "usage": {"prompt_tokens": 9, "completion_tokens": 2},
}


def samples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def name(page):
    return str(page.relative_to(ROOT))


@dataclass
class Flight:
    number: str


class AcmeClient:
    def post(self, path, body):
        return {"answer": "Friday.", "read": 9, "written": 2}


@pytest.fixture
def application(genai, server, monkeypatch, tmp_path):
    server.always(lambda request: REPLY if request.path == "/chat/completions" else raw_reply())
    client = openai.OpenAI(base_url=server.url)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(file_systems, "s3", MemoryFileSystem)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.url)

    def answer(question):
        with genaitrace.tool("look_up_order"):
            client.chat.completions.create(model="gpt-4o-mini", messages=[{"role": "user", "content": question}])

    modules = {
        "support": {"answer": answer},
        "acme": {"Client": AcmeClient},
        # These two are large, and the samples only hand them over.
        "scrubadub": {"Scrubber": lambda: SimpleNamespace(clean=str)},
    }
    for module, members in modules.items():
        monkeypatch.setitem(sys.modules, module, ModuleType(module))
        vars(sys.modules[module]).update(members)
    with ThreadPoolExecutor(1) as pool:
        yield {
            "genaitrace": genaitrace,
            "pytest": pytest,
            "client": client,
            "answer": answer,
            "question": "Where is order 1042?",
            "messages": [{"role": "user", "content": "Where is order 1042?"}],
            "cities": ["Oslo"],
            "pool": pool,
            "Flight": Flight,
            "user": SimpleNamespace(consented=True),
            "vault": SimpleNamespace(put=lambda content: "key"),
            "acme": SimpleNamespace(generate=lambda _: SimpleNamespace(text="Friday.", tokens_in=9, tokens_out=2)),
        }


def run(page, namespace):
    for sample in samples(page):
        exec(compile(sample, page, "exec"), namespace)


@pytest.mark.parametrize("page", [page for page in PAGES if samples(page) and page.parent.name != "tests"], ids=name)
def test_a_pages_samples_run(genai, application, page):
    if "Instrumentor().instrument()" in page.read_text():
        genaitrace.uninstrument()

    run(page, application)

    for test in [value for key, value in application.items() if key.startswith("test_") and inspect.isfunction(value)]:
        genai.clear()
        test(genai)
    assert not genai.open_spans


def test_the_sample_provider_traces_its_sdk(genai, application):
    genaitrace.configure(capture="SPAN_ONLY")
    run(ROOT / "docs" / "adding-a-provider.md", application)
    instrumentor = application["AcmeInstrumentor"]()
    instrumentor.instrument(skip_dep_check=True)

    AcmeClient().post("/answer", {"question": "When?", "heat": 0})
    instrumentor.uninstrument()

    assert (genai.tokens.total, genai.span("chat").attributes["gen_ai.request.temperature"]) == (11, 0.0)
    assert genai.content("gen_ai.output.messages", "chat")[0]["parts"] == [{"type": "text", "content": "Friday."}]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
