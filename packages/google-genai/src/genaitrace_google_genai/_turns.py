"""The hooks on the public methods of `models` and `chats`, one call of which may make several requests.

They add what the transport cannot know: the model's name as it was given, whether the SDK will run tools, and the
context in which a stream was created, since the SDK sends nothing until the stream is first read.
"""

import sys
from collections.abc import AsyncGenerator, Callable, Generator
from contextvars import Token
from time import time_ns
from types import TracebackType
from typing import Any

from opentelemetry.context import Context, attach, create_key, detach, get_current

from genaitrace.guard import guard, report
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.hooks.streams import first_step
from genaitrace.operations.agents import AgentRun, start_tool_loop
from genaitrace.operations.unwinding import unwound
from genaitrace.scope import suppressed
from genaitrace.telemetry import Telemetry
from genaitrace_google_genai._generate_content import GenerateContent
from genaitrace_google_genai._requests import Request

TURN = create_key("genaitrace.google_genai.turn")


def outside_turn(context: Context) -> Context:
    """The context for a request or tool, inside which a call of the SDK is the application's own."""
    return Context({**context, TURN: None})


class Turn:
    """One call of a public method. `with turn:` encloses a stretch of the SDK's work, and ends the turn if it fails."""

    __slots__ = ("_loops", "_origin", "_run", "_telemetry", "_token", "call", "model", "reader")
    _token: Token[Context]

    def __init__(self, telemetry: Telemetry, origin: Context, model: str, loops: bool) -> None:
        self.model = model
        self.call: Request | None = None
        """The latest request whose reply the SDK had yet to read."""
        self.reader: object = None
        """That request's relay. Held so that it is not dropped, as if by the application, when the SDK raises."""
        self._telemetry, self._origin, self._loops = telemetry, origin, loops
        self._run: AgentRun | None = None

    def context(self) -> Context:
        return Context({**(self._origin if self._run is None else self._run.context), TURN: self})

    def start(self, chunks: object = None) -> AgentRun | None:
        """The SDK is about to set to work, in the generator `chunks` if this is a stream."""
        if self._loops:
            with guard:
                self._run = start_tool_loop(self._telemetry, self._origin, self.model)
                if self._run is not None and chunks is not None:
                    self._run.drop_with(chunks)  # For a stream that is still paused when the process exits.
        return self._run

    def follow(self, call: Request) -> None:
        if self.call is not None:
            self.call.drop()
        self.call = call

    def answer(self) -> GenerateContent | None:
        """The reply being read, unless the SDK may run a tool at any of its chunks."""
        mapper = None if self._loops or self.call is None else self.call.mapper
        return mapper if isinstance(mapper, GenerateContent) else None

    def end(self, error: BaseException | None = None) -> None:
        for operation in (self.call, self._run):
            if operation is None or operation.ended:
                continue
            if isinstance(error, GeneratorExit):
                operation.drop()
            else:
                # A request is still open here only if the SDK stopped reading it.
                operation.end(error, interrupted=operation is self.call)
        self.call = self.reader = None

    def __enter__(self) -> None:
        self._token = attach(self.context())

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None:
            detach(self._token)
        else:
            self.end(error if unwound(self._token, error) else GeneratorExit())
        del self._token


def _resumed(chunks: Generator[Any, None, None], turn: Turn) -> Generator[Any, None, None]:
    """Yield `chunks`, making each in the turn's context and handing it over in the reader's.

    Only requests and tools need that context, so it is not restored in the middle of a plain answer.
    """
    run, context = turn.start(chunks), turn.context()
    try:
        while True:
            token = attach(context)
            try:
                chunk = next(chunks)
            finally:
                detach(token)
            if run is not None:
                run.active_at = time_ns()
            yield chunk
            if (answer := turn.answer()) is not None:
                while answer.mid_answer:
                    yield next(chunks)
    except StopIteration:
        turn.end()
    except BaseException as error:
        turn.end(error)
        raise
    finally:
        chunks.close()


async def _async_resumed(chunks: AsyncGenerator[Any, None], turn: Turn) -> AsyncGenerator[Any, None]:
    """`_resumed` for an async generator."""
    run, context, step = turn.start(chunks), turn.context(), first_step(chunks)
    try:
        while True:
            token = attach(context)
            try:
                chunk = await step
            except BaseException as error:
                if not unwound(token, error):
                    turn.end(GeneratorExit())
                raise
            detach(token)
            if run is not None:
                run.active_at = time_ns()
            yield chunk
            if (answer := turn.answer()) is not None:
                while answer.mid_answer:
                    yield await anext(chunks)
            step = chunks.__anext__()
    except StopAsyncIteration:
        turn.end()
    except BaseException as error:
        turn.end(error)
        raise
    finally:
        await chunks.aclose()


def _in_turn(resume: Function, chunks: Any, turn: Turn) -> Any:
    """`resume(chunks, turn)` under the name of the SDK's generator, which shows in its repr and in warnings."""
    resumed = resume(chunks, turn)
    if type(chunks) is type(resumed):
        resumed.__name__, resumed.__qualname__ = chunks.__name__, chunks.__qualname__
    return resumed


