import asyncio
import contextvars
import gc

import pytest
from opentelemetry import trace
from opentelemetry.trace import StatusCode

import genaitrace
from tests.core.model import ask, parent_name

CONVERSATION = "gen_ai.conversation.id"


@pytest.fixture(autouse=True)
def nothing_is_logged(caplog):
    yield
    assert caplog.get_records("call") == []


def talk():
    with genaitrace.conversation("inner"), genaitrace.plan():
        yield 1
        ask(model="inside")
        yield 2


async def async_talk():
    async with genaitrace.conversation("inner"), genaitrace.plan():
        yield 1
        ask(model="inside")
        yield 2


def assert_outside_everything(genai):
    ask(model="after")
    span = genai.span("chat after")
    assert (span.parent, span.attributes.get(CONVERSATION)) == (None, None)


def test_a_generator_starts_nothing_until_it_is_read(genai, mode):
    genaitrace.agent(mode.pick(talk, async_talk))()

    assert genai.spans == genai.open_spans == []


def test_the_consumers_work_between_items_is_not_the_generators(genai, mode):
    for item in mode.iterate(genaitrace.agent("a")(mode.pick(talk, async_talk))()):
        ask(model=f"between-{item}")

    assert parent_name(genai, "chat inside") == "plan a"
    assert genai.span("chat inside").attributes[CONVERSATION] == "inner"
    assert genai.span("chat between-1").parent is None
    assert CONVERSATION not in genai.span("chat between-1").attributes
    assert genai.span("invoke_agent").attributes["genaitrace.agent.inference_calls"] == 1


def test_send_throw_and_the_return_value_pass_through(genai):
    @genaitrace.tool
    def echo():
        try:
            yield (yield "ready")
        except KeyError:
            yield "caught"
        return "done"

    genaitrace.configure(capture="SPAN_ONLY")
    steps = echo()

    assert [next(steps), steps.send("hello"), steps.throw(KeyError())] == ["ready", "hello", "caught"]
    with pytest.raises(StopIteration, match="done"):
        next(steps)
    assert genai.span().status.status_code is StatusCode.UNSET
    assert genai.content("gen_ai.tool.call.result") == "done"


def test_asend_and_athrow_pass_through(genai):
    @genaitrace.tool
    async def echo():
        try:
            yield (yield "ready")
        except KeyError:
            yield "caught"

    async def drive(steps):
        seen = [await anext(steps), await steps.asend("hello"), await steps.athrow(KeyError())]
        with pytest.raises(ValueError, match="uncaught"):
            await steps.athrow(ValueError("uncaught"))
        return seen

    assert asyncio.run(drive(echo())) == ["ready", "hello", "caught"]
    assert genai.span().attributes["error.type"] == "ValueError"


def test_closing_runs_the_clean_up_inside_the_span_and_is_no_error(genai, mode):
    def tidy():
        try:
            yield
        finally:
            ask()

    async def async_tidy():
        try:
            yield
        finally:
            await asyncio.sleep(0)
            ask()

    steps = genaitrace.agent("a")(mode.pick(tidy, async_tidy))()
    next(mode.iterate(steps))

    mode.close(steps)

    assert parent_name(genai, "chat") == "invoke_agent a"
    assert genai.span("invoke_agent").status.status_code is StatusCode.UNSET
    assert genai.span("invoke_agent").end_time >= genai.span("chat").end_time


@pytest.mark.parametrize("decorate", [genaitrace.agent, lambda function: function], ids=["decorated", "plain"])
@pytest.mark.parametrize("in_a_cycle", [False, True])
def test_a_dropped_generator_ends_its_spans_and_leaves_nothing_behind(genai, mode, decorate, in_a_cycle):
    holder = [decorate(mode.pick(talk, async_talk))()]
    next(mode.iterate(holder[0]))
    if in_a_cycle:
        holder.append(holder)

    del holder
    mode.settle()

    assert genai.open_spans == []
    assert {span.status.status_code for span in genai.spans} == {StatusCode.UNSET}
    assert_outside_everything(genai)


def test_each_step_may_run_in_another_task(genai):
    async def step(steps):
        return await anext(steps, None)

    async def main(steps):
        while await asyncio.create_task(step(steps)):
            pass

    asyncio.run(main(genaitrace.agent("a")(async_talk)()))

    assert parent_name(genai, "chat inside") == "plan a"
    assert genai.span("chat inside").attributes[CONVERSATION] == "inner"


def test_each_step_may_run_in_a_copy_of_the_context_as_in_a_servers_thread_pool(genai):
    steps = genaitrace.agent("a")(talk)()

    while contextvars.copy_context().run(next, steps, None):
        pass

    assert parent_name(genai, "chat inside") == "plan a"
    assert_outside_everything(genai)


def test_a_block_that_ends_in_another_task_ends_for_the_task_that_entered_it(genai):
    async def main():
        steps = async_talk()
        await anext(steps)

        async def finish():
            return [item async for item in steps]

        await asyncio.create_task(finish())
        assert_outside_everything(genai)

    asyncio.run(main())


def test_closing_a_generator_does_not_disturb_the_consumers_own_block(genai):
    steps = talk()
    next(steps)

    with genaitrace.conversation("mine"):
        steps.close()
        ask()

    assert genai.span("chat").attributes[CONVERSATION] == "mine"
    assert_outside_everything(genai)


def test_a_generator_that_outlives_an_outer_block_does_not_bring_it_back(genai):
    with genaitrace.conversation("outer"):
        steps = talk()
        next(steps)

    del steps
    gc.collect()

    assert_outside_everything(genai)


def test_consent_to_capture_ends_with_an_abandoned_generator(genai):
    async def consenting():
        with genaitrace.capture("SPAN_ONLY"):
            yield

    async def main():
        async for _ in consenting():
            break
        await asyncio.sleep(0.001)
        ask()

    asyncio.run(main())

    assert genai.content("gen_ai.output.messages") is None


def test_a_span_of_the_applications_own_may_span_a_yield(genai):
    @genaitrace.agent
    def steps():
        with genai.tracer.start_as_current_span("own"):
            yield
            ask()

    for _ in steps():
        assert trace.get_current_span() is trace.INVALID_SPAN

    assert parent_name(genai, "chat") == "own"


def test_the_loop_can_close_a_generator_that_is_left_open_at_shutdown(genai):
    kept = []

    async def main():
        kept.append(genaitrace.agent(async_talk)())
        await anext(kept[0])

    asyncio.run(main())

    assert len(genai.spans) == 2
