"""`tool`: one run of a tool."""

import copy
import inspect
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, Any

from opentelemetry.context import Context

from genaitrace import names
from genaitrace.api.blocks import Block, bare_or_called
from genaitrace.api.described import AsContent, Described, name_of
from genaitrace.api.visits import Visit
from genaitrace.api.wrappers import Function
from genaitrace.operations.agents import ToolExecution, join_sdk_span
from genaitrace.operations.arguments import Invocation
from genaitrace.operations.lifecycle import Operation
from genaitrace.records import Attributes
from genaitrace.telemetry import DEFAULT


@dataclass(slots=True, eq=False, repr=False)
class Tool(Described):
    """An `execute_tool` span. A decorated function gives the name, description, arguments and result.

    Inside an agent, `call_id` is found from the model's tool call unless it is given.
    """

    name: Annotated[str | None, names.TOOL_NAME] = None
    _: KW_ONLY
    call_id: Annotated[str | None, names.TOOL_CALL_ID] = None
    type: Annotated[str | None, names.TOOL_TYPE] = "function"
    description: Annotated[str | None, AsContent(names.TOOL_DESCRIPTION)] = None
    arguments: Annotated[object, AsContent(names.TOOL_CALL_ARGUMENTS)] = None
    result: Annotated[object, AsContent(names.TOOL_CALL_RESULT)] = None

    def __enter__(self) -> "Tool":
        if self.name is None:
            raise TypeError('A tool block needs a name, as in `with genaitrace.tool("search"):`.')
        return Block.__enter__(self)

    def _begin(self, context: Context, invocation: Invocation | None) -> Visit:
        if (covered := join_sdk_span(context, self.name, invocation, self.description)) is not None:
            return Visit(covered)
        if self._fixed is None:
            return Described._begin(self, context, invocation)
        if not DEFAULT.listening(context):
            return Visit(context)
        operation = self._start(context, self._fixed, invocation)
        return Visit(operation.context, operation)

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        return ToolExecution(
            DEFAULT,
            context,
            attributes.get(names.TOOL_NAME, ""),
            attributes.get(names.TOOL_CALL_ID),
            invocation or self.arguments,
            self.description,
            attributes.get(names.TOOL_TYPE, "function"),
        )

    def _taken_at_start(self) -> dict[str, object]:
        return {"arguments": self.arguments, "description": self.description}

    def _for_function(self, function: Function) -> "Tool":
        docstring = inspect.getdoc(getattr(function, "func", function))
        return self._settled(name=self.name or name_of(function), description=self.description or docstring)

    def _decorate(self, function: Any) -> Any:
        # Anthropic's `beta_tool` gives an object, whose `call` runs `_func_with_validate` and which when called
        # itself runs `func`.
        if not hasattr(function, "_func_with_validate"):
            return Block._decorate(self, function)
        named, traced = replace(self, name=self.name or function.name), copy.copy(function)
        traced.func, traced._func_with_validate = named(function.func), named(function._func_with_validate)
        return traced


tool = bare_or_called(Tool)
