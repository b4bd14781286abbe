"""The ways in which an application reads, leaves and shares a stream."""

import asyncio
import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.harmless.apis import STAINLESS
from tests.harmless.checks import (
    DURATION,
    REASONS,
    check_complete,
    check_cut_short,
    check_failed,
    drained,
    once_per_sdk,
    only,
    only_async,
    only_sync,
    outcome,
)
from tests.kit.replies import STALL

PROTOCOLS = "__iter__ __next__ __aiter__ __anext__ __enter__ __aenter__ close aclose send asend response".split()  # noqa: SIM905


def test_a_stream_is_the_sdks_own_and_is_not_read_ahead(api, compare, genai, server):
    @compare
    def _():
        may_finish = threading.Event()
        server.queue(api.streamed(may_finish))
        stream, events = api.begin()
        may_finish.set()
        return stream, [hasattr(stream, name) for name in PROTOCOLS], list(events), api.read(stream)

    check_complete(genai.span())


@once_per_sdk
def test_a_loop_can_be_left_and_another_begun(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.streamed())
        stream = api.open()
        first = api.read(stream, 1)
        api.mode.settle()
        return first, api.read(stream)

    check_complete(genai.span())


def test_closing_ends_the_span_at_once_and_later_use_changes_nothing(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.streamed(STALL))
        stream, events = api.begin()
        api.close(stream)
        assert not genai.open_spans
        api.close(stream)
        return [isinstance(event, Exception) for event in drained(events)]

    check_cut_short(api, genai.span(), "interrupted")
    assert [point.count for point in genai.metrics[DURATION]] == [1]


@once_per_sdk
def test_a_stream_can_be_closed_before_it_is_read(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.stream_reply(STALL))
        stream = api.open()
        api.close(stream)
        assert not genai.open_spans
        return [isinstance(event, Exception) for event in drained(api.mode.iterate(stream))]

    assert [span.attributes[REASONS] for span in genai.spans] == ([] if api.is_lazy else [("interrupted",)])


@once_per_sdk
def test_closing_a_finished_stream_does_nothing(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.streamed())
        stream = api.open()
        return api.read(stream), api.close(stream), api.read(stream)

    check_complete(genai.span())


@only(*STAINLESS)
def test_the_applications_error_inside_with_is_not_the_models(api, compare, genai, server, mode):
    def fail_while_reading():
        with mode.enter(opened := api.open()) as stream:
            assert stream is opened
            api.read(stream, api.opening)
            raise LookupError(stream.response.status_code)

    @compare
    def _():
        server.queue(api.streamed(STALL))
        return outcome(fail_while_reading), genai.open_spans

    check_cut_short(api, genai.span(), "interrupted")


@only(*STAINLESS)
def test_a_close_that_fails_still_ends_the_span(api, compare, genai, server, mode):
    def refuse():
        raise OSError("Cannot close.")

    @compare
    def result():
        server.queue(api.streamed(STALL))
        stream, _ = api.begin()
        setattr(stream.response.stream, mode.pick("close", "aclose"), refuse)
        return outcome(api.close, stream), genai.open_spans

    assert isinstance(result[0], OSError)
    check_cut_short(api, genai.span(), "interrupted")


@pytest.mark.parametrize("started", [False, True], ids=["unread", "half_read"])
def test_a_dropped_stream_is_freed_and_ends_at_its_last_activity(api, compare, genai, server, mode, started):
    dropped_at = []

    @compare
    def is_freed():
        server.queue(api.streamed(STALL))
        stream = api.open()
        api.read(stream, api.opening if started else 0)
        dropped_at.append(time.time_ns())
        stream = weakref.ref(stream)
        mode.settle()
        return stream() is None

    assert is_freed
    assert len(genai.spans) == (started or not api.is_lazy)
    assert all(span.end_time <= dropped_at[-1] for span in genai.spans)
    if started:
        check_cut_short(api, genai.span(), "interrupted")


@once_per_sdk
def test_a_stream_outlives_what_it_came_in(api, compare, genai, server, mode):
    @compare
    def _():
        server.queue(api.streamed())
        events = mode.pick(iter, aiter)(api.open())
        mode.settle()
        return api.read(events)

    check_complete(genai.span())


