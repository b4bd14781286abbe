"""Every client class and every way of calling gives one span."""

import asyncio
import threading

import anthropic
import pydantic
import pytest
from opentelemetry.trace import StatusCode

import genaitrace
from genaitrace_anthropic._requests import AnthropicHooks
from tests.anthropic.wire import (
    ASK,
    INCOMPLETE,
    MODEL,
    REASONS,
    ask,
    connect,
    error,
    events,
    feature,
    message,
    refusal,
    reply,
    text,
    tokens,
)
from tests.kit.replies import HANG_UP, STALL, aws_chunk, aws_exception, aws_reply, sse_reply

AWS = {"aws_region": "us-east-1", "aws_access_key": "dummy", "aws_secret_key": "dummy"}
CLIENTS = [
    ("Anthropic", {}, "anthropic"),
    ("AnthropicBedrock", AWS, "aws.bedrock"),
    ("AnthropicBedrockMantle", AWS, "aws.bedrock"),
    ("AnthropicVertex", {"region": "us-east5", "project_id": "demo", "access_token": "dummy"}, "gcp.vertex_ai"),
    ("AnthropicFoundry", {"api_key": "dummy"}, "anthropic"),
    ("AnthropicAWS", {**AWS, "workspace_id": "wrkspc_1"}, "anthropic"),
    ("AnthropicGoogleCloud", {"skip_auth": True}, "anthropic"),
]


def assert_one_whole_span(genai):
    span = genai.span()
    assert (span.name, tokens(span), span.attributes[REASONS]) == (f"chat {MODEL}", (10, 15), ("stop",))
    assert span.status.status_code is StatusCode.UNSET
    assert INCOMPLETE not in span.attributes
    return span.attributes


def bedrock_stream(*steps):
    return aws_reply(*steps, headers={"x-amzn-requestid": "req_1"})


@pytest.mark.parametrize(("name", "options", "provider"), CLIENTS, ids=[row[0] for row in CLIENTS])
def test_each_client_is_traced_under_its_provider(genai, server, mode, stream, name, options, provider):
    if name == "AnthropicBedrock" and stream:
        server.queue(bedrock_stream(*map(aws_chunk, events(message()))))
    else:
        server.queue(reply(message(), stream, headers={"request-id": "req_1"}))

    ask(mode, connect(mode, server, name, **options).messages.create, stream)

    attributes = assert_one_whole_span(genai)
    assert attributes["gen_ai.provider.name"] == provider
    assert (attributes["server.address"], attributes["server.port"]) == (server.host, server.port)
    assert attributes["genaitrace.request.id"] == "req_1"
    assert ("gen_ai.response.time_to_first_chunk" in attributes) is stream


@pytest.mark.parametrize(
    ("host", "provider"),
    [
        ("api.deepseek.com", "deepseek"),
        ("vpce-1.bedrock-runtime.us-east-1.vpce.amazonaws.com", "aws.bedrock"),
        ("shop.services.ai.azure.com", "anthropic"),
        ("aws-external-anthropic.us-east-1.api.aws", "anthropic"),
        ("claude.googleapis.com", "anthropic"),
    ],
)
def test_a_host_names_its_provider(host, provider):
    assert AnthropicHooks(hooks=None).provider(object(), host) == provider


def test_the_list_of_clients_is_complete():
    found = [name for name in dir(anthropic) if name.startswith("Anthropic") and not name.endswith("Error")]
    assert {name for name in found if hasattr(getattr(anthropic, name), "request")} <= {row[0] for row in CLIENTS}


def test_request_parameters_are_recorded_as_sent(genai, server, mode, client):
    server.queue(message(usage={"service_tier": "priority"}))
    sent = {"model": "other", "temperature": 0, "top_k": 5, "top_p": 0.9, "service_tier": "auto"}
    sent["output_config"] = {"effort": "high", "format": {"type": "json_schema", "schema": {}}}

    ask(mode, client.messages.create, stop_sequences=["END"], extra_body=sent)

    attributes = genai.span("chat other").attributes
    assert {key.removeprefix("gen_ai.request."): attributes[key] for key in attributes if "gen_ai.request." in key} == {
        "model": "other",
        "max_tokens": 64,
        "temperature": 0.0,
        "top_k": 5,
        "top_p": 0.9,
        "service_tier": "auto",
        "reasoning.level": "high",
        "stop_sequences": ("END",),
    }
    assert (attributes["gen_ai.output.type"], attributes["gen_ai.response.service_tier"]) == ("json", "priority")


