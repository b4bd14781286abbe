"""A stream sends nothing until it is read, and may be read anywhere."""

import asyncio
import contextlib
import inspect
import threading

import pytest
from google.genai import types
from opentelemetry import trace

import genaitrace
from tests.google_genai.replies import MODEL, answer, call, candidate, chunk, generation, hello_stream, needs, usage
from tests.kit.replies import RESET, STALL, sse_reply


def find(city: str) -> str:
    """Finds a flight."""
    return "SK1"


@pytest.fixture(params=["models", "chat"])
def start(request, client, mode):
    def start(**config):
        if request.param == "models":
            return mode.call(client.models.generate_content_stream(model=MODEL, contents="Hi", config=config))
        return mode.call(client.chats.create(model=MODEL, config=config).send_message_stream("Hi"))

    return start


@pytest.fixture(params=["plain", "with tools", "calling disabled"])
def config(request, server):
    """A stream's configuration, with its replies queued."""
    if request.param == "with tools":
        server.queue(sse_reply(answer(call("find", "c1", city="Oslo"))), hello_stream())
        return {"tools": [find]}
    server.queue(hello_stream())
    return {"automatic_function_calling": {"disable": request.param == "calling disabled"}}


def test_a_stream_keeps_the_parent_and_capture_mode_of_its_creation(genai, start, config, mode):
    with genai.tracer.start_as_current_span("creator") as creator, genaitrace.capture("SPAN_ONLY"):
        stream = start(**config)
    with genai.tracer.start_as_current_span("reader") as reader:
        current = [trace.get_current_span() for _ in mode.iterate(stream)]

    assert set(current) == {reader}
    ours = [span for span in genai.spans if span.name not in ("creator", "reader")]
    assert {span.context.trace_id for span in ours} == {creator.get_span_context().trace_id}
    assert all("gen_ai.output.messages" in span.attributes for span in ours if span.name.startswith("generate"))
    assert len(ours) == (4 if "tools" in config else 1)


@needs(types.Candidate, "continuation_token")
@pytest.mark.parametrize("finish", ["CONTINUATION", None], ids=["asked for", "after a lost connection"])
def test_a_continuation_keeps_the_parent_and_capture_mode_too(genai, start, server, mode, finish):
    checkpoint = generation(candidate("c", finish=finish, continuationToken="bW9yZQ=="))
    server.queue(sse_reply(chunk("a"), chunk("b"), checkpoint, *([] if finish else [chunk("d")])), hello_stream())
    with genai.tracer.start_as_current_span("creator") as creator, genaitrace.capture("SPAN_ONLY"):
        stream = start()

    list(mode.iterate(stream))

    _, *ours = genai.spans
    assert [span.parent for span in ours] == [creator.get_span_context()] * 2
    assert all("gen_ai.output.messages" in span.attributes for span in ours)


def test_consent_given_only_to_the_reader_captures_nothing(genai, start, config, mode):
    stream = start(**config)
    with genaitrace.capture("SPAN_ONLY"):
        list(mode.iterate(stream))

    assert genai.spans
    assert not [key for span in genai.spans for key in span.attributes if key.endswith((".messages", ".arguments"))]


def test_a_stream_created_under_suppression_stays_suppressed(genai, start, config, mode):
    with genaitrace.suppress():
        stream = start(**config)

    assert list(mode.iterate(stream))
    assert genai.spans == []


def test_a_stream_read_under_suppression_is_still_traced(genai, start, config, mode):
    stream = start(**config)
    with genaitrace.suppress():
        list(mode.iterate(stream))

    assert genai.spans[-1].attributes["gen_ai.usage.output_tokens"] == 8


def test_a_stream_is_a_generator_and_unread_it_records_nothing(genai, start, server, mode):
    stream = start(tools=[find])

    assert mode.pick(inspect.isgenerator, inspect.isasyncgen)(stream)
    del stream
    mode.settle()
    assert (server.requests, genai.spans) == ([], [])


