"""Slow, broken and refusing servers, on a real socket."""

import asyncio
import socket
import threading
import time
from functools import partial

import pytest

from tests.harmless.apis.api import REQUEST_ID
from tests.harmless.checks import (
    DURATION,
    FIRST_CHUNK,
    INCOMPLETE,
    RETRIES,
    check_complete,
    check_cut_short,
    check_failed,
    drained,
    once_per_sdk,
    only,
    only_async,
    only_sync,
    outcome,
    seconds,
    usage,
)
from tests.kit.replies import HANG_UP, RESET, STALL, Delay

TIMEOUT = 0.2  # Long enough for a busy machine to send what comes before a stall.


def test_a_good_reply_is_one_complete_span(api, compare, genai, server, stream):
    @compare
    def _():
        server.queue(api.reply(stream))
        return api.ask(stream)

    span = genai.span()
    check_complete(span)
    assert span.attributes["gen_ai.provider.name"] == api.provider
    assert (span.attributes["server.address"], span.attributes["server.port"]) == (server.host, server.port)
    assert span.attributes["genaitrace.request.id"] == REQUEST_ID
    assert RETRIES not in span.attributes
    assert (FIRST_CHUNK in genai.metrics) == stream


def test_the_first_chunk_and_the_end_are_timed_apart(api, genai, server):
    sent_at, may_finish = [], threading.Event()
    events, note = api.events(), lambda: sent_at.append(time.time_ns())
    before, words, after = events[: api.opening - 1], events[api.opening - 1], events[api.opening :]
    server.queue(api.stream_reply(*before, Delay(0.01), note, words, may_finish, Delay(0.01), note, *after))

    _, rest = api.begin()
    read_at = time.time_ns()
    may_finish.set()
    list(rest)

    span = genai.span()
    first = span.attributes["gen_ai.response.time_to_first_chunk"]
    assert (sent_at[0] - span.start_time) / 1e9 <= first <= (read_at - span.start_time) / 1e9
    assert sent_at[1] <= span.end_time <= time.time_ns()
    for name, expected in ((FIRST_CHUNK, first), (DURATION, seconds(span))):
        assert [(point.count, point.sum) for point in genai.metrics[name]] == [(1, pytest.approx(expected))]


@once_per_sdk
def test_the_span_covers_the_wait_for_the_reply(api, genai, server, stream):
    times = []
    server.queue(api.reply(stream, before=[lambda: times.append(time.time_ns()), Delay(0.01)]))

    api.ask(stream)

    assert genai.span().start_time <= times[0] <= genai.span().end_time - 10**7


def test_a_compressed_reply_is_read_as_the_sdk_reads_it(api, compare, genai, server, stream):
    @compare
    def result():
        server.queue(api.reply(stream, gzip=True))
        return outcome(api.ask, stream)

    if api.provider == "aws.bedrock":  # botocore asks for no compression, and its versions differ on undoing it.
        assert genai.span().status.is_ok != isinstance(result, Exception)
    else:
        check_complete(genai.span())


@pytest.mark.parametrize("ending", [RESET, HANG_UP], ids=["reset", "hang_up"])
def test_a_connection_lost_in_mid_stream_fails_the_span_with_what_had_come(api, compare, genai, server, ending):
    @compare
    def rest():
        has_read = threading.Event()
        server.queue(api.streamed(has_read, ending))
        _, events = api.begin()
        has_read.set()
        return drained(events)

    assert check_failed(genai).endswith(type(rest[0]).__name__)
    check_cut_short(api, genai.span(), "error")


def test_an_error_event_comes_after_the_chunks_before_it(api, compare, genai, server):
    @compare
    def events():
        server.queue(api.stream_reply(*api.events()[: api.opening], api.error_event()))
        return drained(api.mode.iterate(api.open()))

    assert len(events) == api.opening + 1
    check_failed(genai)
    check_cut_short(api, genai.span(), "error")


def test_a_whole_reply_that_is_cut_fails_the_span(api, compare, genai, server):
    @compare
    def error():
        reply = api.whole()
        reply.steps = [reply.steps[0][:20], HANG_UP, reply.steps[0][20:]]
        server.queue(reply)
        return outcome(api.ask)

    assert check_failed(genai).endswith(type(error).__name__)
    assert genai.span().attributes[INCOMPLETE] is True


def test_a_stream_that_stalls_times_out_with_what_had_come(api, compare, genai, server):
    api.client = api.connect(timeout=TIMEOUT)

    @partial(compare, options=False)
    def rest():
        server.queue(api.streamed(STALL))
        return drained(api.begin()[1])

    assert check_failed(genai).endswith(type(rest[0]).__name__)
    check_cut_short(api, genai.span(), "error")
    assert seconds(genai.span()) > TIMEOUT / 2


@once_per_sdk
def test_a_request_that_times_out_may_have_been_billed(api, compare, genai, server):
    api.client = api.connect(timeout=TIMEOUT / 2)

    @partial(compare, options=False)
    def error():
        arrived = threading.Event()
        server.queue(api.whole(before=[arrived.set, STALL]))
        return outcome(api.ask), arrived.wait(5)

    assert check_failed(genai).endswith(type(error[0]).__name__)
    assert (usage(genai.span()), genai.span().attributes[INCOMPLETE]) == ((None, None), True)


