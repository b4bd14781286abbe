"""Agent runs and tool executions, whether the application marks them or an SDK's own loop performs them."""

from opentelemetry.context import Context

from genaitrace import names
from genaitrace.guard import guard
from genaitrace.operations import kinds
from genaitrace.operations.lifecycle import Operation
from genaitrace.operations.runs import Run
from genaitrace.records import Attributes
from genaitrace.scope import narrowed, scope_of
from genaitrace.telemetry import Telemetry


class AgentRun(Operation):
    """An agent or workflow in this process. Calls made in its `context` count towards it."""

    __slots__ = ("_run",)

    def __init__(self, telemetry: Telemetry, context: Context, kind: kinds.Kind, attributes: Attributes) -> None:
        super().__init__(telemetry, context, kind, attributes)
        self._run = Run(self.attributes.get(names.AGENT_NAME), self.scope.run)
        self.context = narrowed(self.context, run=self._run, tool=None)

    def _add_totals(self) -> None:
        self.record.attributes.update(self._run.totals())

    STEPS = (_add_totals, *Operation.STEPS)


def start_tool_loop(telemetry: Telemetry, context: Context, model: str | None) -> AgentRun | None:
    """The run for an SDK's tool loop, unless nothing is recorded or the application's own agent already covers it."""
    scope = scope_of(context)
    if not telemetry.listening(context) or (scope.run is not None and scope.tool is None):
        return None
    return AgentRun(telemetry, context, kinds.AGENT, {names.REQUEST_MODEL: model} if model else {})


class ToolExecution(Operation):
    """One run of a tool. `by_sdk` says that an SDK's loop runs it, so the function need not be traced again."""

    __slots__ = ("by_sdk",)

    def __init__(
        self,
        telemetry: Telemetry,
        context: Context,
        name: str,
        *,
        call_id: str | None = None,
        arguments: object = None,
        description: str | None = None,
        tool_type: str = "function",
        by_sdk: bool = False,
    ) -> None:
        attributes = {names.TOOL_NAME: name, names.TOOL_TYPE: tool_type}
        if (run := scope_of(context).run) is not None:
            with guard:
                call_id = run.tool_started(name, call_id, arguments)
        if call_id:
            attributes[names.TOOL_CALL_ID] = call_id
        super().__init__(telemetry, context, kinds.TOOL, attributes)
        self.by_sdk = by_sdk
        self.context = narrowed(self.context, tool=self)
        if self.content is not None:
            self.offer(names.TOOL_DESCRIPTION, description)
            self.offer(names.TOOL_CALL_ARGUMENTS, arguments)

    def returned(self, result: object) -> None:
        """End with this result."""
        self.offer(names.TOOL_CALL_RESULT, result)
        self.end()
