"""The kinds of operation, and how the conventions treat each one."""

from dataclasses import dataclass, replace
from functools import lru_cache

from opentelemetry.trace import SpanKind

from genaitrace import names
from genaitrace.operations import metrics


@dataclass(slots=True, frozen=True, eq=False, repr=False)
class Kind:
    """A row of the conventions: what one kind of span is called, carries and measures."""

    operation: str | None
    span_kind: SpanKind
    subject: str | None = None
    """The attribute whose value follows the operation in the span's name."""
    measure: metrics.Measure | None = None
    exception_event: str | None = None
    content: frozenset[str] = frozenset()
    """The content attributes that it may carry."""
    in_conversation: bool = False
    in_agent: bool = False
    """Whether it takes the enclosing agent's name."""
    inference: bool = False
    """Whether it is one request for a model's output, which has a finish reason and a details event."""
    uses_tokens: bool = False


@lru_cache(64)
def variant(kind: Kind, operation: str, span_kind: SpanKind) -> Kind:
    return replace(kind, operation=operation, span_kind=span_kind)


_STORED = frozenset({names.SYSTEM_INSTRUCTIONS, names.OUTPUT_MESSAGES, names.TOOL_DEFINITIONS})
_MESSAGES = _STORED | {names.INPUT_MESSAGES}

CHAT = Kind(
    names.CHAT,
    SpanKind.CLIENT,
    names.REQUEST_MODEL,
    metrics.inference,
    names.EVENT_INFERENCE_EXCEPTION,
    _MESSAGES | {names.PROMPT_VARIABLES},
    in_conversation=True,
    inference=True,
    uses_tokens=True,
)
GENERATE_CONTENT = replace(CHAT, operation=names.GENERATE_CONTENT)
TEXT_COMPLETION = replace(CHAT, operation=names.TEXT_COMPLETION)
EMBEDDINGS = Kind(
    names.EMBEDDINGS,
    SpanKind.CLIENT,
    names.REQUEST_MODEL,
    metrics.embeddings,
    names.EVENT_EMBEDDINGS_EXCEPTION,
    uses_tokens=True,
)
FETCH_RESPONSE = Kind(names.FETCH_RESPONSE, SpanKind.CLIENT, None, metrics.client, names.EVENT_FETCH_EXCEPTION, _STORED)

RETRIEVAL = Kind(
    names.RETRIEVAL,
    SpanKind.INTERNAL,
    measure=metrics.retrieval,
    content=frozenset({names.RETRIEVAL_QUERY_TEXT, names.RETRIEVAL_DOCUMENTS}),
)
HOSTED_RETRIEVAL = replace(
    RETRIEVAL, span_kind=SpanKind.CLIENT, subject=names.DATA_SOURCE_ID, exception_event=names.EVENT_OPERATION_EXCEPTION
)
MEMORY = {
    operation: Kind(
        operation,
        SpanKind.CLIENT,
        None,
        metrics.client,
        names.EVENT_OPERATION_EXCEPTION,
        frozenset({names.MEMORY_QUERY_TEXT, names.MEMORY_RECORDS}),
    )
    for operation in names.MEMORY_OPERATIONS
}

AGENT = Kind(
    names.INVOKE_AGENT,
    SpanKind.INTERNAL,
    names.AGENT_NAME,
    metrics.agent,
    names.EVENT_AGENT_EXCEPTION,
    _MESSAGES,
    in_conversation=True,
)
WORKFLOW = replace(AGENT, operation=names.INVOKE_WORKFLOW)
HOSTED_AGENT = replace(
    AGENT,
    span_kind=SpanKind.CLIENT,
    measure=metrics.hosted_agent,
    exception_event=names.EVENT_REMOTE_AGENT_EXCEPTION,
    uses_tokens=True,
)
CREATE_AGENT = Kind(
    names.CREATE_AGENT,
    SpanKind.CLIENT,
    names.AGENT_NAME,
    metrics.client,
    names.EVENT_OPERATION_EXCEPTION,
    frozenset({names.SYSTEM_INSTRUCTIONS}),
)
PLAN = Kind(names.PLAN, SpanKind.INTERNAL, names.AGENT_NAME, in_agent=True)
TOOL = Kind(
    names.EXECUTE_TOOL,
    SpanKind.INTERNAL,
    names.TOOL_NAME,
    metrics.tool,
    names.EVENT_TOOL_EXCEPTION,
    frozenset({names.TOOL_DESCRIPTION, names.TOOL_CALL_ARGUMENTS, names.TOOL_CALL_RESULT}),
    in_conversation=True,
    in_agent=True,
)