def _field(holder: Any, name: str) -> Any:
    """The SDK takes each of its types as a dict too."""
    return holder.get(name) if isinstance(holder, dict) else getattr(holder, name, None)


def _runs_tools(config: Any) -> bool:
    """Whether automatic function calling has anything to call. The SDK's own test for it logs warnings."""
    tools = _field(config, "tools")
    if not isinstance(tools, (list, tuple)):
        return False
    # An MCP session is not callable, but its tools are called in the same loop.
    if not any(callable(tool) or hasattr(type(tool), "call_tool") for tool in tools):
        return False
    calling = _field(config, "automatic_function_calling") or _field(config, "automaticFunctionCalling")
    most_calls = _field(calling, "maximum_remote_calls")
    if _field(calling, "disable") or (isinstance(most_calls, int) and most_calls <= 0):
        return False
    # SDKs that have this function call nothing once a tool is only declared.
    all_or_none = hasattr(sys.modules.get("google.genai._extra_utils"), "find_afc_incompatible_tool_indexes")
    return not (all_or_none and any(_field(tool, "function_declarations") for tool in tools))


Arguments = Callable[[Any, tuple[Any, ...], dict[str, Any]], tuple[Any, Any]]
"""Finds the model and the configuration of a call."""


def _of_models(models: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    return kwargs.get("model"), kwargs.get("config")


def _of_chat(chat: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    # A chat has no public way to tell its model and configuration.
    return chat._model, (args[1] if len(args) > 1 else kwargs.get("config")) or chat._config


class _Method:
    """Wraps one public method, in its sync and async forms."""

    def __init__(self, hooks: Hooks, arguments: Arguments, always: bool) -> None:
        self._hooks, self._arguments, self._always = hooks, arguments, always

    def _turn(self, owner: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Turn | None:
        try:
            model, config = self._arguments(owner, args, kwargs)
            loops = config is not None and _runs_tools(config)
            # The transport can tell a bare name from the path, so the commonest call needs no turn.
            if not isinstance(model, str) or not (self._always or loops or "/" in model):
                return None
            telemetry, context = self._hooks.telemetry, get_current()
            # A chat's turn covers the `models` method that it calls. A suppressed stream must stay suppressed.
            if context.get(TURN) is None and (telemetry.listening(context) or suppressed(context)):
                return Turn(telemetry, context, model, loops)
        except Exception as fault:
            report(fault)
        return None

    def plain(self, original: Function) -> Function:
        def method(owner: Any, *args: Any, **kwargs: Any) -> Any:
            if (turn := self._turn(owner, args, kwargs)) is None:
                return original(owner, *args, **kwargs)
            turn.start()
            with turn:
                result = original(owner, *args, **kwargs)
            turn.end()
            return result

        return method

    def async_plain(self, original: Function) -> Function:
        async def method(owner: Any, *args: Any, **kwargs: Any) -> Any:
            if (turn := self._turn(owner, args, kwargs)) is None:
                return await original(owner, *args, **kwargs)
            turn.start()
            with turn:
                result = await original(owner, *args, **kwargs)
            turn.end()
            return result

        return method

    def stream(self, original: Function) -> Function:
        def method(owner: Any, *args: Any, **kwargs: Any) -> Any:
            chunks, turn = original(owner, *args, **kwargs), self._turn(owner, args, kwargs)
            return _in_turn(_resumed, chunks, turn) if turn is not None and isinstance(chunks, Generator) else chunks

        return method

    def async_stream(self, original: Function) -> Function:
        async def method(owner: Any, *args: Any, **kwargs: Any) -> Any:
            if (turn := self._turn(owner, args, kwargs)) is None:
                return await original(owner, *args, **kwargs)
            with turn:  # With function calling switched off, older SDKs send the request now.
                chunks = await original(owner, *args, **kwargs)
            return _in_turn(_async_resumed, chunks, turn) if isinstance(chunks, AsyncGenerator) else chunks

        return method


def install(hooks: Hooks) -> None:
    for module, owner, name, arguments in (
        ("models", "Models", "generate_content", _of_models),
        ("chats", "Chat", "send_message", _of_chat),
    ):
        plain, stream = _Method(hooks, arguments, always=False), _Method(hooks, arguments, always=True)
        hooks.patch(f"google.genai.{module}:{owner}.{name}", plain.plain)
        hooks.patch(f"google.genai.{module}:Async{owner}.{name}", plain.async_plain)
        hooks.patch(f"google.genai.{module}:{owner}.{name}_stream", stream.stream)
        hooks.patch(f"google.genai.{module}:Async{owner}.{name}_stream", stream.async_stream)
    # Its turn waits with the request until the SDK has decoded the reply.
    embed = _Method(hooks, _of_models, always=True)
    hooks.patch("google.genai.models:Models.embed_content", embed.plain)
    hooks.patch("google.genai.models:AsyncModels.embed_content", embed.async_plain)
