import asyncio
import functools
import inspect
import pickle
import subprocess
import sys
import typing
import warnings

import pytest
from opentelemetry import trace
from opentelemetry.trace import StatusCode

import genaitrace
from tests.core.model import ask, parent_name

ARGUMENTS = "gen_ai.tool.call.arguments"


def function(city: str, limit: int = 3) -> list[str]:
    """Find flights."""
    ask()
    return [city]


async def coroutine(city: str, limit: int = 3) -> list[str]:
    """Find flights."""
    await asyncio.sleep(0)
    return function(city)


def generator(city: str, limit: int = 3) -> typing.Iterator[str]:
    """Find flights."""
    yield from function(city)


async def async_generator(city: str, limit: int = 3) -> typing.AsyncIterator[str]:
    """Find flights."""
    yield (await coroutine(city))[0]


def outcome(result):
    async def drain():
        return [item async for item in result]

    if inspect.isasyncgen(result):
        return asyncio.run(drain())
    return asyncio.run(result) if inspect.iscoroutine(result) else list(result)


every_kind = pytest.mark.parametrize("original", [function, coroutine, generator, async_generator])


@every_kind
@pytest.mark.parametrize(
    ("decorator", "span_name"),
    [
        (genaitrace.tool, "execute_tool {}"),
        (genaitrace.tool(), "execute_tool {}"),
        (genaitrace.tool(name="search"), "execute_tool search"),
        (genaitrace.agent, "invoke_agent {}"),
        (genaitrace.agent("support"), "invoke_agent support"),
        (genaitrace.workflow, "invoke_workflow {}"),
        (genaitrace.plan, "plan"),
    ],
)
def test_calls_inside_a_decorated_function_are_its_children(genai, original, decorator, span_name):
    assert outcome(decorator(original)("Oslo")) == ["Oslo"]

    assert parent_name(genai, "chat") == span_name.format(original.__name__)
    assert trace.get_current_span() is trace.INVALID_SPAN


@every_kind
def test_a_decorated_function_looks_like_the_original(original):
    traced = genaitrace.tool(original)

    for view in (
        inspect.signature,
        inspect.getdoc,
        typing.get_type_hints,
        inspect.isfunction,
        inspect.iscoroutinefunction,
        inspect.isgeneratorfunction,
        inspect.isasyncgenfunction,
    ):
        assert view(traced) == view(original)


@every_kind
def test_a_decorated_function_runs_when_nothing_is_recorded(genai, original):
    with genaitrace.suppress():
        assert outcome(genaitrace.agent(original)("Oslo")) == ["Oslo"]

    assert [span.name for span in genai.spans if span.name.startswith("invoke_agent")] == []


@genaitrace.tool
def module_level():
    pass


def test_a_decorated_function_can_be_pickled():
    assert pickle.loads(pickle.dumps(module_level)) is module_level


def test_a_tool_records_its_description_arguments_and_result_only_as_content(genai):
    traced = genaitrace.tool(function)
    traced("Oslo", limit=1)
    assert not any("Oslo" in str(value) or "Find" in str(value) for value in genai.spans[0].attributes.values())
    genai.clear()

    with genaitrace.capture("SPAN_ONLY"):
        traced("Oslo", limit=1)

    assert genai.content(ARGUMENTS, "execute_tool") == {"city": "Oslo", "limit": 1}
    assert genai.content("gen_ai.tool.call.result", "execute_tool") == ["Oslo"]
    assert genai.content("gen_ai.tool.description", "execute_tool") == "Find flights."


class Desk:
    @genaitrace.tool
    def method(self, city):
        return city

    @genaitrace.tool
    @classmethod
    def class_inside(cls, city):
        return city

    @classmethod
    @genaitrace.tool
    def class_outside(cls, city):
        return city

    @genaitrace.tool
    @staticmethod
    def static_inside(city):
        return city

    @staticmethod
    @genaitrace.tool("static_outside")
    def static_outside(city):
        return city


@pytest.mark.parametrize("name", ["method", "class_inside", "class_outside", "static_inside", "static_outside"])
def test_a_method_is_traced_without_its_receiver(genai, name):
    genaitrace.configure(capture="SPAN_ONLY")

    assert getattr(Desk(), name)("Oslo") == "Oslo"

    assert genai.content(ARGUMENTS, f"execute_tool {name}") == {"city": "Oslo"}


def test_variadic_arguments_are_recorded_by_name(genai):
    genaitrace.configure(capture="SPAN_ONLY")

    genaitrace.tool(lambda first, *rest, **options: None)(1, 2, 3, deep=True)

    assert genai.content(ARGUMENTS) == {"first": 1, "rest": [2, 3], "deep": True}


