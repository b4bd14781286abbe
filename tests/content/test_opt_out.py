"""With capture on everywhere else, the words of a failure in an opted-out block reach no span outside it."""

import asyncio
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps

import pytest

import genaitrace
from genaitrace import names
from tests.content.recorded import chat, everything, say, start

SECRET = "my diagnosis"


class Refused(Exception):
    pass


@pytest.fixture(autouse=True)
def _capture(genai):
    genaitrace.configure(capture="SPAN_AND_EVENT")


@pytest.fixture(params=[partial(genaitrace.capture, "NO_CONTENT"), genaitrace.suppress], ids=["capture", "suppress"])
def opt_out(request):
    return request.param


def fail(kind=ValueError):
    raise kind(SECRET)


def bare(work):
    work()


def chained(work):
    try:
        work()
    except Exception as error:
        raise RuntimeError("It failed.") from error


def quoted(work):
    try:
        work()
    except Exception as error:
        raise RuntimeError(f"It failed: {error}") from None


def caught(work):
    try:
        work()
    except Exception as error:
        return error


def grouped(work):
    raise ExceptionGroup("Some failed.", [ExceptionGroup("Inner.", [caught(work)])])


def held(work):
    raise RuntimeError(caught(work))


def retold(work):
    raise RuntimeError(f"It failed: {caught(work)}")


def assert_failed_without_words(genai):
    assert names.ERROR_TYPE in genai.span("invoke_agent").attributes
    assert names.EXCEPTION_TYPE in genai.events[-1].attributes
    assert SECRET not in everything(genai)


@pytest.mark.parametrize("raised", [bare, chained, quoted, grouped, held, retold])
def test_an_exception_that_leaves_the_block_is_recorded_by_type_alone(genai, opt_out, raised):
    with pytest.raises((ValueError, RuntimeError, ExceptionGroup)), genaitrace.agent("a"), genaitrace.tool("t"):
        raised(opt_out()(fail))

    assert_failed_without_words(genai)


@pytest.mark.parametrize("kind", [ValueError, Refused, lambda text: KeyError({"prompt": text})])
@pytest.mark.parametrize("raised", [bare, chained, quoted, grouped, held])
def test_an_exception_stays_private_when_it_comes_from_unrelated_work(genai, opt_out, raised, kind):
    def work():
        with opt_out():
            fail(kind)

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)

    with pytest.raises(Exception, match=r"(?i)failed|diagnosis"), genaitrace.agent("a"):
        raised(future.result)

    assert_failed_without_words(genai)


def test_a_task_that_outlives_the_block_fails_privately(genai, opt_out):
    async def later():
        fail()

    @genaitrace.agent
    async def run():
        with opt_out():
            task = asyncio.create_task(later())
        await task

    with pytest.raises(ValueError, match=SECRET):
        asyncio.run(run())

    assert_failed_without_words(genai)


@pytest.mark.parametrize("raised", [bare, retold])
def test_a_stream_that_was_created_in_the_block_fails_privately_wherever_it_is_read(genai, raised):
    with genaitrace.capture("NO_CONTENT"):
        call = start(say(SECRET), stream=True)

    def read():
        with call:
            fail(Refused)

    with pytest.raises((Refused, RuntimeError)), genaitrace.agent("a"):
        raised(read)

    assert_failed_without_words(genai)


def test_the_exception_is_neither_changed_nor_kept(genai, opt_out):
    def work(local):
        fail()

    local = Refused()
    alive = weakref.ref(local)
    error = caught(partial(opt_out()(work), local))
    assert (error.args, vars(error)) == ((SECRET,), {})

    del local, error
    gc.collect()
    assert alive() is None


def test_other_failures_keep_their_words(genai, opt_out):
    with genaitrace.agent("a"):
        for _ in range(20):
            caught(opt_out()(fail))
            caught(genaitrace.tool(fail))

    assert [span.status.description for span in genai.spans if span.parent] == [SECRET] * 20


def test_the_block_holds_for_a_coroutine_that_a_plain_function_returns(genai):
    async def ask():
        chat(say(SECRET))

    @genaitrace.agent
    @genaitrace.capture("NO_CONTENT")
    @wraps(ask)
    def behind_a_plain_decorator():
        return ask()

    asyncio.run(behind_a_plain_decorator())

    assert genai.span("chat").parent.span_id == genai.span("invoke_agent").context.span_id
    assert SECRET not in everything(genai)


def test_a_task_records_no_content_after_its_block_was_closed_from_elsewhere(genai, opt_out):
    async def later(closed):
        await closed.wait()
        chat(say(SECRET))

    async def steps(closed):
        with opt_out():
            yield asyncio.create_task(later(closed))

    async def main():
        generator = steps(closed := asyncio.Event())
        task = await anext(generator)
        await asyncio.ensure_future(generator.aclose())
        closed.set()
        await task

    asyncio.run(main())

    assert SECRET not in everything(genai)


def test_a_sentence_given_as_the_type_of_an_error_is_not_recorded(genai):
    genaitrace.configure(capture="NO_CONTENT")

    with genaitrace.tool("t") as run:
        run.error_type = f"Cannot look up {SECRET}"
        genaitrace.evaluation("tone", error=f"Cannot judge {SECRET}")

    assert genai.span().attributes[names.ERROR_TYPE] == genai.events[0].attributes[names.ERROR_TYPE] == "_OTHER"
    assert SECRET not in everything(genai)
