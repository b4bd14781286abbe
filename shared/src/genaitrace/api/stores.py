"""`retrieval` and `memory`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from opentelemetry.context import Context

from genaitrace import names
from genaitrace.api.blocks import bare_or_called
from genaitrace.api.described import AsContent, Served, one_of
from genaitrace.api.models import span_kind
from genaitrace.operations import kinds
from genaitrace.operations.arguments import Invocation
from genaitrace.operations.lifecycle import Operation
from genaitrace.records import Attributes
from genaitrace.telemetry import DEFAULT


@dataclass(slots=True, eq=False, repr=False)
class Retrieval(Served):
    """A `retrieval` span. With a `data_source` it is a call to a search service; without, a step in this process."""

    query: Annotated[str | None, AsContent(names.RETRIEVAL_QUERY_TEXT)] = None
    _: KW_ONLY
    top_k: Annotated[int | None, names.RETRIEVAL_TOP_K] = None
    data_source: Annotated[str | None, names.DATA_SOURCE_ID] = None
    provider: Annotated[str | None, names.PROVIDER_NAME] = None
    model: Annotated[str | None, names.REQUEST_MODEL] = None
    documents: Annotated[Sequence[Any] | None, AsContent(names.RETRIEVAL_DOCUMENTS)] = None

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        kind = kinds.HOSTED_RETRIEVAL if names.DATA_SOURCE_ID in attributes else kinds.RETRIEVAL
        return Operation(DEFAULT, context, kind, attributes)


@dataclass(slots=True, eq=False, repr=False)
class Memory(Served):
    """The span of one operation on an agent's memory. `count` is by default the number of `records`."""

    operation: names.MemoryOperation
    _: KW_ONLY
    in_process: bool = False
    provider: Annotated[str | None, names.PROVIDER_NAME] = None
    store_id: Annotated[str | None, names.MEMORY_STORE_ID] = None
    record_id: Annotated[str | None, names.MEMORY_RECORD_ID] = None
    count: Annotated[int | None, names.MEMORY_RECORD_COUNT] = None
    query: Annotated[str | None, AsContent(names.MEMORY_QUERY_TEXT)] = None
    records: Annotated[Sequence[Any] | None, AsContent(names.MEMORY_RECORDS)] = None

    def __post_init__(self) -> None:
        one_of("operation", self.operation, names.MEMORY_OPERATIONS)

    def _start(self, context: Context, attributes: Attributes, invocation: Invocation | None) -> Operation:
        kind = kinds.variant(kinds.MEMORY[self.operation], self.operation, span_kind(self.in_process))
        return Operation(DEFAULT, context, kind, attributes)

    def _attributes(self) -> Attributes:
        attributes = Served._attributes(self)
        if isinstance(self.records, list | tuple):
            attributes.setdefault(names.MEMORY_RECORD_COUNT, len(self.records))
        return attributes


retrieval = bare_or_called(Retrieval)
memory = Memory
