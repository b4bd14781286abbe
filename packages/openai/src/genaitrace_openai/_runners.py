"""The SDK's own tool loops: an agent span for each run, and a tool span for each call that it executes.

The SDK offers no public hook around a single execution, hence the private methods patched here.
"""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

from opentelemetry.context import Context, create_key, get_current, get_value, set_value

from genaitrace import names
from genaitrace.api.visits import Visit
from genaitrace.api.wrappers import visiting
from genaitrace.formats import wire
from genaitrace.guard import guard
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.jsontext import value_or_text
from genaitrace.operations.agents import ToolExecution, start_tool_loop
from genaitrace.telemetry import Telemetry
from genaitrace_openai._items import result_part

_FORMS = ("", "Async")
_AWAITS_ACTIONS = create_key("genaitrace-openai-awaits-actions")

Begin = Callable[..., Visit | None]
"""Takes the telemetry, the context and then the patched function's own arguments."""


def _traced(hooks: Hooks, begin: Begin, function: Function) -> Function:
    def start(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Visit:
        telemetry, context = hooks.telemetry, get_current()
        with guard:
            if telemetry.listening(context) and (visit := begin(telemetry, context, *args, **kwargs)):
                return visit
        return Visit(context)

    return visiting(function, start)


def _patch_both(hooks: Hooks, module: str, method: str, begin: Begin) -> None:
    for form in _FORMS:
        hooks.patch(f"openai.lib.{module}:{form}{method}", partial(_traced, hooks, begin))


class _RunVisit(Visit):
    __slots__ = ()

    def end(self, error: BaseException | None = None, result: object = None) -> None:
        super().end(error)  # What a runner returns is not a message.


class _ToolVisit(Visit):
    __slots__ = ()

    def end(self, error: BaseException | None = None, result: object = None) -> None:
        """`result` is the item that goes back to the model. A browser pairs it with whether the action succeeded."""
        tool, output = self.operation, None
        with guard:
            item, succeeded = result if isinstance(result, tuple) else (result, True)
            if tool is not None and not succeeded:
                tool.record.error_type = names.ERROR_TOOL
            if tool is not None and tool.content is not None and isinstance(item, dict):
                output = result_part(item)["response"]
        super().end(error, output)


def _begin_run(
    telemetry: Telemetry, context: Context, runner: Any, client: Any = None, params: Any = None, *_: Any, **__: Any
) -> Visit:
    run = start_tool_loop(telemetry, context, wire.text(wire.obj(params).get("model")))
    return _RunVisit(run.context if run else context, run)


def _begin_tool(telemetry: Telemetry, context: Context, name: str, call: Any, **details: Any) -> Visit:
    tool = ToolExecution(telemetry, context, name, call_id=wire.text(call.call_id), by_sdk=True, **details)
    return _ToolVisit(tool.context, tool)


def _begin_function(telemetry: Telemetry, context: Context, runner: Any, run: Any, call: Any) -> Visit:
    registered = runner._functions[call.name]
    return _begin_tool(
        telemetry,
        context,
        call.name,
        call,
        arguments=value_or_text(call.arguments),
        description=registered.tool.get("description"),
        function=registered.execute,
    )


def _begin_browsing(
    telemetry: Telemetry, context: Context, toolset: Any, call: Any, skip: bool = False, **_: Any
) -> Visit | None:
    if skip:
        return None
    return _begin_tool(telemetry, context, call.name, call, arguments=value_or_text(call.arguments))


def _begin_computer_use(telemetry: Telemetry, context: Context, toolset: Any, call: Any, **_: Any) -> Visit:
    fields = call.to_dict(warnings=False)
    return _begin_tool(telemetry, context, "computer", call, arguments=fields.get("action") or fields.get("actions"))


def trace_responses_runner(hooks: Hooks) -> None:
    # `run` only drains `iterate`.
    _patch_both(hooks, "responses_tool_runner", "ResponsesToolRunner.iterate", _begin_run)
    _patch_both(hooks, "responses_tool_runner", "ResponsesToolRunner._execute_function", _begin_function)


def trace_browser(hooks: Hooks) -> None:
    _patch_both(hooks, "browser", "BrowserToolset._execute", _begin_browsing)


def trace_computer(hooks: Hooks) -> None:
    _patch_both(hooks, "computer", "ComputerToolset.execute", _begin_computer_use)


def _begin_decisions(awaits: bool, *args: Any, **kwargs: Any) -> Visit:
    visit = _begin_run(*args, **kwargs)
    visit.context = set_value(_AWAITS_ACTIONS, awaits, visit.context)
    return visit


def _with_traced_action(hooks: Hooks, choice: Any) -> Any:
    """The runner calls the chosen action in line, so the span has to travel with the action."""
    # It passes `cancelled` to just those actions that take it.
    from openai.lib._tool_lifecycle import invoke

    def act(cancelled: Any = None) -> Any:
        return invoke(choice.execute, cancelled=cancelled)

    async def act_and_wait(cancelled: Any = None) -> Any:
        return await act(cancelled)

    def begin(telemetry: Telemetry, context: Context, **_: Any) -> Visit:
        name = wire.code(choice.id) or "action"
        tool = ToolExecution(
            telemetry, context, name, description=choice.description, by_sdk=True, function=choice.execute
        )
        return Visit(tool.context, tool)

    action = act_and_wait if get_value(_AWAITS_ACTIONS) else act
    return dataclasses.replace(choice, execute=_traced(hooks, begin, action))


def trace_decisions_runner(hooks: Hooks) -> None:
    def wrap_select(original: Function) -> Function:
        def select(*args: Any, **kwargs: Any) -> Any:
            selected = original(*args, **kwargs)
            with guard:
                choice, usage = selected
                if get_value(_AWAITS_ACTIONS) is not None and choice is not None and choice.execute is not None:
                    return _with_traced_action(hooks, choice), usage
            return selected

        return select

    module = "openai.lib.decisions_tool_runner"
    for form in _FORMS:
        begin = partial(_begin_decisions, bool(form))
        hooks.patch(f"{module}:{form}DecisionsToolRunner.run", partial(_traced, hooks, begin))
    hooks.patch(f"{module}:_Run.select", wrap_select)
