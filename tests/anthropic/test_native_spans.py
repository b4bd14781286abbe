"""The SDK's own tracing gives way to ours, and its trace headers stay."""

import os
from contextlib import nullcontext

import pytest

import genaitrace
from genaitrace_anthropic import AnthropicInstrumentor
from tests.anthropic.wire import (
    ASK,
    MODEL,
    ask,
    connect,
    has_native_spans,
    message,
    parent_sent,
    reply,
    traced_natively,
)

pytestmark = has_native_spans


def passing(request, call_next):
    return call_next(request)


async def async_passing(request, call_next):
    return await call_next(request)


@pytest.fixture(params=["plain", "middleware"])
def client(request, genai, server, mode):
    middleware = [mode.pick(passing, async_passing)] if request.param == "middleware" else []
    return connect(mode, server, middleware=middleware, open_telemetry=traced_natively(genai))


def test_our_span_is_the_only_one_and_traceparent_names_it(genai, server, mode, client, stream):
    server.queue(reply(message(), stream))
    before = (dict(os.environ), client.open_telemetry)

    ask(mode, client.messages.create, stream)

    assert genai.span().name == f"chat {MODEL}"
    assert parent_sent(server.requests[0]) == genai.span().context.span_id
    assert (dict(os.environ), client.open_telemetry) == before


@pytest.mark.parametrize("option", [False, {"propagation": False}])
def test_no_traceparent_is_sent_where_the_sdk_sends_none(genai, server, mode, client, option):
    server.queue(message())
    ask(mode, client.with_options(open_telemetry=option).messages.create)
    assert "traceparent" not in server.requests[0].headers
    assert genai.span().name == f"chat {MODEL}"


def test_traceparent_stays_out_of_the_bedrock_signature(genai, server, mode):
    server.queue(message())
    client = connect(mode, server, "AnthropicBedrock", aws_region="us-east-1", open_telemetry=traced_natively(genai))
    ask(mode, client.messages.create)
    assert parent_sent(server.requests[0]) == genai.span().context.span_id
    assert "traceparent" not in server.requests[0].headers["authorization"]


def test_suppression_leaves_no_span_and_the_trace_unbroken(genai, server, mode, client):
    server.queue(message(), {"input_tokens": 3})

    with genai.tracer.start_as_current_span("request"), genaitrace.suppress():
        ask(mode, client.messages.create)
        mode.call(client.messages.count_tokens(model=MODEL, messages=ASK["messages"]))

    assert [parent_sent(request) for request in server.requests] == [genai.span().context.span_id] * 2


def test_a_route_that_we_do_not_map_keeps_its_native_span(genai, server, mode, client):
    server.queue({"input_tokens": 3})
    mode.call(client.messages.count_tokens(model=MODEL, messages=ASK["messages"]))
    assert genai.span().name == "anthropic.messages.count_tokens"
    assert parent_sent(server.requests[0]) == genai.span().context.span_id


@pytest.mark.parametrize("scope", [nullcontext, genaitrace.suppress])
def test_native_tracing_is_back_after_uninstrument(genai, server, mode, client, scope):
    server.queue(message())
    AnthropicInstrumentor().uninstrument()

    with scope():
        ask(mode, client.messages.create)

    assert genai.span().name == "anthropic.messages.create"
    assert parent_sent(server.requests[0]) == genai.span().context.span_id


def test_the_conversation_id_given_to_the_client_is_kept(genai, server, mode, client):
    server.queue(message())
    ask(mode, client.with_options(open_telemetry={"conversation_id": "c-1"}).messages.create)
    assert genai.span().attributes["gen_ai.conversation.id"] == "c-1"
