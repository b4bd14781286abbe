import json
import random
import tracemalloc

import pytest
from opentelemetry.sdk.trace import SpanLimits, TracerProvider

import genaitrace
from genaitrace import names
from genaitrace.content import parts
from tests.content.recorded import MARK, as_text, chat, details, say, start, stream, tool_says
from tests.kit.schema import check_content

LETTERS = 'ab "\\\n\x00\x1féя北🙂'


def any_text(rng):
    return "".join(rng.choices(LETTERS, k=rng.choice([0, 1, 5, 40, 300, 2000])))


def any_value(rng, depth=3):
    kind = rng.randrange(6 if depth else 4)
    if kind < 4:
        return (any_text(rng), rng.random(), rng.randrange(10**6), None)[kind]
    values = [any_value(rng, depth - 1) for _ in range(rng.randrange(6))]
    return values if kind == 4 else {f"k{any_text(rng)[:30]}": value for value in values}


def any_message(rng):
    makers = [
        lambda: parts.text(any_text(rng)),
        lambda: parts.reasoning(any_text(rng)),
        lambda: parts.tool_call("call_1", any_text(rng), {"value": any_value(rng)}),
        lambda: parts.tool_response(any_text(rng), any_value(rng)),
        lambda: parts.server_tool_call("id", "search", {"query": any_value(rng)}),
        lambda: parts.server_tool_response("id", "search", {"hits": any_value(rng)}),
        lambda: parts.blob(b"123", "image/png"),
        lambda: parts.uri("https://example.org/" + any_text(rng)),
        lambda: parts.unknown("acme", "hologram"),
    ]
    role = rng.choice(["user", "assistant", "tool"])
    return {"role": role, "parts": [rng.choice(makers)() for _ in range(rng.choice([0, 1, 1, 2, 8]))]}


@pytest.mark.parametrize("seed", range(4))
def test_any_messages_under_any_limit_give_a_valid_value_within_it(genai, seed):
    rng = random.Random(seed)
    for _ in range(60):
        messages = [any_message(rng) for _ in range(rng.choice([1, 2, 5, 20]))]
        tools = [
            parts.function_tool("f", any_text(rng), {"enum": [any_value(rng)]}) for _ in range(rng.randrange(1, 4))
        ]
        whole = len(as_text(messages).encode())
        limit = max(rng.choice([int(2 ** rng.uniform(1, 14)), whole - rng.randrange(20)]), 2)
        genaitrace.configure(capture="SPAN_AND_EVENT", max_content_length=limit, redact=rng.choice([None, str]))
        genai.clear()

        chat(*messages, reply=messages, system=[parts.text(any_text(rng))], tools=tools)

        check_content(genai.span())
        check_content(details(genai))
        for key in (names.INPUT_MESSAGES, names.OUTPUT_MESSAGES):
            text = genai.span().attributes[key]
            if whole <= limit - 100:  # The two libraries spell some numbers and escapes differently.
                assert json.loads(text) == messages
            assert json.loads(text) == messages or MARK in text or (text == "[]" and limit < 38)
        for key in (names.INPUT_MESSAGES, names.OUTPUT_MESSAGES, names.SYSTEM_INSTRUCTIONS, names.TOOL_DEFINITIONS):
            assert len(genai.span().attributes[key].encode()) <= limit


@pytest.mark.parametrize("count", [30, 20_000])
def test_the_newest_messages_survive_whole_and_in_order(genai, count):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=1024)
    history = [say(f"Message {number} " + "x" * 80) for number in range(count)]

    chat(*history)

    kept = genai.content(names.INPUT_MESSAGES)
    assert kept[0] == {"role": MARK, "parts": []}
    assert kept[-5:] == history[-5:]


def test_one_huge_value_does_not_push_out_its_neighbours(genai):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=2000)

    chat(say("Summarise it."), tool_says({"page": "я" * 3_000_000, "status": 200}), reply=[say("x" * 5000)] * 3)

    question, answer = genai.content(names.INPUT_MESSAGES)
    assert question == say("Summarise it.")
    assert answer["parts"][0]["response"]["status"] == 200
    assert answer["parts"][0]["response"]["page"].endswith("я" * 500 + MARK)
    assert len(genai.content(names.OUTPUT_MESSAGES)) == 3


def test_the_newest_message_is_preferred_to_the_mark_for_older_ones(genai):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=80)
    chat(say("Old " * 50), say("Newest " * 50))
    assert genai.content(names.INPUT_MESSAGES) == [say("Newest New" + MARK)]


def test_a_schema_is_recorded_whole_or_not_at_all(genai):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=200)
    chat(tools=[parts.function_tool("pick", "Picks.", {"type": "string", "enum": list(map(str, range(100)))})])
    assert genai.content(names.TOOL_DEFINITIONS) == [parts.function_tool("pick", "Picks.", {"description": MARK})]


@pytest.mark.parametrize("limit", [1, 5, 14, 15, 16, 50])
def test_text_and_results_respect_even_a_tiny_limit(genai, limit):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=limit)

    with genaitrace.tool("t", description="北" * 100, arguments={"rows": list(range(100))}):
        pass

    attributes = genai.span().attributes
    assert attributes[names.TOOL_DESCRIPTION].endswith(MARK[:limit])
    assert len(attributes[names.TOOL_DESCRIPTION].encode()) <= limit
    assert len(attributes.get(names.TOOL_CALL_ARGUMENTS, "").encode()) <= limit


@pytest.mark.parametrize(
    ("variable", "span_cut", "event_cut"),
    [
        ("OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT", True, True),
        ("OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT", True, False),
        ("OTEL_LOGRECORD_ATTRIBUTE_VALUE_LENGTH_LIMIT", False, True),
    ],
)
def test_opentelemetrys_limit_applies_to_its_own_signal(genai, monkeypatch, variable, span_cut, event_cut):
    monkeypatch.setenv(variable, "300")
    genaitrace.configure(capture="SPAN_AND_EVENT")

    chat(say("x" * 1000))

    for source, cut in ((genai.span(), span_cut), (details(genai), event_cut)):
        assert len(as_text(genai.content(names.INPUT_MESSAGES, source))) == (300 if cut else 1056)


def test_a_limit_given_to_the_tracer_provider_in_code_applies(genai, caplog):
    provider = TracerProvider(span_limits=SpanLimits(max_span_attribute_length=200))
    genaitrace.configure(capture="SPAN_ONLY", tracer_provider=provider)

    span = chat(say("x" * 1000)).span

    assert json.loads(span.attributes[names.INPUT_MESSAGES]) == [say("x" * 130 + MARK)]
    assert not caplog.records


def test_a_long_stream_is_held_in_bounded_memory(genai):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=1000)
    call = start(stream=True)
    tracemalloc.start()
    try:
        for number in range(50_000):
            call.chunk({"text": f"{number:6} "})
            call.mapper.draft.open(number // 100, {"results": f"{number:50000}"} if number % 100 == 99 else {})
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    call.end()

    assert held < 5_000_000
    assert genai.content(names.OUTPUT_MESSAGES)[0]["parts"][0]["content"].endswith(MARK)


def test_a_stream_within_the_limit_is_whole_however_small_its_pieces(genai):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=100_000)
    text = "0123456789" * 9000
    stream(text)
    assert genai.content(names.OUTPUT_MESSAGES) == [say(text, "assistant")]
