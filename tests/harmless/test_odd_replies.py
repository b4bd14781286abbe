"""Replies that lack their usual parts, and requests far larger than usual."""

import json

import genaitrace
from tests.harmless.apis.api import INPUT_TOKENS, OUTPUT_TOKENS
from tests.harmless.checks import check_complete, only_sync, usage


def test_a_stream_that_lacks_its_beginning_keeps_the_usage_at_its_end(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.stream_reply(*api.events()[api.opening :]))
        return api.ask(stream=True)

    is_input_lost = "message_start" in str(api.events()[0])
    assert usage(genai.span()) == (None if is_input_lost else INPUT_TOKENS, OUTPUT_TOKENS)


@only_sync
def test_a_long_history_adds_no_attributes(api, genai, server):
    def longer(value):
        if isinstance(value, str) and value.startswith("{"):
            return json.dumps(longer(json.loads(value)))
        if isinstance(value, dict):
            return {name: longer(item) for name, item in value.items()}
        return value * 200 if isinstance(value, list) else value

    genaitrace.configure(capture="SPAN_ONLY")
    server.always(api.whole())

    api.ask()
    api.ask(**longer(api.arguments()))

    short, long = genai.spans
    check_complete(long)
    assert len(genai.content("gen_ai.input.messages", long)) == 200
    assert (long.attributes.keys(), long.dropped_attributes) == (short.attributes.keys(), 0)
