"""A block that is one operation, and whose fields are its record.

A field's annotation names its attribute. Fields are read when the block starts and again when it ends.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Annotated, Any, NamedTuple, Self, TypeAlias, get_args, get_origin

from opentelemetry.context import Context
from opentelemetry.trace import INVALID_SPAN, Span

from genaitrace import names
from genaitrace.api import values
from genaitrace.api.blocks import Block
from genaitrace.api.visits import Visit
from genaitrace.operations.arguments import Invocation
from genaitrace.operations.lifecycle import Operation
from genaitrace.records import Attributes
from genaitrace.telemetry import DEFAULT

Reader = Callable[[Any], object]
Layout = tuple[list[tuple[str, str, Reader]], list[tuple[str, str]]]
"""A record's plain fields with their attributes and readers, and its content fields with their attributes."""


class AsContent(NamedTuple):
    """Marks a field that only the content gate may record."""

    key: str


Messages: TypeAlias = str | Mapping[str, Any] | Sequence[Any] | None
Input = Annotated[Messages, AsContent(names.INPUT_MESSAGES)]
Output = Annotated[Messages, AsContent(names.OUTPUT_MESSAGES)]
Instructions = Annotated[str | Sequence[Any] | None, AsContent(names.SYSTEM_INSTRUCTIONS)]
ToolDefinitions = Annotated[Sequence[Mapping[str, Any]] | None, AsContent(names.TOOL_DEFINITIONS)]


def _read_layout(record: type) -> Layout:
    plain, content = [], []
    for member in fields(record):
        if get_origin(member.type) is Annotated:
            optional, target, *reader = get_args(member.type)
            if isinstance(target, AsContent):
                content.append((member.name, target.key))
            else:
                plain.append((member.name, target, reader[0] if reader else values.READERS[get_args(optional)[0]]))
    return plain, content


_layout: Callable[[type], Layout] = cache(_read_layout)


@dataclass(slots=True, eq=False, repr=False, kw_only=True)
class Described(Block):
    error_type: str | None = None
    """Set it to mark a failure that raised nothing, or to name one better than its class does."""
    span: Span = field(default=INVALID_SPAN, init=False)
    """The span of the `with` block."""
    _offered: dict[str, object] = field(default_factory=dict, init=False)
    _fixed: Attributes | None = field(default=None, init=False)

    def _settled(self, **changes: Any) -> Self:
        """A copy for a decorated function. Nobody can change its fields, so each call is spared reading them."""
        block = replace(self, **changes)
        block._fixed = block._attributes()
        return block

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        raise NotImplementedError

    def _begin(self, context: Context, invocation: Invocation | None) -> Visit:
        if not DEFAULT.listening(context):
            return Visit(context)
        operation = self._start(context, self._attributes() if self._fixed is None else self._fixed.copy(), invocation)
        offered = self._offer_content(operation, self._taken_at_start()) if operation.content is not None else {}
        if invocation is None:
            self.span, self._offered = operation.span, offered
        return Visit(operation.context, operation)

    def _taken_at_start(self) -> dict[str, object]:
        """The content fields that `_start` has already offered."""
        return {}

    def _conclude(self, visit: Visit) -> None:
        if (operation := visit.operation) is not None:
            self._fill(operation)
            if self.error_type is not None:
                operation.record.error_type = values.read(values.error_type, self.error_type, names.ERROR_TYPE)
            if operation.content is not None:
                self._offer_content(operation, self._offered)

    def _fill(self, operation: Operation) -> None:
        at_start = operation.attributes
        for key, value in self._attributes().items():
            if value != at_start.get(key):
                operation.record.attributes[key] = value

    def _attributes(self) -> Attributes:
        attributes = {}
        for name, key, reader in _layout(type(self))[0]:
            if (value := getattr(self, name)) is not None and (value := values.read(reader, value, key)) is not None:
                attributes[key] = value
        return attributes

    def _offer_content(self, operation: Operation, earlier: dict[str, object]) -> dict[str, object]:
        """What was given at the start is recorded as it was then, since a history goes on growing."""
        offered = dict(earlier)
        for name, key in _layout(type(self))[1]:
            if (value := getattr(self, name)) is not None and value is not earlier.get(name):
                operation.offer(key, value)
                if type(value) not in (list, dict) or value:  # An empty one is there to be filled.
                    offered[name] = value
        return offered


@dataclass(slots=True, eq=False, repr=False, kw_only=True)
class Served(Described):
    server_address: Annotated[str | None, names.SERVER_ADDRESS] = None
    server_port: Annotated[int | None, names.SERVER_PORT] = None


def one_of(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def name_of(function: Any) -> str:
    """A function's name, that of a partial's function, or a callable object's class name."""
    return getattr(getattr(function, "func", function), "__name__", type(function).__name__)
