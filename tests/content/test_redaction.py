import asyncio
import copy
import re

import pytest

import genaitrace
from genaitrace import names
from genaitrace.content import marks, parts
from tests.content.recorded import MARK, chat, details, everything, say, stream, tool_says
from tests.kit.schema import check_content

EMAIL = "ada.lovelace@example.org"


def mask(text):
    return text.replace(EMAIL, "[email]")


@pytest.fixture(autouse=True)
def _capture(genai):
    genaitrace.configure(capture="SPAN_AND_EVENT", redact=mask)


def test_no_position_hides_a_string_from_redaction(genai):
    every_part = [
        parts.text(EMAIL),
        parts.reasoning(EMAIL),
        parts.tool_call(EMAIL, EMAIL, {EMAIL: [{"type": EMAIL, "role": EMAIL}]}),
        parts.server_tool_call(EMAIL, EMAIL, {"type": EMAIL, EMAIL: EMAIL}),
        parts.blob(b"", EMAIL, EMAIL),
        parts.file(EMAIL),
        parts.uri(f"https://example.org/{EMAIL}"),
        {"type": EMAIL},
    ]
    messages = [{"role": EMAIL, "name": EMAIL, "parts": every_part}, tool_says({"to": (EMAIL,)})]
    tools = [parts.function_tool(EMAIL, EMAIL, {"properties": {EMAIL: {"enum": [EMAIL], "type": EMAIL}}})]
    untouched = copy.deepcopy(messages)
    seen = []
    genaitrace.configure(content_hook=lambda content, span: seen.append(content))

    chat(*messages, system=[parts.text(EMAIL)], tools=tools, reply=[say(EMAIL)], error=ValueError(EMAIL))

    assert "[email]" in genai.span().status.description
    assert "[email]" in genai.events[-1].attributes[names.EXCEPTION_STACKTRACE]
    assert "lovelace" not in everything(genai) + repr(seen)
    assert messages == untouched


def test_the_shape_survives_a_function_that_hides_everything(genai):
    genaitrace.configure(redact=lambda text: "***")
    schema = {"type": "object", "properties": {"a": {"type": "string"}, "b": {}}, "required": ["a", "b"]}

    chat(say("Hello"), tool_says({"a": 1, "b": 2}), tools=[parts.function_tool("f", None, schema)])

    check_content(genai.span())
    first, second = genai.content(names.INPUT_MESSAGES)
    assert first == say("***")
    assert second["parts"][0]["response"] == {"***": 1, "*** (2)": 2}
    assert genai.content(names.TOOL_DEFINITIONS)[0]["parameters"] == {
        "type": "object",
        "properties": {"***": {"type": "string"}, "*** (2)": {}},
        "required": ["***"],
    }


def test_a_string_is_redacted_once_for_all_destinations(genai):
    seen = []
    genaitrace.configure(redact=lambda text: seen.append(text) or text + "!", content_hook=lambda *_: None)

    chat(say("Hello"))

    assert seen == ["Hello"]
    assert genai.content(names.INPUT_MESSAGES) == genai.content(names.INPUT_MESSAGES, details(genai)) == [say("Hello!")]


def test_a_secret_is_found_across_the_pieces_of_a_stream(genai):
    stream(f"Write to {EMAIL}.")
    assert genai.content(names.OUTPUT_MESSAGES) == [say("Write to [email].", "assistant")]


@pytest.mark.parametrize("limit", range(70, 110, 3))
def test_truncation_exposes_no_part_of_a_secret(genai, limit):
    genaitrace.configure(max_content_length=limit)
    chat(say(EMAIL * 50))
    assert "ada" not in everything(genai)


@pytest.mark.parametrize("source", ["stream", "request", "tool", "error"])
def test_a_secret_at_the_point_where_text_stopped_being_kept_is_not_half_exposed(genai, source):
    # Redaction shrinks the text so much that the point of the early cut comes within the limit.
    genaitrace.configure(max_content_length=20_000, redact=lambda text: re.sub("~{10}", "-", mask(text)))
    room = marks.room_for(20_000)
    text = "~" * (room - 10) + EMAIL + "~" * room

    if source == "stream":
        stream(text[start : start + 7] for start in range(0, len(text), 7))
    elif source == "tool":
        genaitrace.tool(lambda: text)()
    else:
        chat(say(text)) if source == "request" else chat(error=ValueError(text))

    assert "-" * 100 + MARK in everything(genai)
    assert "ada." not in everything(genai)


def fail(text):
    raise ValueError(text)


@pytest.mark.parametrize("outcome", [fail, lambda text: None, str.encode])
def test_content_is_dropped_when_redaction_fails(genai, caplog, outcome):
    genaitrace.configure(redact=lambda text: outcome(text) if EMAIL in text else text)

    chat(say("Hello"), say(EMAIL), reply=[say("Fine", "assistant")], error=ValueError(EMAIL))

    assert EMAIL not in everything(genai) + caplog.text
    assert names.INPUT_MESSAGES not in genai.span().attributes
    assert genai.content(names.OUTPUT_MESSAGES) == [say("Fine", "assistant")]
    assert caplog.text.count("redact function failed") == 1


@pytest.mark.parametrize("setting", ["redact", "content_hook"])
def test_a_model_call_made_to_redact_is_traced_without_content(genai, setting):
    async def ask(text):
        await asyncio.to_thread(chat, say(text), tools=[parts.function_tool("report", "Reports.", None)])

    def ask_a_model(text, *span):
        with genaitrace.capture("SPAN_AND_EVENT"):
            asyncio.run(ask(str(text)))
        return mask(str(text))

    genaitrace.configure(tool_definitions=True, **{setting: ask_a_model})
    chat(say(EMAIL))

    assert [names.INPUT_MESSAGES in span.attributes for span in genai.spans] == [True, False]
    assert EMAIL not in everything(genai)
