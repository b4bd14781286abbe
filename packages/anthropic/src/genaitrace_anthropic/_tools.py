"""The span of one tool that a runner calls."""

import inspect
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace
from typing import Any

from opentelemetry.context import Context, get_current

from genaitrace import names
from genaitrace.content import parts
from genaitrace.formats import wire
from genaitrace.formats.anthropic_messages_content import content_parts
from genaitrace.guard import guard
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.operations.agents import ToolExecution
from genaitrace.scope import scope_of


def start_tool(
    hooks: Hooks, context: Context, tool: Any, name: str, arguments: object, call_id: str | None = None
) -> ToolExecution | None:
    with guard:
        if hooks.telemetry.listening(context):
            description = wire.text(getattr(tool, "description", None))
            return ToolExecution(
                hooks.telemetry,
                context,
                name,
                call_id=call_id,
                arguments=arguments,
                description=description,
                by_sdk=True,
                function=getattr(tool, "func", None),
            )
    return None


def end_tool(execution: ToolExecution, content: object, failed: bool = False) -> None:
    """End with what the model is told: a string, or blocks whose media must not be recorded."""
    if failed:
        execution.record.error_type = names.ERROR_TOOL
    elif execution.content is not None:
        with guard:
            if isinstance(content, list | tuple):
                content = parts.tool_result(None, content_parts(content))["response"]
            execution.offer(names.TOOL_CALL_RESULT, content)
    execution.end()


@contextmanager
def tool_span(execution: ToolExecution | None, then: Callable[[], None] | None = None) -> Iterator[SimpleNamespace]:
    """Stands in for the SDK's span around a tool. The runner puts the result block on the object that this yields."""
    outcome = SimpleNamespace(result=None)
    with execution or nullcontext():
        yield outcome
    if execution is not None:
        block = wire.obj(outcome.result)
        end_tool(execution, block.get("content"), failed=block.get("is_error") is True)
    if then is not None:
        then()


def noting_errors(hooks: Hooks, original: Function) -> Function:
    """Wrap `tool_error_content`, the only place where a tool's exception shows before it is made a result."""

    def tool_error_content(exc: BaseException) -> Any:
        context = get_current()
        tool = scope_of(context).tool
        if isinstance(tool, ToolExecution) and tool.by_sdk and hooks.telemetry.listening(context):
            tool.end(exc)
        return original(exc)

    return tool_error_content


class TracedTools(dict[str, Any]):
    """A runner's tools, for versions before 1.14, which mark no tool's run but do look each one up with `get`."""

    def __init__(self, tools: dict[str, Any], hooks: Hooks, context: Callable[[], Context]) -> None:
        super().__init__(tools)
        self._hooks = hooks
        self._context = context

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self:
            return default
        tool = self[name]
        return _TracedTool(tool, lambda arguments: start_tool(self._hooks, self._context(), tool, name, arguments))


class _TracedTool:
    def __init__(self, tool: Any, start: Callable[[object], ToolExecution | None]) -> None:
        self._tool = tool
        self._start = start

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tool, name)

    def call(self, arguments: object) -> Any:
        if (execution := self._start(arguments)) is None:
            return self._tool.call(arguments)
        with execution:
            result = self._tool.call(arguments)
        if inspect.isawaitable(result):
            return _awaited(execution, result)
        end_tool(execution, result)
        return result


async def _awaited(execution: ToolExecution, pending: Awaitable[object]) -> object:
    with execution:
        result = await pending
    end_tool(execution, result)
    return result
