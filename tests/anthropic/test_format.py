"""What is made of each block and usage field, which is the same whole or streamed."""

import json

import pytest

import genaitrace
from genaitrace.formats.anthropic_messages import MessagesMapper
from tests.anthropic.wire import INPUT, MODEL, REASONS, ask, events, message, reply, text, tokens, tool_use
from tests.kit.schema import check_content

pytestmark = pytest.mark.parametrize("mode", ["sync"], indirect=True)

PNG = {"type": "base64", "media_type": "image/png", "data": "AAAA" * 100}
BLOB = {"type": "blob", "modality": "image", "mime_type": "image/png", "size": 300}
PDF = {"type": "document", "source": {**PNG, "media_type": "application/pdf"}}
FOUND = {"type": "web_search_result", "title": "Oslo", "url": "https://a.test/o?key=1", "encrypted_content": "CIPHER"}
BLOCKS = [
    {"type": "compaction", "content": "So far.", "encrypted_content": "CIPHER"},
    {"type": "thinking", "thinking": "Let me look.", "signature": "CIPHER"},
    {"type": "redacted_thinking", "data": "CIPHER"},
    {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "Oslo"}},
    {"type": "web_search_tool_result", "tool_use_id": "s1", "content": [FOUND]},
    {"type": "web_fetch_tool_result", "tool_use_id": "s2", "content": {"type": "web_fetch_result", "content": PDF}},
    {"type": "mcp_tool_use", "id": "m1", "name": "find", "server_name": "atlas", "input": {}},
    {"type": "mcp_tool_result", "tool_use_id": "m1", "is_error": True, "content": "Lost."},
    {**text("In Norway."), "citations": [{"type": "web_search_result_location", "encrypted_index": "CIPHER"}]},
    text(""),
    {"type": "hologram", "payload": "CIPHER"},
    tool_use("book", {"city": "Oslo"}),
    tool_use("ping", {}, "toolu_2"),
]
HISTORY = {
    "system": [text("Be brief.")],
    "messages": [
        {"role": "user", "content": [{"type": "image", "source": PNG}, text("Where?")]},
        {"role": "assistant", "content": "Looking."},
        {"role": "assistant", "content": [tool_use("look", {"at": 1})]},
        {
            "role": "user",
            "content": [
                {"type": "tool_result", "tool_use_id": "toolu_1", "content": [text("Oslo")]},
                {"type": "tool_result", "tool_use_id": "toolu_2", "content": [{"type": "image", "source": PNG}]},
                {"type": "document", "source": {"type": "url", "url": "https://a.test/a.pdf?signature=1"}},
                {"type": "document", "source": {"type": "file", "file_id": "file_1"}},
                {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "æ"}},
            ],
        },
    ],
    "tools": [
        {"name": "look", "description": "Looks.", "input_schema": {"type": "object"}},
        {"type": "web_search_20250305", "name": "web_search", "user_location": {"city": "Bergen"}},
    ],
}


def iteration(kind, tokens_in, tokens_out, model=None):
    return {"type": kind, "model": model, "input_tokens": tokens_in, "output_tokens": tokens_out}


def handover(category):
    trigger = {"type": "refusal", "category": category}
    return {"type": "fallback", "from": {"model": "first"}, "to": {"model": "second"}, "trigger": trigger}


def read(whole, stream):
    mapper = MessagesMapper()
    for event in events(whole) if stream else ():
        mapper.read_chunk(event)
    if not stream:
        mapper.read_reply(whole)
    return mapper.reply


def test_every_kind_of_block_keeps_its_place_and_no_ciphertext(genai, server, mode, client, stream):
    genaitrace.configure(capture="SPAN_ONLY")
    server.queue(reply(message(*BLOCKS, stop_reason="tool_use"), stream))

    ask(mode, client.messages.create, stream)

    [output] = genai.content("gen_ai.output.messages")
    summary, thought, redacted, search, results, fetched, mcp, mcp_result, answer, unknown, *calls = output["parts"]
    assert summary == {"type": "compaction", "content": "So far."}
    assert thought == {"type": "reasoning", "content": "Let me look."}
    assert (redacted, unknown) == ({"type": "anthropic.redacted_thinking"}, {"type": "anthropic.hologram"})
    assert search["server_tool_call"] == {"type": "web_search", "arguments": {"query": "Oslo"}}
    assert results["server_tool_call_response"]["content"][0]["url"] == "https://a.test/o"
    assert fetched["server_tool_call_response"]["content"]["content"][0]["size"] == 300
    assert mcp["server_tool_call"] == {"type": "mcp", "server_name": "atlas", "arguments": {}}
    assert mcp_result["server_tool_call_response"] == {"type": "mcp", "content": "Lost.", "is_error": True}
    assert answer == {"type": "text", "content": "In Norway.", "citations": [{"type": "web_search_result_location"}]}
    assert [(call["id"], call["arguments"]) for call in calls] == [("toolu_1", {"city": "Oslo"}), ("toolu_2", {})]
    assert "CIPHER" not in json.dumps(output)
    check_content(genai.span())