def test_generators_and_earlier_replies_in_a_history_are_sent_and_captured(genai, server, mode, client):
    genaitrace.configure(capture="SPAN_ONLY")
    server.always(message())
    earlier = ask(mode, client.messages.create)
    genai.clear()

    history = [{"role": "assistant", "content": earlier.content}, {"role": "user", "content": iter([text("And?")])}]
    ask(mode, client.messages.create, messages=iter(history))

    assert server.requests[-1].json["messages"][1]["content"] == [text("And?")]
    captured = genai.content("gen_ai.input.messages")
    assert [entry["parts"][0]["content"] for entry in captured] == ["In Norway.", "And?"]


@pytest.mark.parametrize("beta", [False, True], ids=["stable", "beta"])
@pytest.mark.parametrize("helper", ["text_stream", "get_final_message", "get_final_text", "until_done", "events"])
def test_each_stream_helper_gives_one_span(genai, server, mode, client, beta, helper):
    open_stream = feature((client.beta if beta else client).messages, "stream")
    server.queue(reply(message(), stream=True))

    with mode.enter(open_stream(**ASK)) as stream:
        if helper in ("text_stream", "events"):
            assert list(mode.iterate(getattr(stream, helper, stream)))
        else:
            mode.call(getattr(stream, helper)())
        assert_one_whole_span(genai)


class Place(pydantic.BaseModel):
    country: str


def test_a_reply_that_fails_to_parse_is_still_billed(genai, server, mode, client):
    parse = feature(client.beta.messages, "parse")
    server.queue(message(text('{"coun'), stop_reason="max_tokens"))

    with pytest.raises(pydantic.ValidationError):
        mode.call(parse(**ASK, output_format=Place))

    attributes = genai.span().attributes
    assert (tokens(genai.span()), attributes[REASONS]) == ((10, 15), ("length",))
    assert attributes["gen_ai.output.type"] == "json"


def test_a_raw_response_is_traced(genai, server, mode, client, stream):
    server.queue(reply(message(), stream))
    raw = mode.call(client.messages.with_raw_response.create(**ASK, stream=stream))
    if stream:
        list(mode.iterate(mode.call(raw.parse())))
    assert_one_whole_span(genai)


@pytest.mark.parametrize("way", ["read", "iter_lines", "parse"])
def test_a_streaming_response_is_traced_however_it_is_read(genai, server, mode, client, stream, way):
    server.queue(reply(message(), stream, gzip=True))
    with mode.enter(client.messages.with_streaming_response.create(**ASK, stream=stream)) as response:
        result = mode.call(getattr(response, way)())
        if way == "iter_lines" or (way == "parse" and stream):
            list(mode.iterate(result))
    assert_one_whole_span(genai)


def test_a_stream_read_through_its_http_response_is_traced(genai, server, mode, client):
    server.queue(reply(message(), stream=True))
    response = mode.call(client.messages.create(**ASK, stream=True)).response
    list(mode.iterate(mode.pick(response.iter_lines, response.aiter_lines)()))
    assert_one_whole_span(genai)


def test_bedrock_frames_read_as_bytes_are_traced(genai, server, mode):
    server.queue(bedrock_stream(*map(aws_chunk, events(message()))))
    client = connect(mode, server, "AnthropicBedrock", **AWS)
    with mode.enter(client.messages.with_streaming_response.create(**ASK, stream=True)) as response:
        mode.call(response.read())
    assert_one_whole_span(genai)


def test_a_thread_links_each_turn_to_the_one_before(genai, server, mode, client):
    thread = feature(client.beta.messages, "thread")(model=MODEL, max_tokens=64)
    server.queue(message(), message(id="msg_2"))

    for _ in range(2):
        mode.call(thread.send(*ASK["messages"]))

    assert [span.attributes.get("gen_ai.request.previous_response.id") for span in genai.spans] == [None, "msg_1"]


def test_a_refused_request_has_its_id_and_retries_and_lacks_no_usage(genai, server, mode, stream):
    server.always(refusal(429, "rate_limit_error"))

    with pytest.raises(anthropic.RateLimitError):
        ask(mode, connect(mode, server, max_retries=2).messages.create, stream)

    attributes = genai.span().attributes
    assert (attributes["error.type"], attributes["genaitrace.request.id"]) == (
        "anthropic.RateLimitError",
        "req_refused",
    )
    assert attributes["genaitrace.retry.count"] == 2
    assert INCOMPLETE not in attributes


