"""Content is found exactly where the settings allow it, whichever package recorded it."""

import logging
import re
from contextlib import nullcontext

import pytest

import genaitrace
from tests.content.recorded import everything, on_events, on_spans, otlp_size
from tests.content.scenarios import Story, anthropic, application, bedrock, google_genai, mcp, openai

pytestmark = pytest.mark.filterwarnings("ignore:.*(experimental|aiohttp|deprecated)")

PACKAGES = [application, openai, anthropic, google_genai, bedrock, mcp]
MODES = ["NO_CONTENT", "SPAN_ONLY", "EVENT_ONLY", "SPAN_AND_EVENT"]
MAY_GO_TO = {
    "said": {"spans", "events", "store"},
    "variable": {"spans", "events"},
    "agent": {"spans", "store"},
    "local": {"spans"},
    "judged": {"events"},
    "error": {"spans", "events"},
    "never": set(),
}


def each(listed):
    scenarios = [scenario for package in PACKAGES for scenario in getattr(package, listed, ())]
    ids = [f"{scenario.__module__.rpartition('.')[2]}.{scenario.__name__}" for scenario in scenarios]
    return pytest.mark.parametrize("scenario", scenarios, ids=ids)


def play(genai, caplog, scenario, story, folder):
    """The markers that each destination received."""
    genai.clear()
    caplog.clear()
    with pytest.raises(Exception) if story.fails else nullcontext():
        scenario(story)
    assert genai.spans
    assert genaitrace.flush_uploads()
    ours = [record for record in caplog.records if record.name.startswith(("genaitrace", "opentelemetry"))]
    texts = {
        "spans": on_spans(genai),
        "events": on_events(genai),
        "store": "".join(file.name + file.read_text() for file in folder.glob("*")),
        "metrics": repr(genai.metrics),
        "logs": "".join(logging.Formatter().format(record) + repr(vars(record)) for record in ours),
    }
    return {place: set(re.findall(r"zq_\w+?_qz", text)) for place, text in texts.items()}


def expected(story, open_places):
    return {
        place: {marker for marker, kind in story.made.items() if place in MAY_GO_TO[kind] & open_places}
        for place in ("spans", "events", "store", "metrics", "logs")
    }


@each("SCENARIOS")
@pytest.mark.parametrize("fails", [False, True], ids=["success", "error"])
def test_a_marker_is_found_exactly_where_the_mode_allows(genai, server, caplog, tmp_path, scenario, fails):
    caplog.set_level(logging.DEBUG, "genaitrace")
    for capture in MODES:
        for hook in (None, "upload"):
            story, folder = Story(server, fails), tmp_path / f"{capture}-{hook}"
            genaitrace.configure(capture=capture, content_hook=hook, upload_base_path=hook and folder)
            places = {"spans": "SPAN" in capture, "events": "EVENT" in capture, "store": hook}

            found = play(genai, caplog, scenario, story, folder)

            assert found == expected(story, {place for place in places if places[place]}), (capture, hook)
            assert story.image_base64[:40] not in everything(genai)


@each("SCENARIOS")
@pytest.mark.parametrize("fails", [False, True], ids=["success", "error"])
def test_an_opt_out_or_redaction_holds_everywhere(genai, server, caplog, tmp_path, scenario, fails):
    genaitrace.configure(capture="SPAN_AND_EVENT", content_hook="upload", upload_base_path=tmp_path)
    with genaitrace.capture("NO_CONTENT"):
        opted_out = play(genai, caplog, scenario, Story(server, fails), tmp_path)

    genaitrace.configure(redact=lambda text: text.replace("zq_", ""))
    redacted = play(genai, caplog, scenario, Story(server, fails), tmp_path)

    assert not any(opted_out.values()), opted_out
    assert not any(redacted.values()), redacted


@each("STREAMS")
@pytest.mark.parametrize(("made_under", "read_under"), [("SPAN_ONLY", "NO_CONTENT"), ("NO_CONTENT", "SPAN_ONLY")])
def test_a_stream_keeps_the_mode_under_which_it_was_made(
    genai, server, caplog, tmp_path, scenario, made_under, read_under
):
    def read_later(story):
        streams = []
        story.read = streams.append
        with genaitrace.capture(made_under):
            scenario(story)
        list(streams.pop())

    genaitrace.configure(capture=read_under)
    story = Story(server)

    found = play(genai, caplog, read_later, story, tmp_path)

    assert found == expected(story, {"spans"} if made_under == "SPAN_ONLY" else set())


@each("WITH_IMAGE")
def test_a_ten_megabyte_image_gives_a_small_span(genai, server, caplog, tmp_path, scenario):
    genaitrace.configure(capture="SPAN_ONLY")
    story = Story(server, image_size=10_000_000)

    assert play(genai, caplog, scenario, story, tmp_path) == expected(story, {"spans"})
    assert otlp_size(genai) < 16_000
    assert str(len(story.image)) in on_spans(genai)
