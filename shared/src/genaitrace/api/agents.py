"""`agent`, `workflow`, `plan` and `create_agent`."""

import re
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from opentelemetry.context import Context

from genaitrace import names
from genaitrace.api.blocks import bare_or_called
from genaitrace.api.described import Described, Input, Instructions, Output, Served, ToolDefinitions, name_of
from genaitrace.api.models import Generating, start_call
from genaitrace.api.wrappers import Function
from genaitrace.operations import kinds
from genaitrace.operations.agents import AgentRun
from genaitrace.operations.arguments import Invocation
from genaitrace.operations.lifecycle import Operation
from genaitrace.records import Attributes
from genaitrace.telemetry import DEFAULT


@dataclass(slots=True, eq=False, repr=False)
class Agent(Generating):
    """An `invoke_agent` span: a run in which a model picks the steps. It totals the calls made inside it.

    With a `provider` it is a call to an agent that runs there, and its tokens are yours to fill in.
    """

    name: Annotated[str | None, names.AGENT_NAME] = None
    _: KW_ONLY
    id: Annotated[str | None, names.AGENT_ID] = None
    version: Annotated[str | None, names.AGENT_VERSION] = None
    description: Annotated[str | None, names.AGENT_DESCRIPTION] = None
    provider: Annotated[str | None, names.PROVIDER_NAME] = None
    model: Annotated[str | None, names.REQUEST_MODEL] = None
    data_source: Annotated[str | None, names.DATA_SOURCE_ID] = None

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        if names.PROVIDER_NAME in attributes:
            return start_call(context, kinds.HOSTED_AGENT, attributes)
        return AgentRun(DEFAULT, context, kinds.AGENT, attributes)

    def _for_function(self, function: Function) -> "Agent":
        return self._settled(name=self.name or name_of(function))


@dataclass(slots=True, eq=False, repr=False)
class Workflow(Described):
    """An `invoke_workflow` span: a run in which the application picks the steps. It totals the calls inside it.

    A framework can name its own entry point in `operation`, such as `invoke_runner`.
    """

    name: Annotated[str | None, names.AGENT_NAME] = None
    _: KW_ONLY
    operation: str = names.INVOKE_WORKFLOW
    description: Annotated[str | None, names.AGENT_DESCRIPTION] = None
    conversation_id: Annotated[str | None, names.CONVERSATION_ID] = None
    data_source: Annotated[str | None, names.DATA_SOURCE_ID] = None
    instructions: Instructions = None
    input: Input = None
    output: Output = None
    tool_definitions: ToolDefinitions = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"invoke_\w+", str(self.operation), re.ASCII):
            raise ValueError(f"operation must be like invoke_workflow or invoke_runner, not {self.operation!r}")

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        kind = kinds.WORKFLOW
        if self.operation != kind.operation:
            kind = kinds.variant(kind, self.operation, kind.span_kind)
        return AgentRun(DEFAULT, context, kind, attributes)

    def _for_function(self, function: Function) -> "Workflow":
        return self._settled(name=self.name or name_of(function))


@dataclass(slots=True, eq=False, repr=False)
class Plan(Described):
    """A `plan` span, around the step in which an agent decides what to do. `name` is by default the agent's."""

    name: Annotated[str | None, names.AGENT_NAME] = None

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        return Operation(DEFAULT, context, kinds.PLAN, attributes)


@dataclass(slots=True, eq=False, repr=False)
class CreateAgent(Served):
    """A `create_agent` span, around the call that sets up an agent at a provider."""

    name: Annotated[str | None, names.AGENT_NAME] = None
    _: KW_ONLY
    provider: Annotated[str | None, names.PROVIDER_NAME]
    id: Annotated[str | None, names.AGENT_ID] = None
    version: Annotated[str | None, names.AGENT_VERSION] = None
    description: Annotated[str | None, names.AGENT_DESCRIPTION] = None
    model: Annotated[str | None, names.REQUEST_MODEL] = None
    instructions: Instructions = None

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        return Operation(DEFAULT, context, kinds.CREATE_AGENT, attributes)


agent = bare_or_called(Agent)
workflow = bare_or_called(Workflow)
plan = bare_or_called(Plan)
create_agent = CreateAgent