@once_per_sdk
def test_the_collector_may_run_at_any_moment(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.streamed(STALL), api.streamed())
        cycle = [api.begin()]
        cycle.append(cycle)
        thresholds = gc.get_threshold()
        del cycle
        gc.set_threshold(20, 5, 1)
        gc.enable()
        try:
            return api.ask(stream=True)
        finally:
            gc.disable()
            gc.set_threshold(*thresholds)

    dropped, finished = genai.spans
    check_cut_short(api, dropped, "interrupted")
    check_complete(finished)


@only_sync
@once_per_sdk
def test_each_chunk_may_be_read_by_another_thread(api, compare, genai, server):
    def in_a_thread(*call):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(*call).result()

    @compare
    def _():
        server.queue(api.streamed())
        events = iter(api.open())
        return list(iter(lambda: in_a_thread(next, events, None), None))

    check_complete(genai.span())


@only_async
@once_per_sdk
def test_each_chunk_may_be_read_by_another_task(api, compare, genai, server, mode):
    async def read():
        events, found = aiter(api.stream_of(await asyncio.create_task(api.send(stream=True)))), []
        with suppress(StopAsyncIteration):
            while True:
                found.append(await asyncio.ensure_future(anext(events)))
        return found

    @compare
    def _():
        server.queue(api.streamed())
        return mode.call(read())

    check_complete(genai.span())


@only_async
@once_per_sdk
def test_a_second_reader_fares_as_it_would_and_does_not_end_the_span(api, compare, genai, server, mode):
    async def rest(stream):
        return [event async for event in stream]

    async def race(stream, may_finish):
        first = asyncio.create_task(rest(stream))
        await asyncio.sleep(0)
        (second,) = await asyncio.gather(rest(stream), return_exceptions=True)
        may_finish.set()
        return await first, second

    @compare
    def _():
        may_finish = threading.Event()
        server.queue(api.streamed(may_finish))
        return outcome(mode.call, race(api.begin()[0], may_finish))

    check_complete(genai.span())


@only_async
@once_per_sdk
def test_a_stream_may_be_closed_while_another_task_waits_for_it(api, compare, genai, server, mode):
    async def close_under_a_reader(stream):
        reader = asyncio.ensure_future(anext(aiter(stream)))
        await asyncio.sleep(0)
        try:
            closing = stream.aclose() if api.is_lazy else stream.close()
            return closing and await closing
        finally:
            reader.cancel()
            await asyncio.gather(reader, return_exceptions=True)

    @compare
    def _():
        server.queue(api.streamed(STALL))
        return outcome(mode.call, close_under_a_reader(api.begin()[0]))

    assert len(genai.span().attributes[REASONS]) == 1


@only_sync
@once_per_sdk
def test_a_stream_may_be_closed_by_another_thread(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.streamed(STALL))
        stream, _ = api.begin()
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(stream.close).result(), genai.open_spans

    check_cut_short(api, genai.span(), "interrupted")


@only_async
@once_per_sdk
def test_cancelling_the_applications_work_between_chunks_ends_the_span(api, compare, genai, server, mode):
    async def work():
        async for _ in api.stream_of(await api.send(stream=True)):
            asyncio.current_task().cancel()
            await asyncio.sleep(0)

    async def cancelled():
        await asyncio.wait([task := asyncio.create_task(work())])
        return task.cancelled()

    @compare
    def _():
        server.queue(api.streamed(STALL))
        return mode.call(cancelled())

    assert len(genai.span().attributes[REASONS]) == 1


@only_async
@once_per_sdk
def test_the_loop_closes_an_open_stream_quietly_at_shutdown(api, genai, server, mode, caplog):
    async def main():
        events = aiter(api.stream_of(await api.send(stream=True)))
        for _ in range(api.opening):
            await anext(events)
        await mode.loop.shutdown_asyncgens()

    server.queue(api.streamed(STALL))

    mode.call(main())
    mode.loop._asyncgens_shutdown_called = False  # Closing the client needs the loop.
    mode.settle()

    # The loop closes generators in no fixed order, so the openai SDK sometimes trips over this one untraced too.
    assert [message for message in caplog.messages if "Response.aiter_bytes" not in message] == []
    check_cut_short(api, genai.span(), "interrupted")


@only("gemini")
def test_an_error_thrown_into_a_generator_comes_back(api, compare, genai, server, mode):
    @compare
    def _():
        server.queue(api.streamed(STALL))
        stream, events = api.begin()
        throw = getattr(stream, mode.pick("throw", "athrow"))
        return outcome(lambda: mode.call(throw(LookupError("Enough.")))), drained(events)

    assert check_failed(genai) == "LookupError"