def test_a_history_is_captured_in_the_conventions_roles(genai, server, mode, client):
    genaitrace.configure(capture="SPAN_ONLY")
    server.queue(message())

    ask(mode, client.messages.create, **HISTORY)

    question, turn, results, documents = genai.content("gen_ai.input.messages")
    assert question == {"role": "user", "parts": [BLOB, {"type": "text", "content": "Where?"}]}
    assert (turn["role"], [part["type"] for part in turn["parts"]]) == ("assistant", ["text", "tool_call"])
    assert (results["role"], [part["response"] for part in results["parts"]]) == ("tool", ["Oslo", [BLOB]])
    assert documents["parts"] == [
        {"type": "uri", "modality": "document", "uri": "https://a.test/a.pdf"},
        {"type": "file", "modality": "document", "file_id": "file_1"},
        {"type": "blob", "modality": "document", "mime_type": "text/plain", "size": 2},
    ]
    assert genai.content("gen_ai.system_instructions") == [{"type": "text", "content": "Be brief."}]
    assert genai.content("gen_ai.tool.definitions") == [
        {"type": "function", "name": "look", "description": "Looks.", "parameters": {"type": "object"}},
        {"type": "anthropic.web_search_20250305", "name": "web_search"},
    ]


PAGE = {"type": "page_location", "cited_text": "Oslo, Norway", "document_index": 0, "start_page_number": 2}
SITE = {"type": "web_search_result_location", "title": "Oslo", "url": "https://a.test/o"}
HIT = {"type": "search_result_location", "source": "https://a.test/kb", "search_result_index": 1}
NOTE = {"type": "search_result_location", "source": "Where is it? #4"}
CITED = [
    {**text("In Norway"), "citations": [{**PAGE, "document_title": None}, NOTE]},
    {**text(", and"), "citations": None},
    {
        **text(" by the sea."),
        "citations": [
            {**SITE, "url": "https://me:secret@a.test/o?key=secret", "encrypted_index": "CIPHER"},
            {**HIT, "source": "https://a.test/kb?signature=secret"},
        ],
    },
]


def test_citations_are_on_their_text_without_credentials_or_ciphertext(genai, server, mode, client, stream):
    genaitrace.configure(capture="SPAN_ONLY")
    server.queue(reply(message(*CITED), stream))

    ask(mode, client.messages.create, stream, messages=[{"role": "assistant", "content": CITED}])

    [output] = genai.content("gen_ai.output.messages")
    assert [part.get("citations") for part in output["parts"]] == [[PAGE, NOTE], None, [SITE, HIT]]
    assert genai.content("gen_ai.input.messages") == [output]
    check_content(genai.span())


def test_citations_are_redacted_and_keep_their_shape(genai, server, mode, client, stream):
    genaitrace.configure(capture="SPAN_ONLY", redact=lambda words: "*")
    server.queue(reply(message({**text("In Norway."), "citations": [PAGE]}), stream))

    ask(mode, client.messages.create, stream)

    [part] = genai.content("gen_ai.output.messages")[0]["parts"]
    assert part == {"type": "text", "content": "*", "citations": [{**PAGE, "type": "*", "cited_text": "*"}]}


def test_a_long_quotation_does_not_push_out_the_answer(genai, server, mode, client, stream):
    genaitrace.configure(capture="SPAN_ONLY", max_content_length=1024)
    server.queue(
        reply(message({**text("In Norway."), "citations": [{**PAGE, "cited_text": "Oslo " * 500}] * 3}), stream)
    )

    ask(mode, client.messages.create, stream)

    [part] = genai.content("gen_ai.output.messages")[0]["parts"]
    assert (part["content"], part["citations"][0]["cited_text"][:9]) == ("In Norway.", "Oslo Oslo")
    assert len(genai.span().attributes["gen_ai.output.messages"]) <= 1024
    check_content(genai.span())


def test_citations_are_not_recorded_with_capture_off(genai, server, mode, client, stream):
    server.queue(reply(message(*CITED), stream))
    with genaitrace.agent("guide"):
        ask(mode, client.messages.create, stream)
    assert "Oslo" not in "".join(span.to_json() for span in genai.spans)


def test_a_block_that_was_cut_off_is_captured(genai, server, mode, client):
    genaitrace.configure(capture="SPAN_ONLY")
    cut = {"type": "incomplete_tool_use", "tool_use_id": "toolu_1", "name": "book", "partial_json": '{"ci'}
    server.queue(message(stop_reason="max_tokens", incomplete_content=[cut]))
    ask(mode, client.messages.create)
    last = genai.content("gen_ai.output.messages")[0]["parts"][-1]
    assert last == {"type": "tool_call", "id": "toolu_1", "name": "book", "arguments": '{"ci'}


@pytest.mark.parametrize(
    ("raw", "normal"),
    [("stop_sequence", "stop"), ("model_context_window_exceeded", "length"), ("pause_turn", "pause_turn")],
)
def test_stop_reasons_are_normalised(genai, server, mode, client, raw, normal):
    server.queue(message(stop_reason=raw))
    ask(mode, client.messages.create)
    assert genai.span().attributes[REASONS] == (normal,)


