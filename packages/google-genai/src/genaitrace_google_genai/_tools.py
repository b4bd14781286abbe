"""The hooks on automatic function calling.

The application's functions are not wrapped, so the SDK declares and calls them as it does untraced.
"""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import time_ns
from typing import Any

from google.genai.errors import FunctionInvocationError
from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.guard import guard
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.operations.agents import ToolExecution
from genaitrace_google_genai._turns import TURN, Turn, outside_turn


class _Tools:
    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        # The calls of the reply in hand that have not run yet. The SDK carries context into its tool threads.
        self._asked: ContextVar[list[Any] | None] = ContextVar("genaitrace_function_calls", default=None)

    def install(self) -> None:
        patch, module = self._hooks.patch, "google.genai._extra_utils:"
        # These run all the calls of one reply or chunk, and are the last to know their ids.
        patch(module + "get_function_response_parts", self._wrap_batch)
        patch(module + "get_function_response_parts_async", self._wrap_async_batch)
        # These run one call, and see the errors that the loop then hands to the model as results.
        patch(module + "invoke_function_from_dict_args", self._wrap_function)
        patch(module + "invoke_function_from_dict_args_async", self._wrap_async_function)
        patch("google.genai._adapters:McpToGenAiToolAdapter.call_tool", self._wrap_mcp_tool)

    @contextmanager
    def _answering(self, response: Any) -> Iterator[None]:
        calls: list[Any] = []
        with guard:
            content = response.candidates[0].content if response.candidates else None
            calls += (part.function_call for part in (content and content.parts) or () if part.function_call)
        outer, turn, started_at = self._asked.get(), get_current().get(TURN) if calls else None, time_ns()
        self._asked.set(calls)
        try:
            yield
        finally:
            if isinstance(turn, Turn) and turn.call is not None:
                turn.call.leave_out(time_ns() - started_at)
            if self._asked.get() is calls:  # Not so when the collector closes a coroutine from elsewhere.
                self._asked.set(outer)

    def _wrap_batch(self, original: Function) -> Function:
        def run_calls(response: Any, *args: Any, **kwargs: Any) -> Any:
            with self._answering(response):
                return original(response, *args, **kwargs)

        return run_calls

    def _wrap_async_batch(self, original: Function) -> Function:
        async def run_calls(response: Any, *args: Any, **kwargs: Any) -> Any:
            with self._answering(response):
                return await original(response, *args, **kwargs)

        return run_calls

    def _start(self, function: Any = None, arguments: Any = None, mcp_call: Any = None) -> ToolExecution | None:
        telemetry, context, asked = self._hooks.telemetry, get_current(), self._asked.get()
        with guard:
            if asked is not None and telemetry.listening(context):
                name, arguments = (mcp_call.name, mcp_call.args) if mcp_call else (function.__name__, arguments)
                # The SDK runs the calls in order, but passes over some that have no arguments.
                same = (at for at, call in enumerate(asked) if (call.name, call.args or {}) == (name, arguments or {}))
                position = next(same, None)
                return ToolExecution(
                    telemetry,
                    outside_turn(context),
                    name,
                    call_id=None if position is None else asked.pop(position).id,
                    arguments=arguments,
                    description=None if function is None else inspect.getdoc(function),
                    by_sdk=True,
                    function=function,
                )
        return None

    def _wrap_function(self, original: Function) -> Function:
        def invoke(args: Any, function_to_invoke: Any) -> Any:
            if (tool := self._start(function_to_invoke, args)) is None:
                return original(args, function_to_invoke)
            with tool, _own_error(tool):
                result = original(args, function_to_invoke)
            tool.returned(result)
            return result

        return invoke

    def _wrap_async_function(self, original: Function) -> Function:
        async def invoke(args: Any, function_to_invoke: Any) -> Any:
            if (tool := self._start(function_to_invoke, args)) is None:
                return await original(args, function_to_invoke)
            with tool, _own_error(tool):
                result = await original(args, function_to_invoke)
            tool.returned(result)
            return result

        return invoke

    def _wrap_mcp_tool(self, original: Function) -> Function:
        async def call_tool(adapter: Any, function_call: Any) -> Any:
            if (tool := self._start(mcp_call=function_call)) is None:
                return await original(adapter, function_call)
            with tool:
                result = await original(adapter, function_call)
            if getattr(result, "is_error", False) or getattr(result, "isError", False):  # In mcp 2 and 1.
                tool.record.error_type = names.ERROR_TOOL
            tool.returned(result)
            return result

        return call_tool


@contextmanager
def _own_error(tool: ToolExecution) -> Iterator[None]:
    """Fail the span with what the function raised, rather than with the SDK's wrapper around it."""
    try:
        yield
    except FunctionInvocationError as error:
        tool.end(error.__context__ or error)
        raise


def install(hooks: Hooks) -> None:
    _Tools(hooks).install()