@once_per_sdk
def test_a_request_that_cannot_connect_was_not_billed(api, compare, genai):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        api.client = api.connect(url=f"http://127.0.0.1:{unheard.getsockname()[1]}")

        @compare
        def error():
            return outcome(api.ask)

    assert check_failed(genai).endswith(type(error).__name__)
    assert INCOMPLETE not in genai.span().attributes


@once_per_sdk
def test_a_refusal_fails_the_span_and_keeps_the_request_id(api, compare, genai, server, stream):
    @compare
    def error():
        server.queue(api.refusal(401))
        return outcome(api.ask, stream)

    assert isinstance(error, Exception)
    check_failed(genai)
    assert genai.span().attributes["genaitrace.request.id"] == REQUEST_ID
    assert INCOMPLETE not in genai.span().attributes


@once_per_sdk
def test_throttling_and_then_success_is_one_span_with_its_retries(api, compare, genai, server, stream):
    api.client = api.connect(retries=2)

    @compare
    def _():
        server.queue(api.refusal(429), api.refusal(429), api.reply(stream))
        return api.ask(stream)

    check_complete(genai.span())
    assert genai.span().attributes[RETRIES] == 2
    assert genai.span().attributes["genaitrace.request.id"] == REQUEST_ID


@once_per_sdk
def test_server_errors_until_retries_run_out_are_one_failure(api, compare, genai, server):
    api.client = api.connect(retries=2)
    server.always(api.refusal(500))

    @compare
    def _():
        return outcome(api.ask)

    check_failed(genai)
    assert genai.span().attributes[RETRIES] == 2
    assert genai.span().attributes["genaitrace.request.id"] == REQUEST_ID


@once_per_sdk
def test_every_request_that_the_server_saw_is_counted_when_it_hangs_up(api, genai, server):
    api.client = api.connect(retries=1)
    server.queue(api.whole(before=[HANG_UP]), api.whole())

    outcome(api.ask)

    assert genai.span().attributes.get(RETRIES, 0) == len(server.requests) - 1


@only_async
@once_per_sdk
def test_cancelling_a_request_fails_its_span(api, compare, genai, server, mode, stream):
    async def cancelled():
        arrived = asyncio.Event()
        server.queue(api.reply(stream, before=[lambda: mode.loop.call_soon_threadsafe(arrived.set), STALL]))
        task = asyncio.create_task(api.async_ask(stream))
        await arrived.wait()
        task.cancel("The user left.")
        await task

    @compare
    def error():
        return outcome(mode.call, cancelled())

    assert error.args == ("The user left.",)
    assert check_failed(genai).endswith("CancelledError")
    assert genai.span().attributes[INCOMPLETE] is True


@only_async
def test_giving_up_on_the_next_chunk_fails_the_span(api, compare, genai, server, mode):
    @compare
    def errors():
        server.queue(api.streamed(STALL))
        events = aiter(api.open())
        for _ in range(api.opening):
            mode.call(anext(events))
        return outcome(mode.call, asyncio.wait_for(anext(events), 0.002)), outcome(mode.call, anext(events))

    assert isinstance(errors[0], TimeoutError)
    assert check_failed(genai).endswith("CancelledError")
    check_cut_short(api, genai.span(), "error")


@pytest.fixture
def press_control_c(monkeypatch):
    """Makes this thread's next read of a socket raise, as a signal would."""
    pressed, reader = [], threading.current_thread()

    def interruptible(receive):
        def method(*args):
            if pressed and threading.current_thread() is reader:
                raise pressed.pop()
            return receive(*args)

        return method

    for name in ("recv", "recv_into"):
        monkeypatch.setattr(socket.socket, name, interruptible(getattr(socket.socket, name)))
    return lambda: pressed.append(KeyboardInterrupt())


@only_sync
@once_per_sdk
def test_an_interrupt_during_the_request_fails_its_span(api, compare, genai, server, press_control_c):
    @compare
    def error():
        arrived = threading.Event()
        server.queue(api.whole(before=[arrived.set, STALL]))
        press_control_c()
        return outcome(api.ask), arrived.wait(5)

    assert type(error[0]) is KeyboardInterrupt
    assert check_failed(genai) == "KeyboardInterrupt"


@only_sync
def test_an_interrupt_between_chunks_fails_the_span(api, compare, genai, server, press_control_c):
    @compare
    def _():
        server.queue(api.streamed(STALL))
        _, events = api.begin()
        press_control_c()
        return drained(events)

    assert check_failed(genai) == "KeyboardInterrupt"
    check_cut_short(api, genai.span(), "error")


@only_async
@only("gemini")
def test_the_retry_that_gemini_makes_unasked_on_aiohttp_is_counted(api, genai, server, monkeypatch):
    pytest.importorskip("aiohttp")
    vars(api.client._api_client._http_options)["retry_options"] = None
    monkeypatch.setattr("random.randint", lambda *args: -1)  # It sleeps for one second more than this.
    server.queue(api.whole(before=[HANG_UP]), api.whole())

    outcome(api.ask)

    assert genai.span().attributes.get(RETRIES, 0) == len(server.requests) - 1