def test_input_includes_the_cache_and_units_with_their_own_price_are_kept(genai, server, mode, client, stream):
    usage = {
        "cache_read_input_tokens": 100,
        "cache_creation_input_tokens": 20,
        "cache_creation": {"ephemeral_5m_input_tokens": 12, "ephemeral_1h_input_tokens": 8},
        "output_tokens_details": {"thinking_tokens": 9},
        "server_tool_use": {"web_search_requests": 2, "web_fetch_requests": 1},
    }
    server.queue(reply(message(usage=usage), stream))

    ask(mode, client.messages.create, stream)

    parts = ("cache_read.input_tokens", "cache_write.input_tokens", "reasoning.output_tokens")
    assert tokens(genai.span()) == (130, 15)
    assert [genai.span().attributes[f"gen_ai.usage.{part}"] for part in parts] == [100, 20, 9]
    assert read(message(usage=usage), stream).billed_units == {"cache_write_1h_tokens": 8, "web_searches": 2}


@pytest.mark.parametrize("last", [{}, {"input_tokens": None}, {"input_tokens": 0, "cache_read_input_tokens": 0}])
def test_input_counts_that_the_last_event_lacks_are_kept(mode, last):
    mapper = MessagesMapper()
    mapper.read_chunk(events(message(usage={"cache_read_input_tokens": 100}))[0])
    mapper.read_chunk({"type": "message_delta", "delta": {}, "usage": {**last, "output_tokens": 15}})
    assert (mapper.reply.input_tokens, mapper.reply.output_tokens) == (110, 15)


def test_compaction_and_advisors_are_billed_beyond_the_top_level(genai, server, mode, client, stream):
    steps = [("compaction", 900, 50), ("message", 4, 5), ("advisor_message", 70, 30, "wise"), ("message", 6, 10)]
    whole = message(usage={"iterations": [iteration(*step) for step in steps]})
    server.queue(reply(whole, stream))

    ask(mode, client.messages.create, stream)

    assert tokens(genai.span()) == (980, 95)
    assert genai.span().attributes["gen_ai.conversation.compacted"] is True
    [advisor] = read(whole, stream).other_models
    assert (advisor.model, advisor.input_tokens, advisor.output_tokens) == ("wise", 70, 30)


@pytest.mark.parametrize(
    ("category", "declined_after", "billed"), [("cyber", 0, (10, 15)), ("bio", 0, (60, 15)), ("cyber", 3, (60, 18))]
)
def test_a_model_that_declined_counts_only_if_it_is_charged(mode, stream, category, declined_after, billed):
    steps = [iteration("message", 50, declined_after, "first"), iteration("fallback_message", 10, 15, "second")]
    model = "first" if stream else "second"
    found = read(message(handover(category), text("Yes."), model=model, usage={"iterations": steps}), stream)
    assert (found.model, (found.input_tokens, found.output_tokens)) == ("second", billed)


@pytest.mark.parametrize(("category", "output", "free"), [("cyber", 0, True), ("bio", 0, False), ("cyber", 3, False)])
def test_some_refusals_are_free(mode, stream, category, output, free):
    whole = message(stop_reason="refusal", stop_details={"category": category}, usage={"output_tokens": output})
    assert read(whole, stream).unbilled is free


@pytest.mark.parametrize("usage", [{"speed": "fast"}, {"inference_geo": "us"}])
def test_premium_service_selects_its_own_price(mode, stream, usage):
    assert read(message(usage=usage), stream).price_terms == usage


def test_cost_follows_the_cache_lifetime_searches_and_each_model(genai, server, mode, client, stream):
    prices = pytest.importorskip("genai_prices", reason="Cost needs the extra of that name.")
    genaitrace.configure(cost=True, provider_names={server.host: "anthropic"})
    usage = {
        "cache_creation_input_tokens": 2000,
        "cache_creation": {"ephemeral_1h_input_tokens": 800},
        "server_tool_use": {"web_search_requests": 2},
        "iterations": [iteration("advisor_message", 700, 300, "claude-opus-4-6")],
    }
    server.queue(reply(message(usage=usage), stream))

    ask(mode, client.messages.create, stream)

    own = {"cache_write_tokens": 2000, "cache_write_1h_tokens": 800, "web_searches": 2}
    shares = {
        MODEL: prices.Usage(input_tokens=2010, output_tokens=15, **own),
        "claude-opus-4-6": prices.Usage(input_tokens=700, output_tokens=300),
    }
    bill = sum(prices.calc_price(share, model, provider_id="anthropic").total_price for model, share in shares.items())
    assert genai.cost == pytest.approx(float(bill))


def test_a_reply_without_usage_gets_none(genai, server, mode, client):
    server.queue({**message(), "usage": None})
    ask(mode, client.messages.create)
    assert INPUT not in genai.span().attributes
