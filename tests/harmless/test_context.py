"""Parents, the current span, and calls that overlap."""

import asyncio
import contextvars
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from opentelemetry.instrumentation.utils import suppress_instrumentation
from opentelemetry.trace import get_current_span

import genaitrace
from tests.harmless.apis import STAINLESS
from tests.harmless.checks import REASONS, check_complete, once_per_sdk, only, only_async, usage
from tests.kit.modes import SyncMode
from tests.kit.replies import STALL


def model_spans(genai):
    return [span for span in genai.spans if "gen_ai.provider.name" in span.attributes]


@once_per_sdk
def test_the_callers_span_stays_current_while_a_stream_is_open_or_abandoned(api, compare, genai, server):
    @compare
    def stays_current():
        server.queue(api.streamed(STALL), api.whole(), api.whole())
        with genai.tracer.start_as_current_span("caller") as caller:
            opened = api.begin()
            seen = [get_current_span()]
            api.ask()
            del opened
            api.mode.settle()
            api.ask()
            return [span is caller for span in (*seen, get_current_span())]

    assert stays_current == [True, True]
    assert [span.parent for span in model_spans(genai)] == [genai.span("caller").context] * 3


def test_a_stream_read_elsewhere_belongs_where_it_was_made(api, genai, server):
    genaitrace.configure(capture="EVENT_ONLY")
    server.queue(api.streamed())

    with genai.tracer.start_as_current_span("maker"):
        stream = api.open()
    with genai.tracer.start_as_current_span("reader") as reader:
        assert all(get_current_span() is reader for _ in api.mode.iterate(stream))

    (span,), (event,) = model_spans(genai), genai.events
    assert span.parent == genai.span("maker").context
    assert (event.trace_id, event.span_id) == (span.context.trace_id, span.context.span_id)


@once_per_sdk
def test_the_model_span_is_current_while_the_request_is_sent(api, genai, server, monkeypatch, stream):
    """So an HTTP client's instrumentation makes its span a child."""
    current, connect = [], socket.socket.connect
    monkeypatch.setattr(socket.socket, "connect", lambda *args: current.append(get_current_span()) or connect(*args))
    server.queue(api.reply(stream))

    api.ask(stream)

    assert [span.get_span_context() for span in current] == [genai.span().context]


@only(*STAINLESS)
def test_what_the_applications_hooks_set_in_context_reaches_the_caller(api, compare, server, mode):
    status = contextvars.ContextVar("status")

    async def async_note(response):
        status.set(response.status_code)

    api.client = api.connect(event_hooks={"response": [mode.pick(lambda it: status.set(it.status_code), async_note)]})

    @compare
    def seen():
        status.set(None)
        server.queue(api.whole())
        api.ask()
        return status.get()

    assert seen == 200


@once_per_sdk
def test_overlapping_calls_keep_their_own_parent_and_usage(api, genai, server, mode):
    def answer(request):
        number, is_stream = map(int, re.search(rb"Call (\d+) (\d)", request.body).groups())
        return api.stream_reply(*api.events(number)) if is_stream else api.whole(api.body(number))

    def arguments(number):
        return {"stream": bool(number % 2), **api.arguments(f"Call {number} {number % 2}")}

    def call(number):
        with genai.tracer.start_as_current_span(str(number)):
            api.ask(**arguments(number))

    async def async_call(number):
        with genai.tracer.start_as_current_span(str(number)):
            await api.async_ask(**arguments(number))

    async def together():
        await asyncio.gather(*map(async_call, numbers))

    numbers = range(1, 51 if mode.is_async else 17)
    server.always(answer)
    if mode.is_async:
        mode.call(together())
    else:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(call, numbers))

    names = {span.context.span_id: span.name for span in genai.spans}
    found = sorted((int(names[span.parent.span_id]), usage(span)[0]) for span in model_spans(genai))
    assert found == [(number, number) for number in numbers]


@once_per_sdk
def test_nothing_is_recorded_where_instrumentation_is_suppressed(api, genai, server):
    genaitrace.configure(capture="SPAN_AND_EVENT")
    server.queue(api.whole(), api.streamed(), api.whole())

    with suppress_instrumentation():
        api.ask()
        stream = api.open()
    api.read(stream)
    assert (genai.spans, genai.events, genai.metrics) == ([], [], {})

    api.ask()
    check_complete(genai.span())


@only_async
@once_per_sdk
def test_a_sync_client_works_inside_a_running_loop(api, compare, genai, server, mode):
    blocking = type(api)(SyncMode(), server, api.exits)

    async def main():
        return blocking.ask(), blocking.ask(stream=True)

    @compare
    def _():
        server.queue(api.whole(), api.streamed())
        return mode.call(main())

    assert [usage(span) for span in genai.spans] == [(12, 5)] * 2


@only_async
@only(*STAINLESS, "gemini")
@pytest.mark.parametrize("cleans_up", [False, True], ids=["at_once", "awaiting"])
def test_a_task_collected_while_it_waits_logs_nothing_more(api, compare, genai, mode, stream, cleans_up):
    @genaitrace.workflow
    async def work():
        with genaitrace.conversation("c-1"), genaitrace.agent("guide"):
            await api.async_ask(stream)

    async def abandon():
        arrived.clear()
        asyncio.create_task(work())  # noqa: RUF006
        await arrived.wait()

    async def never(request):
        arrived.set()
        try:
            await asyncio.Future()
        finally:
            if cleans_up:  # As a real transport does. Python then raises RuntimeError in place of GeneratorExit.
                await asyncio.sleep(0)

    arrived = asyncio.Event()
    api.client = api.connect_on_httpx(transport=api.httpx.MockTransport(never))

    @compare
    def _():
        mode.call(abandon())

    assert [span.attributes[REASONS] for span in model_spans(genai)] == [("interrupted",)]


@only_async
@only(*STAINLESS, "gemini")
@pytest.mark.parametrize("back_end", ["asyncio", "trio"])
def test_a_cancel_scope_ends_the_span_on_any_event_loop(api, compare, genai, server, back_end):
    anyio = pytest.importorskip("anyio")
    pytest.importorskip(back_end)

    async def main():
        async with api.connect_on_httpx() as api.client:
            await api.async_ask()
            with anyio.CancelScope() as scope:
                count = 0
                async for _ in await api.send(stream=True):
                    if (count := count + 1) == api.opening:
                        scope.cancel()
        return scope.cancelled_caught

    @compare
    def was_cancelled():
        server.queue(api.whole(), api.streamed(STALL))
        return anyio.run(main, backend=back_end)

    whole, cancelled = genai.spans
    check_complete(whole)
    assert was_cancelled
    assert "Cancelled" in cancelled.attributes["error.type"]
    assert usage(cancelled) == api.usage_at_opening
