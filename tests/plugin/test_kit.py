"""The kit that the other tests stand on."""

import asyncio
import contextvars
import gzip
import http.client
import threading
from contextlib import asynccontextmanager, closing, contextmanager

import pytest
from botocore.eventstream import EventStreamBuffer

from tests.kit.replies import HANG_UP, RESET, STALL, aws_exception, aws_reply, json_reply, raw_reply, sse_reply

current = contextvars.ContextVar("current", default=None)


@pytest.fixture
def post(server):
    with closing(http.client.HTTPConnection(server.host, server.port, timeout=5)) as connection:

        def post(body=b"{}"):
            connection.request("POST", "/chat?x=1", body, {"X-Key": "k"})
            return connection.getresponse()

        post.connection = connection
        yield post


def test_the_server_answers_in_order_and_keeps_the_requests(server, post):
    server.queue({"n": 1}, json_reply({"n": 2}, status=429, headers={"Retry-After": 3}, gzip=True))

    assert post(iter([b'{"a"', b": 1}"])).read() == b'{"n": 1}'
    second = post()

    assert (second.status, second.headers["retry-after"], gzip.decompress(second.read())) == (429, "3", b'{"n": 2}')
    first = server.requests[0]
    assert (first.path, first.headers["x-key"], first.json) == ("/chat?x=1", "k", {"a": 1})


def test_events_are_named_after_their_type(server, post):
    server.queue(sse_reply({"type": "ping"}, "[DONE]", named=True))
    assert post().read() == b'event: ping\ndata: {"type": "ping"}\n\ndata: [DONE]\n\n'


def test_botocore_reads_our_frames(server, post):
    server.queue(aws_reply({"messageStop": {"stopReason": "end_turn"}}, aws_exception("throttlingException", "Slow")))
    frames = EventStreamBuffer()
    frames.add_data(post().read())

    stop, error = frames

    assert (stop.headers[":event-type"], stop.payload) == ("messageStop", b'{"stopReason": "end_turn"}')
    assert error.headers[":exception-type"] == "throttlingException"


@pytest.mark.parametrize(
    ("ending", "error"), [(RESET, ConnectionResetError), (HANG_UP, http.client.IncompleteRead), (STALL, TimeoutError)]
)
def test_a_stream_can_break_after_its_first_piece(server, post, ending, error):
    read = threading.Event()
    server.queue(raw_reply(b"first", read, ending))
    response = post()
    assert response.read(5) == b"first"
    if ending is STALL:
        post.connection.sock.settimeout(0.05)
    read.set()

    with pytest.raises(error):
        response.read()


def test_context_passes_both_ways_in_either_mode(mode):
    @contextmanager
    def scope():
        token = current.set(f"inside {current.get()}")
        yield
        current.reset(token)

    @asynccontextmanager
    async def async_scope():
        with scope():
            task = asyncio.current_task()
            await asyncio.sleep(0.001)
            yield
            assert asyncio.current_task() is task

    token = current.set("test")
    with mode.enter(mode.pick(scope, async_scope)()):
        assert current.get() == "inside test"
    assert current.get() == "test"
    current.reset(token)


def test_a_streams_items_and_error_reach_the_test(mode):
    def stream():
        yield 1
        raise KeyboardInterrupt

    async def async_stream():
        for item in stream():
            yield item

    items = mode.iterate(mode.pick(stream, async_stream)())
    assert next(items) == 1
    with pytest.raises(KeyboardInterrupt):
        next(items)


def test_a_swallowed_fault_or_an_open_span_fails_a_test(pytester, pytestconfig, run_as_user):
    pytester.makepyfile("""
        import logging

        def swallow():
            logging.getLogger("genaitrace").warning("Swallowed", extra={"fault": KeyError("usage")})

        def test_by_accident():
            swallow()

        def test_on_purpose(faults):
            swallow()
            assert len(faults) == 1

        def test_leaks(genai):
            genai.tracer.start_span("chat")
    """)

    result = run_as_user("-p", "tests.conftest", PYTHONPATH=str(pytestconfig.rootpath))

    result.assert_outcomes(passed=3, errors=2)
    result.stdout.fnmatch_lines(["*of test_by_accident*", "KeyError: 'usage'", "*of test_leaks*", "*left open*chat*"])
