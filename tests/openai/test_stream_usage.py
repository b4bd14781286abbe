"""The `stream_usage` setting."""

import copy

import pytest

import genaitrace
from tests.kit.replies import sse_reply
from tests.openai.bodies import CHAT_USAGE, MODEL, QUESTION, USAGE_CHUNK, chat_helpers, chunk, completion, text_chunks

ASK = {"model": MODEL, "messages": QUESTION}


def like_openai(request):
    if (request.json.get("stream_options") or {}).get("include_usage"):
        return sse_reply(*text_chunks("Os", "lo.", usage=None), USAGE_CHUNK, "[DONE]")
    return sse_reply(*text_chunks("Os", "lo."), "[DONE]")


@pytest.fixture(autouse=True)
def _asking(genai, server):
    genaitrace.configure(stream_usage=True)
    server.always(like_openai)


def chunks(client, mode, **request):
    stream = mode.call(client.chat.completions.create(**ASK, stream=True, **request))
    return [item.to_dict() for item in mode.iterate(stream)]


def raw_chunks(client, mode):
    raw = mode.call(client.chat.completions.with_raw_response.create(**ASK, stream=True))
    return [item.to_dict() for item in mode.iterate(raw.parse())]


def helper_results(client, mode):
    with mode.enter(chat_helpers(client).stream(**ASK)) as stream:
        events = [event.to_dict() for event in mode.iterate(stream)]
        return events, mode.call(stream.get_final_completion()).to_dict()


@pytest.mark.parametrize("read", [chunks, raw_chunks, helper_results])
def test_the_span_gets_usage_and_the_application_sees_no_change(genai, client, mode, read):
    with genaitrace.suppress():
        untraced = read(client, mode)

    assert read(client, mode) == untraced
    assert genai.tokens.total == 17


def test_by_default_nothing_is_asked(genai, client, server, mode):
    genaitrace.configure(stream_usage=False)
    chunks(client, mode)

    assert "stream_options" not in server.requests[0].json
    assert genai.span().attributes["genaitrace.usage.incomplete"] is True


@pytest.mark.parametrize("wanted", [True, False])
@pytest.mark.parametrize("in_extra_body", [True, False])
def test_the_applications_own_choice_stands(client, server, mode, wanted, in_extra_body):
    request = {"stream_options": {"include_usage": wanted}}
    seen = chunks(client, mode, **({"extra_body": request} if in_extra_body else request))

    assert server.requests[0].json["stream_options"] == {"include_usage": wanted}
    assert bool(seen[-1].get("usage")) is wanted


@pytest.mark.parametrize("in_extra_body", [True, False])
def test_other_options_are_kept_and_the_callers_objects_are_not_changed(client, server, mode, in_extra_body):
    request = {"stream_options": {"include_obfuscation": False}}
    before = copy.deepcopy(request)
    chunks(client, mode, **({"extra_body": request} if in_extra_body else request))

    assert server.requests[0].json["stream_options"] == {"include_obfuscation": False, "include_usage": True}
    assert request == before


def test_a_last_chunk_that_holds_more_than_usage_is_not_hidden(genai, client, server, mode):
    last = chunk({"content": "."}, "stop", usage=CHAT_USAGE)
    server.queue(sse_reply(last, "[DONE]"))

    assert (chunks(client, mode), genai.tokens.total) == ([last], 17)


@pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")
def test_a_legacy_completion_is_asked_too(genai, client, server, mode):
    choices = [{"index": 0, "text": "Oslo", "finish_reason": "stop"}]
    server.queue(sse_reply(chunk(choices=choices), USAGE_CHUNK, "[DONE]"))
    (only,) = mode.iterate(mode.call(client.completions.create(model=MODEL, prompt="Capital:", stream=True)))

    assert server.requests[0].json["stream_options"] == {"include_usage": True}
    assert (only.choices[0].text, genai.tokens.total) == ("Oslo", 17)


def test_plain_calls_and_bodies_read_as_bytes_are_not_asked(client, server, mode):
    server.queue(completion())
    mode.call(client.chat.completions.create(**ASK))
    with mode.enter(client.chat.completions.with_streaming_response.create(**ASK, stream=True)) as raw:
        mode.call(raw.read())

    assert ["stream_options" in request.json for request in server.requests] == [False, False]


@pytest.mark.parametrize("ending", ["close", "drop"])
def test_an_early_end_is_still_an_interruption(genai, client, mode, ending):
    stream = mode.call(client.chat.completions.create(**ASK, stream=True))
    next(mode.iterate(stream))
    if ending == "close":
        mode.close(stream)
    del stream
    mode.settle()

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("interrupted",)
