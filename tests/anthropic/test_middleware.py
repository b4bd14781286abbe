"""Middleware may send no request for a call, or several. Each one that reaches a model is recorded once."""

import logging

import anthropic
import pytest
from opentelemetry.trace import StatusCode

import genaitrace
from tests.anthropic.wire import (
    ASK,
    INCOMPLETE,
    MODEL,
    REASONS,
    ask,
    connect,
    events,
    has_native_spans,
    message,
    parent_sent,
    refusal,
    reply,
    sdk,
    text,
    tokens,
)
from tests.kit.replies import STALL, aws_chunk, aws_reply, sse_reply

pytestmark = pytest.mark.skipif(not hasattr(anthropic, "Middleware"), reason="This SDK has no middleware.")

DECLINED = message(
    text("I"),
    stop_reason="refusal",
    stop_details={"type": "refusal", "category": "cyber", "fallback_credit_token": "credit"},
    usage={"input_tokens": 50, "output_tokens": 2},
)
PAUSED = message(
    text("In"),
    stop_reason="max_tokens",
    stop_details={"type": "max_tokens", "resumption": {"type": "available", "token": "resume"}},
    usage={"input_tokens": 50, "output_tokens": 2},
)


@pytest.fixture
def chained(mode, server):
    """Makes a client from a generator that yields each request to send, is sent its response, and returns one."""

    def make(steps, name="Anthropic", **options):
        def handle(request, call_next):
            running = steps(request)
            try:
                request = next(running)
                while True:
                    request = running.send(call_next(request))
            except StopIteration as done:
                return done.value

        async def handle_async(request, call_next):
            running = steps(request)
            try:
                request = next(running)
                while True:
                    request = running.send(await call_next(request))
            except StopIteration as done:
                return done.value

        return connect(mode, server, name, middleware=[mode.pick(handle, handle_async)], **options)

    return make


def passing(request):
    return (yield request)


@pytest.fixture
def falling_back(mode, server):
    with sdk("BetaFallbackState")():
        yield connect(mode, server, middleware=[anthropic.BetaRefusalFallbackMiddleware([{"model": "second"}])])


@pytest.fixture
def resuming(mode, server):
    return connect(mode, server, middleware=[sdk("BetaAutoResumeMiddleware")(max_resumes=2)])


def test_retries_through_middleware_share_one_span(genai, server, mode, chained, stream):
    server.queue(refusal(529, "overloaded_error"), reply(message(), stream))
    ask(mode, chained(passing, max_retries=1).messages.create, stream)
    span = genai.span()
    assert (tokens(span), span.attributes["genaitrace.retry.count"]) == ((10, 15), 1)
    assert span.status.status_code is StatusCode.UNSET


def test_a_refusal_that_passes_through_middleware_fails_the_span(genai, server, mode, chained):
    server.always(refusal(429, "rate_limit_error"))
    with pytest.raises(anthropic.RateLimitError):
        ask(mode, chained(passing, max_retries=1).messages.create)
    attributes = genai.span().attributes
    assert (attributes["error.type"], attributes["genaitrace.request.id"]) == (
        "anthropic.RateLimitError",
        "req_refused",
    )
    assert INCOMPLETE not in attributes


def test_a_timeout_behind_middleware_fails_the_span(genai, server, mode, chained):
    server.queue(reply(message(), before=[STALL]))
    with pytest.raises(anthropic.APITimeoutError):
        ask(mode, chained(passing).messages.create, timeout=anthropic.Timeout(30, read=0.1))
    assert genai.span().attributes["error.type"] == "anthropic.APITimeoutError"


def test_an_answer_from_a_cache_is_not_recorded_again(genai, server, mode, chained):
    server.queue(message())
    kept = []

    def caching(request):
        if not kept:
            kept.append((yield request))
        return kept[0]

    client = chained(caching)
    assert ask(mode, client.messages.create) == ask(mode, client.messages.create)
    assert tokens(genai.span()) == (10, 15)


