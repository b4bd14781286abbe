import asyncio
import enum
import uuid
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import genaitrace
from tests.core.model import ask, parent_name

CONVERSATION = "gen_ai.conversation.id"


def test_nothing_is_recorded_in_a_suppressed_block(genai, mode):
    with mode.enter(genaitrace.suppress()), genaitrace.agent("a"), genaitrace.inference("p", "m") as call:
        call.input_tokens = 1
        genaitrace.evaluation("relevance", 1)

    assert (genai.spans, genai.events, genai.metrics) == ([], [], {})


def test_the_innermost_capture_block_beats_the_settings(genai):
    genaitrace.configure(capture="SPAN_ONLY")

    with genaitrace.capture("NO_CONTENT"):
        ask(model="hidden")
        with genaitrace.capture(" span_only "):
            ask(model="shown")

    assert genai.content("gen_ai.output.messages", "chat hidden") is None
    assert genai.content("gen_ai.output.messages", "chat shown")


def test_a_conversation_id_reaches_only_the_spans_that_list_it(genai):
    identifier = uuid.uuid4()

    with genaitrace.conversation(identifier), genaitrace.agent("a"):
        ask()
        with genaitrace.tool("t"), genaitrace.retrieval(), genaitrace.plan(), genaitrace.embeddings("p"):
            pass
    ask(model="after")

    tagged = {span.name: span.attributes[CONVERSATION] for span in genai.spans if CONVERSATION in span.attributes}
    assert tagged == dict.fromkeys(["invoke_agent a", "chat gpt-4o-mini", "execute_tool t"], str(identifier))


def test_a_calls_own_conversation_id_wins_and_an_agents_is_handed_down(genai):
    with genaitrace.conversation("outer"), genaitrace.agent("a", conversation_id="agents"):
        with genaitrace.inference("p", "own", conversation_id="providers"):
            pass
        ask(model="handed")

    assert genai.span("chat own").attributes[CONVERSATION] == "providers"
    assert genai.span("chat handed").attributes[CONVERSATION] == "agents"


def test_own_attributes_go_on_every_span_and_only_the_named_ones_on_metrics(genai):
    with (
        genaitrace.attributes({"user": "u-1", "tenant": "outer", "trial": True}, metrics=["tenant"]),
        genaitrace.attributes({"tenant": "acme", "trial": None}),
        genaitrace.agent("a"),
    ):
        ask()

    for span in genai.spans:
        assert (span.attributes["user"], span.attributes["tenant"]) == ("u-1", "acme")
        assert "trial" not in span.attributes
    labels = [point.attributes for points in genai.metrics.values() for point in points]
    assert {(each["tenant"], "user" in each) for each in labels} == {("acme", False)}


class Tier(enum.Enum):
    GOLD = "gold"


class Array:
    def tolist(self):
        return [1.5, 2.5]


@pytest.mark.parametrize(
    ("value", "recorded"),
    [
        (Tier.GOLD, "gold"),
        (uuid.UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        (Fraction(1, 2), 0.5),
        (Array(), (1.5, 2.5)),
        ([1, "a"], ("1", "a")),
        ([2**70], (str(2**70),)),
        (2**70, None),
        ("\ud800", "?"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_odd_values_become_ones_that_can_be_exported(genai, value, recorded):
    with genaitrace.attributes({"odd": value}, metrics="odd"):
        ask()

    assert genai.span().attributes.get("odd") == recorded


def test_one_block_object_serves_many_tasks_at_once(genai):
    shared = genaitrace.conversation("shared")

    async def work(number):
        with genaitrace.conversation(f"own-{number}"):
            with shared:
                await asyncio.sleep(0)
            ask(model=f"own-{number}")

    async def main():
        await asyncio.gather(*map(work, range(5)))

    asyncio.run(main())

    assert [span.attributes[CONVERSATION] for span in genai.spans] == [f"own-{number}" for number in range(5)]


def test_a_task_keeps_the_blocks_in_which_it_was_made(genai):
    async def later():
        ask()

    async def main():
        with genaitrace.conversation("c"):
            task = asyncio.create_task(later())
        await task

    asyncio.run(main())

    assert genai.span().attributes[CONVERSATION] == "c"


def test_a_pool_thread_is_inside_the_blocks_only_while_it_runs_their_work(genai):
    with ThreadPoolExecutor(1) as pool, genaitrace.conversation("c"), genaitrace.agent("a"):
        pool.submit(genaitrace.in_current_context(ask), model="carried").result()
        pool.submit(ask, model="bare").result()

    assert parent_name(genai, "chat carried") == "invoke_agent a"
    assert genai.span("chat carried").attributes[CONVERSATION] == "c"
    assert genai.span("chat bare").parent is None
