"""A later SDK may lose or change any private name. The application must not notice."""

import ast
import asyncio
import inspect
import pkgutil
from contextlib import AbstractContextManager
from functools import partial

import pytest

from genaitrace import guard
from tests.content.scenarios import Story, anthropic, bedrock, google_genai, mcp, openai
from tests.together import conversation as said
from tests.together import private_names

pytestmark = pytest.mark.filterwarnings("ignore:.*(experimental|aiohttp)")


def openai_runner(story):
    runners = pytest.importorskip("openai.lib.responses_tool_runner")
    call = {
        "type": "function_call",
        "id": "f",
        "call_id": "c",
        "name": "find",
        "arguments": "{}",
        "status": "completed",
    }
    done = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": []}
    turns = [{"id": "r", "object": "response", "status": "completed", "output": output} for output in ([call], [done])]
    story.server.queue(*turns)
    function = runners.RegisteredFunction({"type": "function", "name": "find", "parameters": {}}, lambda _: "Rain.")
    client = openai.client(story)
    runners.ResponsesToolRunner(functions=[function]).run(client, {"model": "m", "input": "Rain?"})


def google_chat(story):
    candidate = {"content": {"role": "model", "parts": [{"text": said.ANSWER}]}, "finishReason": "STOP"}
    client = google_genai.client(story, lambda: {"candidates": [candidate]})
    assert client.chats.create(model="m").send_message("Rain?").text == said.ANSWER


# The SDK, its instrumentor, the conversations that run sync and async, and the scenarios that run once.
PACKAGES = {
    "openai": ("genaitrace_openai:OpenAIInstrumentor", [said.openai_chat], [openai_runner]),
    "anthropic": ("genaitrace_anthropic:AnthropicInstrumentor", [said.anthropic_messages], [anthropic.tool_runner]),
    "botocore": ("genaitrace_bedrock:BedrockInstrumentor", [said.bedrock_invoke], [bedrock.converse]),
    "google.genai": (
        "genaitrace_google_genai:GoogleGenAIInstrumentor",
        [said.google_generate, said.google_interaction],
        [google_genai.function_calling, google_genai.embeddings, google_chat],
    ),
    "mcp": ("genaitrace_mcp:MCPInstrumentor", [], [mcp.tool]),
}


@pytest.fixture(params=PACKAGES)
def sdk(request):
    pytest.importorskip(request.param)
    return request.param


@pytest.fixture
def instrumentor(genai, sdk):
    instrumentor = pkgutil.resolve_name(PACKAGES[sdk][0])()
    yield instrumentor
    private_names.reinstall(instrumentor)


class Program:
    """Uses one SDK in several ways, each of which checks its own result."""

    def __init__(self, genai, line, sdk, caplog):
        def converse(send, stream):
            assert send(line, stream) == said.ANSWER

        _, conversations, others = PACKAGES[sdk]
        self._genai, self._caplog = genai, caplog
        self.uses = [partial(converse, send, stream) for send in conversations for stream in (False, True)]
        if not line.mode.is_async or not conversations:
            self.uses += [partial(scenario, Story(line.server)) for scenario in others]

    def spans(self, use):
        """The names of the spans that are ours."""
        self._genai.clear()
        use()
        assert not self._genai.open_spans
        return [span.name for span in self._genai.spans if span.instrumentation_scope.name == "genaitrace"]

    def forget_log(self):
        guard.forget()
        self._caplog.clear()

    @property
    def log(self):
        return [record.getMessage() for record in self._caplog.records if record.name == "genaitrace"]


@pytest.fixture
def program(genai, line, sdk, caplog):
    return Program(genai, line, sdk, caplog)


def reached_by(program, targets):
    """For each use, the hooks that it passes through."""
    reached = {}

    def spy(target, patch):
        def plain(*args, **kwargs):
            current.add(target)
            return patch(*args, **kwargs)

        async def awaited(*args, **kwargs):
            return await plain(*args, **kwargs)

        return awaited if inspect.iscoroutinefunction(patch) else plain

    with pytest.MonkeyPatch.context() as spies:
        for target in targets:
            owner, name = private_names.place(target)
            spies.setattr(owner, name, spy(target, getattr(owner, name)))
        for use in program.uses:
            current = reached[use] = set()
            use()
    return reached


def test_without_a_hooked_name_the_sdk_works_and_the_rest_is_traced(instrumentor, program):
    targets = private_names.hooked(instrumentor)
    usual = {use: program.spans(use) for use in program.uses}
    reached = reached_by(program, targets)
    assert targets and all(usual.values()) and all(reached.values())

    for target in targets:
        instrumentor.uninstrument()
        program.forget_log()
        with private_names.hidden(target):
            patched, missed = private_names.reinstall(instrumentor)
        lost = {target, *set(targets) - set(patched)}  # With those that are of no use without it.

        # A name whose absence only marks an older SDK is not missed.
        assert len(program.log) == len(missed) <= 1, target
        assert all(target in line for line in program.log)
        for use in [use for use in program.uses if lost & reached[use]]:
            assert len(program.spans(use)) <= len(usual[use]), target
        for use in [use for use in program.uses if not lost & reached[use]][:1]:
            assert program.spans(use) == usual[use], target
        assert len(program.log) == len(missed), target