def test_a_request_that_was_never_sent_lacks_no_usage(genai, server, mode):
    client = mode.pick(anthropic.Anthropic, anthropic.AsyncAnthropic)(base_url=f"ftp://{server.host}", max_retries=0)
    with pytest.raises(anthropic.APIConnectionError):
        ask(mode, client.messages.create)
    assert INCOMPLETE not in genai.span().attributes


def test_a_request_that_timed_out_may_have_been_billed(genai, server, mode, client):
    server.queue(reply(message(), before=[STALL]))
    with pytest.raises(anthropic.APITimeoutError):
        ask(mode, client.messages.create, timeout=anthropic.Timeout(30, read=0.1))
    assert genai.span().attributes[INCOMPLETE] is True


@pytest.mark.parametrize("raw", [False, True], ids=["events", "bytes"])
def test_an_error_event_fails_the_span_and_keeps_what_came_before(genai, server, mode, client, raw):
    server.queue(sse_reply(*events(message())[:3], error("overloaded_error", "Where is Oslo?"), named=True))

    if raw:
        with mode.enter(client.messages.with_streaming_response.create(**ASK, stream=True)) as response:
            mode.call(response.read())
    else:
        with pytest.raises(anthropic.APIStatusError):
            ask(mode, client.messages.create, stream=True)

    span = genai.span()
    assert (span.status.status_code, span.status.description) == (StatusCode.ERROR, None)
    assert (span.attributes["error.type"], span.attributes[REASONS]) == ("overloaded_error", ("error",))
    assert (tokens(span), span.attributes[INCOMPLETE]) == ((10, 1), True)


def test_an_exception_frame_from_bedrock_fails_the_span(genai, server, mode):
    server.queue(bedrock_stream(aws_chunk(events(message())[0]), aws_exception("throttlingException", "Slow down.")))
    with pytest.raises((anthropic.APIStatusError, ValueError)):
        ask(mode, connect(mode, server, "AnthropicBedrock", **AWS).messages.create, stream=True)
    assert (genai.span().status.status_code, tokens(genai.span())) == (StatusCode.ERROR, (10, 1))


def test_a_cut_connection_fails_the_span(genai, server, mode, client):
    server.queue(sse_reply(*events(message())[:3], HANG_UP, named=True))
    with pytest.raises(Exception, match=r"(?i)connection") as raised:
        ask(mode, client.messages.create, stream=True)
    assert genai.span().attributes["error.type"].endswith(raised.type.__name__)


def test_a_stream_that_ends_without_its_totals_says_so(genai, server, mode, client):
    server.queue(sse_reply(*events(message())[:3], named=True))
    ask(mode, client.messages.create, stream=True)
    assert genai.span().attributes[INCOMPLETE] is True


@pytest.mark.parametrize("chunks", [0, 3])
@pytest.mark.parametrize("ending", ["close", "drop"])
def test_a_stream_left_early_is_interrupted(genai, server, mode, client, ending, chunks):
    server.queue(sse_reply(*events(message())[:3], STALL, named=True))
    stream = mode.call(client.messages.create(**ASK, stream=True))
    for _ in range(chunks):
        mode.call(mode.pick(next, anext)(stream))
    assert not genai.spans

    if ending == "close":
        mode.close(stream)
    else:
        del stream
        mode.settle()

    span = genai.span()
    assert (span.status.status_code, span.attributes[REASONS]) == (StatusCode.UNSET, ("interrupted",))


@pytest.mark.parametrize("mode", ["async"], indirect=True)
@pytest.mark.parametrize("waiting_for", ["a chunk", "something else"])
def test_a_cancelled_reader_fails_the_span(genai, server, mode, client, waiting_for):
    server.queue(sse_reply(*events(message())[:3], STALL, named=True))

    async def read():
        async with client.messages.stream(**ASK) as stream:
            async for _ in stream.text_stream:
                asyncio.get_running_loop().call_soon(asyncio.current_task().cancel)
                if waiting_for == "something else":
                    await asyncio.Event().wait()

    with pytest.raises(asyncio.CancelledError):
        mode.call(mode.loop.create_task(read()))

    assert genai.span().attributes["error.type"] == "asyncio.exceptions.CancelledError"


def test_nothing_is_read_ahead(genai, server, mode, client):
    first, *rest = events(message())
    released = threading.Event()
    server.queue(sse_reply(first, released, *rest, named=True))

    chunks = mode.iterate(mode.call(client.messages.create(**ASK, stream=True)))
    assert next(chunks).type == "message_start"
    released.set()
    list(chunks)

    assert_one_whole_span(genai)