def test_what_middleware_sent_is_what_is_recorded(genai, server, mode, chained):
    genaitrace.configure(capture="SPAN_ONLY")
    server.queue(refusal(429, "rate_limit_error"), message())

    def rerouting(request):
        yield request
        return (yield request.copy(body={**ASK, "model": "second", "messages": [{"role": "user", "content": "***"}]}))

    ask(mode, chained(rerouting).messages.create)

    first, second = genai.spans
    assert (first.name, first.attributes["error.type"]) == (f"chat {MODEL}", "anthropic.RateLimitError")
    assert (second.name, tokens(second), second.parent) == ("chat second", (10, 15), None)
    assert genai.content("gen_ai.input.messages", second)[0]["parts"][0]["content"] == "***"


def test_a_bedrock_stream_through_middleware_is_traced(genai, server, mode, chained):
    server.queue(aws_reply(*map(aws_chunk, events(message()))))
    ask(mode, chained(passing, "AnthropicBedrock", aws_region="us-east-1").messages.create, stream=True)
    assert (genai.span().name, tokens(genai.span())) == (f"chat {MODEL}", (10, 15))


def test_each_model_of_a_fallback_has_its_own_span(genai, server, mode, falling_back, stream):
    server.queue(reply(DECLINED, stream), reply(message(model="second"), stream))

    ask(mode, falling_back.beta.messages.create, stream)

    assert [(span.name, tokens(span), span.attributes[REASONS]) for span in genai.spans] == [
        (f"chat {MODEL}", (50, 2), ("content_filter",)),
        ("chat second", (10, 15), ("stop",)),
    ]


def test_each_request_of_a_resumed_turn_is_counted_once(genai, server, mode, resuming, stream):
    server.queue(reply(PAUSED, stream), reply(message(), stream))

    result = ask(mode, resuming.beta.messages.create, stream)

    usage = (result[-2] if stream else result).usage
    assert [tokens(span) for span in genai.spans] == [(50, 2), (10, 15)]
    assert (genai.tokens.input, genai.tokens.output) == (usage.input_tokens, usage.output_tokens)


@has_native_spans
def test_a_request_sent_while_the_stream_is_read_belongs_where_the_call_was_made(genai, server, mode, resuming):
    server.queue(reply(PAUSED, stream=True), reply(message(), stream=True))
    with genai.tracer.start_as_current_span("request") as request:
        stream = mode.call(resuming.beta.messages.create(**ASK, stream=True))

    list(mode.iterate(stream))

    calls = genai.spans[1:]
    assert [span.parent.span_id for span in calls] == [request.context.span_id] * 2
    assert [parent_sent(sent) for sent in server.requests] == [span.context.span_id for span in calls]


def test_suppression_covers_the_requests_sent_while_the_stream_is_read(genai, server, mode, resuming):
    server.queue(reply(PAUSED, stream=True), reply(message(), stream=True))
    with genaitrace.suppress():
        stream = mode.call(resuming.beta.messages.create(**ASK, stream=True))
    list(mode.iterate(stream))
    assert (len(server.requests), genai.spans) == (2, [])


@pytest.mark.parametrize("ending", ["close", "drop"])
@pytest.mark.parametrize("joiner", ["resuming", "falling_back"])
def test_leaving_a_joined_stream_ends_the_open_request(request, genai, server, mode, joiner, ending):
    server.queue(sse_reply(*events(message())[:3], STALL, named=True))
    stream = mode.call(request.getfixturevalue(joiner).beta.messages.create(**ASK, stream=True))
    mode.call(mode.pick(next, anext)(stream))

    if ending == "close":
        mode.close(stream)
    else:
        del stream
        mode.settle()

    assert genai.span().attributes[REASONS] == ("interrupted",)


def test_the_debug_log_shows_nothing_of_ours(genai, server, mode, chained, caplog):
    server.queue(message())
    with caplog.at_level(logging.DEBUG, "anthropic"):
        ask(mode, chained(passing).messages.create)
    assert "Request options" in caplog.text
    assert "genaitrace" not in caplog.text
