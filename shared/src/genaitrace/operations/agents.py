"""Agent runs and tool executions, whether the application marks them or an SDK's own loop performs them."""

import inspect
from typing import Any

from opentelemetry.context import Context

from genaitrace import names, pricing, settings
from genaitrace.guard import report
from genaitrace.operations import kinds
from genaitrace.operations.arguments import Invocation
from genaitrace.operations.lifecycle import Operation
from genaitrace.operations.runs import Run
from genaitrace.records import Attributes
from genaitrace.scope import inside, narrowed, scope_of
from genaitrace.telemetry import Telemetry


class AgentRun(Operation):
    """An agent or workflow in this process. Calls made in its `context` count towards it."""

    __slots__ = ("_run",)

    def __init__(self, telemetry: Telemetry, context: Context, kind: kinds.Kind, attributes: Attributes) -> None:
        if settings.current().cost:
            pricing.preload()  # Before the clock starts, in a program whose model calls are all hand-made.
        Operation.__init__(self, telemetry, context, kind, attributes)
        self._run = Run(self.attributes.get(names.AGENT_NAME), self.scope.run, kind.operation == names.INVOKE_AGENT)
        self.context = inside(self, self.attributes.get(names.CONVERSATION_ID), self._run, None)

    def _add_totals(self) -> None:
        given, learnt = self.attributes, self.record.attributes
        for key, total in self._run.totals(self.settings.cost).items():
            if key not in given and key not in learnt:  # A count that the application gave stands.
                learnt[key] = total

    STEPS = (_add_totals,)


def start_tool_loop(telemetry: Telemetry, context: Context, model: str | None) -> AgentRun | None:
    """The run for an SDK's tool loop, unless nothing is recorded or the application's own agent already covers it."""
    scope = scope_of(context)
    if not telemetry.listening(context) or (scope.run is not None and scope.run.is_agent and scope.tool is None):
        return None
    return AgentRun(telemetry, context, kinds.AGENT, {names.REQUEST_MODEL: model} if model else {})


class ToolExecution(Operation):
    """One run of a tool.

    `by_sdk` says that an SDK's loop runs it, so the function need not be traced again. That function is recognised by
    its name, or by being `function`, which helps when the SDK knows the tool under another name.
    """

    __slots__ = ("_span_context", "by_sdk", "function")

    def __init__(
        self,
        telemetry: Telemetry,
        context: Context,
        name: str,
        call_id: str | None = None,
        arguments: object = None,
        description: str | None = None,
        tool_type: str = "function",
        *,
        by_sdk: bool = False,
        function: object = None,
    ) -> None:
        attributes = {names.TOOL_NAME: name, names.TOOL_TYPE: tool_type}
        scope = scope_of(context)
        if scope.run is not None:
            try:
                call_id = scope.run.tool_started(name, call_id, arguments, scope.tool)
            except Exception as fault:
                report(fault)
        if call_id:
            attributes[names.TOOL_CALL_ID] = call_id
        Operation.__init__(self, telemetry, context, kinds.TOOL, attributes)
        self.by_sdk, self.function = by_sdk, function
        self._span_context, self.context = self.context, inside(self, scope.conversation_id, scope.run, self)
        if self.content is not None:
            self.offer(names.TOOL_DESCRIPTION, description)
            if self.content.wants(names.TOOL_CALL_ARGUMENTS):
                named = arguments.named() if isinstance(arguments, Invocation) else arguments
                self.offer(names.TOOL_CALL_ARGUMENTS, named)

    def returned(self, result: object) -> None:
        if self.content is not None:
            self.offer(names.TOOL_CALL_RESULT, result)
        self.end()

    def _leave_scope(self) -> None:
        self.context = self._span_context  # The other refers back to this object, which would wait for the collector.

    STEPS = (_leave_scope,)


def join_sdk_span(context: Context, name: object, invocation: Invocation | None, description: object) -> Context | None:
    """The context in which to run a tool whose span an SDK has already opened, or `None` if it needs its own."""
    scope = scope_of(context)
    outer = scope.tool
    if outer is None or outer is scope.joined or not getattr(outer, "by_sdk", False):
        return None
    function = invocation and inspect.unwrap(invocation.signature.function)
    runs: Any = getattr(outer, "function", None)
    same_function = runs is not None and inspect.unwrap(getattr(runs, "__func__", runs)) is function
    if not same_function and outer.attributes.get(names.TOOL_NAME) not in (name, getattr(function, "__name__", name)):
        return None
    outer.offer(names.TOOL_DESCRIPTION, description)
    return narrowed(context, joined=outer)