def test_a_wrong_call_fails_as_it_would_untraced(genai):
    genaitrace.configure(capture="SPAN_ONLY")

    with pytest.raises(TypeError, match=r"function\(\) got an unexpected keyword argument 'town'"):
        genaitrace.tool(function)(town="Oslo")

    assert genai.content(ARGUMENTS) == {"town": "Oslo"}


def test_other_callables_keep_their_attributes(genai):
    class Caller:
        colour = "red"

        async def __call__(self, city):
            return await coroutine(city)

    cached, caller = genaitrace.tool(functools.cache(function)), genaitrace.tool(Caller())

    assert cached("Oslo") == outcome(caller("Oslo")) == genaitrace.tool(functools.partial(function, "Oslo"))()
    assert (cached.cache_info().misses, caller.colour) == (1, "red")
    assert genai.tools == ["function", "Caller", "function"]
    assert all(span.parent for span in genai.spans if span.name.startswith("chat"))


@pytest.mark.parametrize("target", [Desk, property(function)])
def test_only_functions_can_be_decorated(target):
    with pytest.raises(TypeError, match="decorates functions and methods"):
        genaitrace.agent("support")(target)


@pytest.mark.parametrize("error", [KeyError("secret"), asyncio.CancelledError(), KeyboardInterrupt()])
def test_the_same_exception_reaches_the_caller(genai, mode, error):
    def fails():
        raise error

    async def fails_later():
        raise error

    with pytest.raises(type(error)) as raised:
        mode.call(genaitrace.tool("t")(mode.pick(fails, fails_later))())

    span, (event,) = genai.span(), genai.events
    assert raised.value is error
    assert (span.status.status_code, span.status.description) == (StatusCode.ERROR, None)
    assert span.attributes["error.type"].endswith(type(error).__name__)
    assert (event.event_name, event.span_id) == ("gen_ai.execute_tool.exception", span.context.span_id)
    assert dict(event.attributes) == {"exception.type": span.attributes["error.type"]}
    assert genai.metrics["gen_ai.execute_tool.duration"][0].attributes["error.type"] == span.attributes["error.type"]


def test_a_coroutine_closed_while_suspended_leaves_nothing_current(genai):
    suspended = genaitrace.agent(coroutine)("Oslo")
    suspended.send(None)

    suspended.close()

    assert trace.get_current_span() is trace.INVALID_SPAN
    assert genai.span().status.status_code is StatusCode.UNSET


def test_users_keep_their_types_under_mypy(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "app.py").write_text(
        """
from typing import assert_type
import genaitrace

@genaitrace.tool
def find(city: str) -> list[int]:
    return []

class Desk:
    @genaitrace.agent("support", model="m")
    async def answer(self, question: str) -> str:
        return question

async def main() -> None:
    assert_type(find("Oslo"), list[int])
    assert_type(await Desk().answer("?"), str)
    find(1)  # type: ignore[arg-type]
    genaitrace.agent("support", modle="m")  # type: ignore[call-overload]
    genaitrace.memory("forget")  # type: ignore[arg-type]
    async with genaitrace.conversation("c"), genaitrace.tool("search") as call:
        assert_type(call, genaitrace.Tool)
    with genaitrace.retrieval(query="q") as search:
        search.documents = [{"id": "a"}]
        search.docs = []  # type: ignore[attr-defined]
"""
    )

    check = subprocess.run([sys.executable, "-m", "mypy", "--strict", "app.py"], cwd=tmp_path, capture_output=True)

    assert check.returncode == 0, check.stdout.decode()


def test_a_coroutine_that_a_plain_function_returns_is_part_of_its_span(genai):
    genaitrace.configure(capture="SPAN_ONLY")
    tool = genaitrace.tool(lambda city: coroutine(city), name="find")

    assert asyncio.run(tool("Oslo")) == ["Oslo"]

    assert parent_name(genai, "chat") == "execute_tool find"
    assert genai.content("gen_ai.tool.call.result", "execute_tool") == ["Oslo"]


def test_such_a_coroutine_warns_as_it_would_untraced_when_nobody_awaits_it(genai):
    tool = genaitrace.tool(lambda city: coroutine(city), name="find")

    with warnings.catch_warnings(record=True, action="always") as warned:
        tool("Oslo").close()
        tool("Bergen")

    assert [str(each.message) for each in warned] == ["coroutine 'coroutine' was never awaited"]
    assert len(genai.spans) == 2


def test_retrieval_decorates_bare(genai):
    assert genaitrace.retrieval(function)("Oslo") == ["Oslo"]
    assert parent_name(genai, "chat") == "retrieval"


@pytest.mark.parametrize(("code", "error_type"), [(None, None), (0, None), (2, "SystemExit")])
def test_a_clean_exit_from_inside_an_agent_is_no_failure(genai, code, error_type):
    with pytest.raises(SystemExit), genaitrace.agent("main"):
        sys.exit(code)

    assert genai.span().attributes.get("error.type") == error_type