def test_nothing_is_read_ahead(genai, start, server, mode):
    go_on = threading.Event()
    server.queue(hello_stream(go_on))
    chunks = mode.iterate(start())

    assert next(chunks).text == "Hel"
    assert genai.spans == []
    go_on.set()
    assert [item.text for item in chunks] == ["lo."]


def test_usage_is_a_running_total_whose_fields_persist(genai, start, server, mode):
    first = chunk("a", tokens=usage(9, 2, cachedContentTokenCount=4))
    server.queue(sse_reply(first, chunk("b", tokens=usage(9, 5)), answer("c", tokens=usage(None, 8))))

    list(mode.iterate(start()))

    assert (genai.tokens.input, genai.tokens.output) == (9, 8)
    assert genai.span().attributes["gen_ai.usage.cache_read.input_tokens"] == 4


@pytest.mark.parametrize(("ending", "tools"), [("closed", None), ("closed", [find]), ("dropped", [find])])
def test_a_stream_left_early_is_interrupted(genai, start, server, mode, ending, tools, caplog):
    server.queue(sse_reply(chunk("Hel", tokens=usage(9, 2)), chunk("l", tokens=usage(9, 2)), STALL))
    stream = start(tools=tools)
    next(mode.iterate(stream))

    if ending == "closed":
        mode.close(stream)
    else:
        del stream
        mode.settle()

    attributes = genai.span("generate_content").attributes
    assert (attributes["gen_ai.response.finish_reasons"], genai.tokens.output) == (("interrupted",), 2)
    assert not genai.open_spans
    assert not [span for span in genai.spans if "error.type" in span.attributes]
    assert not [record for record in caplog.records if record.name.startswith(("opentelemetry", "genaitrace"))]


def test_a_cut_connection_fails_the_span_and_keeps_what_came(genai, start, server, mode):
    cut = threading.Event()
    server.queue(sse_reply(chunk("Hel", tokens=usage(9, 2)), cut, RESET))
    chunks = mode.iterate(start())
    next(chunks)
    cut.set()

    with pytest.raises(Exception) as raised:  # Each HTTP library has its own.
        list(chunks)

    attributes = genai.span().attributes
    assert attributes["error.type"].endswith(raised.type.__name__)
    assert (attributes["gen_ai.response.finish_reasons"], genai.tokens.output) == (("error",), 2)


def test_an_error_in_mid_stream_is_named_by_its_status(genai, start, server, mode):
    server.queue(sse_reply(chunk("Hel"), {"error": {"code": 503, "message": "Overloaded.", "status": "UNAVAILABLE"}}))

    with contextlib.suppress(Exception):  # The oldest SDKs hand it over as an empty chunk.
        list(mode.iterate(start()))

    attributes = genai.span().attributes
    assert (attributes["error.type"], attributes["gen_ai.response.id"]) == ("503", "resp-1")


@pytest.mark.parametrize("mode", ["async"], indirect=True)
def test_a_cancelled_read_fails_the_request_and_its_loop(genai, start, server, mode):
    server.queue(sse_reply(chunk("Hel"), STALL))
    stream = start(tools=[find])

    async def read():
        await anext(stream)
        await asyncio.wait_for(anext(stream), 0.01)

    with pytest.raises(TimeoutError):
        mode.call(read())

    assert [span.attributes["error.type"] for span in genai.spans] == ["asyncio.exceptions.CancelledError"] * 2


@pytest.mark.parametrize("mode", ["async"], indirect=True)
def test_each_chunk_may_be_read_by_another_task(genai, start, config, mode, caplog):
    stream = start(**config)

    async def next_chunk():
        return await anext(stream, None)

    async def read():
        while await asyncio.create_task(next_chunk()):
            pass

    mode.call(read())

    assert genai.spans[-1].attributes["gen_ai.response.finish_reasons"] == ("stop",)
    assert not [record for record in caplog.records if record.name.startswith("opentelemetry")]
