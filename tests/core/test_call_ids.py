import dataclasses
import datetime
import enum
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from opentelemetry.context import get_current

import genaitrace
from genaitrace.operations.agents import ToolExecution
from genaitrace.telemetry import DEFAULT
from tests.core.model import ask, chunks, start

OSLO, ROME = ("oslo", "find", {"city": "Oslo"}), ("rome", "find", {"city": "Rome"})


@genaitrace.tool
def find(city, limit=3, *, session=None):
    """Find flights."""


def call_ids(genai):
    return [span.attributes.get("gen_ai.tool.call.id") for span in genai.spans if span.name.startswith("execute_tool")]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("capture", ["NO_CONTENT", "SPAN_ONLY"])
def test_tools_are_matched_by_name_and_then_by_arguments(genai, stream, capture):
    with genaitrace.capture(capture), genaitrace.agent("a"):
        ask(OSLO, ROME, ("booking", "book", {}), stream=stream)
        with genaitrace.tool("book"):
            pass
        find("Rome", session=object())
        find(city="Oslo")
        find(city="Oslo")

    assert call_ids(genai) == ["booking", "rome", "oslo", None]


def test_a_tool_may_start_before_the_stream_has_ended(genai):
    with genaitrace.agent("a"):
        call = start(stream=True)
        for chunk, city in zip(chunks(OSLO, ROME), [None, "Oslo", "Rome", None], strict=True):
            call.chunk(chunk)
            if city:
                find(city)
        call.end()
        find("Oslo")

    assert call_ids(genai) == ["oslo", "rome", None]


def test_defaults_that_the_model_left_out_tell_calls_apart(genai):
    for order in ([3, 9], [9, 3]):
        with genaitrace.agent("a"):
            ask(OSLO, ("nine", "find", {"city": "Oslo", "limit": 9}))
            for limit in order:
                find("Oslo", limit)

    assert call_ids(genai) == ["oslo", "nine", "nine", "oslo"]


class Cabin(enum.Enum):
    FIRST = "first"


@dataclasses.dataclass
class Trip:
    city: str
    nights: int = 1


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        ("3", 3),
        (3, 3.0),
        ("True", True),
        ("first", Cabin.FIRST),
        ("2027-01-02", datetime.date(2027, 1, 2)),
        ("2027-01-02T03:00:00Z", datetime.datetime(2027, 1, 2, 3, tzinfo=datetime.UTC)),
        (str(uuid.UUID(int=1)), uuid.UUID(int=1)),
        ([1, 2], (1, 2)),
        ([1, 2], {2, 1}),
        ([{"city": "Oslo"}], [Trip("Oslo")]),
    ],
)
def test_validated_arguments_match_what_the_model_sent(genai, sent, received):
    with genaitrace.agent("a"):
        ask(ROME, ("meant", "find", {"city": sent}))
        find(received)

    assert call_ids(genai) == ["meant"]


@pytest.mark.parametrize("whole", [Trip("Rome"), {"city": "Rome"}, '{"city": "Rome"}'])
def test_a_tool_may_take_all_its_arguments_as_one_value(genai, whole):
    with genaitrace.agent("a"):
        ask(OSLO, ROME)
        genaitrace.tool("find")(lambda request: None)(whole)

    assert call_ids(genai) == ["rome"]


def test_identical_requests_are_not_guessed_between(genai):
    with genaitrace.agent("a"):
        ask(OSLO, ("again", "find", {"city": "Oslo"}))
        find("Oslo")
        find("Oslo")

    assert call_ids(genai) == [None, None]


def test_a_request_that_may_have_been_met_is_not_linked_by_name_alone(genai):
    with genaitrace.agent("a"):
        ask(OSLO, ROME)
        find("OSL")
        find("Rome")
        find("Paris")

    assert call_ids(genai) == [None, "rome", None]


def test_a_request_from_an_earlier_turn_gives_way_to_the_newest(genai):
    with genaitrace.agent("a"):
        ask(OSLO)
        ask(("newer", "find", {"city": "Oslo"}))
        find("Oslo")

    assert call_ids(genai) == ["newer"]


def test_a_request_from_an_earlier_turn_needs_its_arguments_to_match(genai):
    with genaitrace.agent("a"):
        ask(OSLO)
        ask()
        find("Paris")
        find("Oslo")

    assert call_ids(genai) == [None, "oslo"]


def test_a_vendor_may_use_the_same_id_in_every_turn(genai):
    with genaitrace.agent("a"):
        for city in ("Oslo", "Rome"):
            ask(("call_0", "find", {"city": city}))
            find(city)

    assert call_ids(genai) == ["call_0", "call_0"]


def test_an_explicit_id_wins_and_uses_up_its_request(genai):
    with genaitrace.agent("a"):
        ask(OSLO, ROME)
        for call_id in ("oslo", None):
            with genaitrace.tool("find", call_id=call_id):
                pass

    assert call_ids(genai) == ["oslo", "rome"]


def test_work_inside_a_tool_neither_takes_nor_ages_the_agents_requests(genai):
    with genaitrace.agent("a"):
        ask(("outer", "research", {}), OSLO)
        with genaitrace.tool("research"):
            ask()
            find("Oslo")
        find("OSL")

    assert call_ids(genai) == ["outer", None, "oslo"]


def test_requests_stay_within_their_run(genai):
    ask(OSLO)
    find("Oslo")
    with genaitrace.agent("outer"):
        ask(OSLO)
        with genaitrace.agent("inner"):
            find("Oslo")
    with genaitrace.agent("outer"):
        find("Oslo")

    assert call_ids(genai) == [None, None, None]


def test_tools_in_a_thread_pool_each_get_their_own_id(genai):
    genaitrace.configure(capture="SPAN_ONLY")
    cities = [f"city-{number}" for number in range(40)]

    with genaitrace.agent("a"), ThreadPoolExecutor(8) as pool:
        ask(*[(city, "find", {"city": city}) for city in cities])
        list(pool.map(genaitrace.in_current_context(find), cities))

    tools = [span for span in genai.spans if span.name == "execute_tool find"]
    assert call_ids(genai) == [genai.content("gen_ai.tool.call.arguments", span)["city"] for span in tools]
    assert genai.span("invoke_agent").attributes["genaitrace.agent.tool_calls"] == 40


@pytest.mark.parametrize(
    "output",
    [
        [{"role": "assistant", "parts": [{"type": "tool_call", "id": "mine", "name": "find"}]}],
        {"role": "assistant", "tool_calls": [{"id": "mine", "function": {"name": "find", "arguments": "{}"}}]},
    ],
)
def test_a_hand_made_model_call_can_ask_for_tools(genai, output):
    with genaitrace.agent("a"):
        with genaitrace.inference("acme") as call:
            call.output = output
        find("Oslo")

    assert call_ids(genai) == ["mine"]


@genaitrace.tool
def countdown(number):
    return countdown(number - 1) if number else find("Oslo")


@pytest.mark.parametrize(("name", "function"), [("countdown", None), ("alias", countdown)])
def test_a_function_that_an_sdk_runs_gets_no_second_span_but_what_it_calls_does(genai, name, function):
    with ToolExecution(DEFAULT, get_current(), name, by_sdk=True, function=function) as by_sdk:
        countdown(1)
    by_sdk.end()

    assert genai.tools == [name, "countdown", "find"]


def test_a_tool_called_by_an_undecorated_function_that_an_sdk_runs_gets_its_span(genai):
    with ToolExecution(DEFAULT, get_current(), "plain", by_sdk=True) as by_sdk:
        find("Oslo")
    by_sdk.end()

    assert genai.tools == ["plain", "find"]