def test_without_a_name_that_is_read_the_sdk_works_and_requests_are_traced(instrumentor, program, faults):
    def requests(use):
        return [name for name in program.spans(use) if not name.startswith(("invoke_agent", "execute_tool"))]

    usual = {use: requests(use) for use in program.uses}
    names = [(module, name) for module in private_names.modules_of(instrumentor) for name in private_names.read(module)]
    assert names

    for module, name in names:
        program.forget_log()
        with private_names.misspelt(module, name):
            private_names.reinstall(instrumentor)

            assert {use: requests(use) for use in program.uses} == usual, name
            assert len(program.log) <= 1, name


def test_no_package_needs_a_private_module_to_load(instrumentor):
    for module in private_names.modules_of(instrumentor):
        for node in private_names.nodes_of(module).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                paths = [f"{getattr(node, 'module', '')}.{alias.name}".split(".") for alias in node.names]
                foreign = [name for path in paths if "genaitrace" not in path[0] for name in path]
                assert not any(map(private_names.is_private, foreign)), f"{module.__name__}: {ast.unparse(node)}"


def renamed(names):
    return [f"{name}_now" for name in names]


# From the positional and the keyword-only parameters to the new ones, and to whether the SDK calls by keyword.
CHANGES = {
    "one more last": lambda first, rest: ([*first, "new"], rest, False),
    "one more first": lambda first, rest: (["new", *first], rest, False),
    "one more keyword": lambda first, rest: (first, [*rest, "new"], False),
    "first one dropped": lambda first, rest: (first[1:], rest, False),
    "last one dropped": lambda first, rest: (first[:-1], rest[:-1], False),
    "reversed": lambda first, rest: (first[::-1], rest, False),
    "renamed": lambda first, rest: (renamed(first), renamed(rest), False),
    "renamed and called by keyword": lambda first, rest: (renamed(first), renamed(rest), True),
    "all keyword-only": lambda first, rest: ([], [*first, *rest], True),
    "all positional": lambda first, rest: ([*first, *rest], [], False),
    "no longer async": lambda first, rest: ([*first, "new"], rest, False),
}


class Opaque:
    """An argument of a type that we have never seen."""

    __slots__ = ()


def changed(function, change):
    """A function of the same kind with other parameters, which gives back its arguments; and a call of it."""
    function = inspect.unwrap(function)
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    bound = ["self"] if "self" in inspect.signature(function).parameters else []
    first, rest = (
        [each.name for each in parameters if each.kind is kind]
        for kind in (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    )
    new_first, new_rest, by_keyword = CHANGES[change](first, rest)
    if (new_first, new_rest) == (first, rest):
        new_rest = [*rest, "new"]
    is_generator = inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)
    is_async = inspect.isasyncgenfunction(function) or (
        inspect.iscoroutinefunction(function) and change != "no longer async"
    )
    listed = ", ".join([*bound, *new_first, *(["*"] if new_rest else []), *new_rest])
    scope = {}
    exec(f"{'async ' * is_async}def stub({listed}): {'yield' if is_generator else 'return'} dict(locals())", scope)
    positional = bound if by_keyword else bound + new_first
    given = {name: Opaque() for name in (*bound, *new_first, *new_rest)}
    return scope["stub"], [given.pop(name) for name in positional], given


def outcome(result):
    async def finish():
        return [item async for item in result] if inspect.isasyncgen(result) else await result

    if inspect.isasyncgen(result) or inspect.isawaitable(result):
        return "async", asyncio.run(finish())
    return "sync", list(result) if inspect.isgenerator(result) else result


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_signature_never_breaks_a_call(instrumentor, change, faults):
    calls, failures = {}, {}
    targets = private_names.hooked(instrumentor)
    instrumentor.uninstrument()
    with pytest.MonkeyPatch.context() as patch:
        for target in targets:
            owner, name = private_names.place(target)
            calls[target] = changed(getattr(owner, name), change)
            if isinstance(owner, type):
                patch.setattr(owner, name, calls[target][0])
            else:  # `setattr` would leave an instance with a bound method of its own.
                patch.setitem(vars(owner), name, calls[target][0])
        private_names.reinstall(instrumentor)

        for target, (stub, args, kwargs) in calls.items():
            try:
                result = getattr(*private_names.place(target))(*args, **kwargs)
                if isinstance(result, AbstractContextManager):  # Our span in place of the SDK's own.
                    with result:
                        continue
                assert outcome(result) == outcome(stub(*args, **kwargs))
            except Exception as error:
                failures[target] = repr(error)[:200]
        instrumentor.uninstrument()

    assert not failures, str(failures)


@pytest.mark.parametrize("mode", ["sync"], indirect=True)
@pytest.mark.parametrize("sdk", ["botocore"], indirect=True)
def test_calls_under_a_wrapper_that_hides_the_signature_are_traced(genai, instrumentor, line):
    owner, name = private_names.place("botocore.client:BaseClient._make_api_call")
    instrumentor.uninstrument()
    original = getattr(owner, name)
    for wrapper in (
        lambda *args, **kwargs: original(*args, **kwargs),
        lambda self, op, kwarg: original(self, op, kwarg),
    ):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(owner, name, wrapper)
            instrumentor.instrument()
            said.bedrock_converse(line)
            instrumentor.uninstrument()

    assert genai.tokens.input == 2 * said.INPUT_TOKENS
