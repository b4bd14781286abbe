"""Read a step's facts from its attributes: current and older conventions, OpenLLMetry and OpenInference."""

from functools import lru_cache
from typing import Any

from genaitrace import names

from ._steps import Step

# Each fact's attribute names, best first.
_SPELLINGS = {
    "operation": (names.OPERATION_NAME, "llm.request.type", "openinference.span.kind", "traceloop.span.kind"),
    "model": (names.RESPONSE_MODEL, names.REQUEST_MODEL, "llm.model_name", "embedding.model_name"),
    "input": (names.INPUT_TOKENS, "gen_ai.usage.prompt_tokens", "llm.token_count.prompt", "llm.usage.prompt_tokens"),
    "output": (
        names.OUTPUT_TOKENS,
        "gen_ai.usage.completion_tokens",
        "llm.token_count.completion",
        "llm.usage.completion_tokens",
    ),
    "total": ("gen_ai.usage.total_tokens", "llm.usage.total_tokens"),
    "cost": (names.COST, "llm.cost.total", "gen_ai.usage.cost"),
    "finish": (
        names.RESPONSE_FINISH_REASONS,
        "gen_ai.completion.0.finish_reason",
        "llm.finish_reason",
        "llm.response.finish_reason",
        "anthropic.message.stop_reason",
    ),
}
_OPERATIONS = {
    "llm": names.CHAT,
    "completion": names.TEXT_COMPLETION,
    "embedding": names.EMBEDDINGS,
    "retriever": names.RETRIEVAL,
    "tool": names.EXECUTE_TOOL,
    "agent": names.INVOKE_AGENT,
    "chain": names.INVOKE_WORKFLOW,
    "task": names.INVOKE_WORKFLOW,
    "workflow": names.INVOKE_WORKFLOW,
}
_MODEL_OPERATIONS = frozenset({*names.INFERENCE_OPERATIONS, names.EMBEDDINGS})
_LARGEST_NUMBER = 2**63
_LONGEST_ID = 14


def interpret(step: Step) -> None:
    attributes = step.attributes
    operation, model, tokens_in, tokens_out, total, cost, finish = map(attributes.get, _spelled(tuple(attributes)))
    step.operation = _operation(str(operation or ""))
    step.name = step.name or "(unnamed)"
    step.model = str(model or "")
    step.is_model_call = step.operation in _MODEL_OPERATIONS if step.operation else bool(model)
    if tokens_in is not None or tokens_out is not None or cost is not None:
        step.input_tokens, step.output_tokens, step.cost = _count(tokens_in), _count(tokens_out), _amount(cost)
        if total and step.operation == names.GENERATE_CONTENT and step.input_tokens is not None:
            # OpenLLMetry has Gemini's thinking in the total alone, though it is billed as output.
            step.output_tokens = max(step.output_tokens or 0, (_count(total) or 0) - step.input_tokens)
    if finish:
        step.note = ", ".join(dict.fromkeys(map(str, finish))) if isinstance(finish, list | tuple) else str(finish)
    elif call_id := str(attributes.get(names.TOOL_CALL_ID) or ""):
        step.note = call_id if len(call_id) <= _LONGEST_ID else call_id[: _LONGEST_ID - 1] + "…"
    step.usage_incomplete = attributes.get(names.USAGE_INCOMPLETE) is True
    step.cost_incomplete = attributes.get(names.COST_INCOMPLETE) is True
    if step.failed or names.ERROR_TYPE in attributes:
        step.failed = True
        step.error = _error(step)


@lru_cache(maxsize=1024)
def _spelled(present: tuple[str, ...]) -> list[str]:
    """The name to look up for each fact. Most spans of a file share their attribute names."""
    return [next((key for key in keys if key in present), keys[0]) for keys in _SPELLINGS.values()]


@lru_cache(maxsize=1024)
def _operation(spelling: str) -> str:
    return _OPERATIONS.get(spelling.lower(), spelling.lower())


def _amount(value: Any) -> float | None:
    if value is None:
        return None
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return amount if 0 <= amount < _LARGEST_NUMBER else None


def _count(value: Any) -> int | None:
    if type(value) is int and 0 <= value < _LARGEST_NUMBER:
        return value
    amount = _amount(value)
    return None if amount is None else int(amount)


def _error(step: Step) -> str:
    exception = next((event.attributes for event in step.events if names.EXCEPTION_TYPE in event.attributes), {})
    kind = str(step.attributes.get(names.ERROR_TYPE) or exception.get(names.EXCEPTION_TYPE) or "")
    message = step.status_message or str(exception.get(names.EXCEPTION_MESSAGE, ""))
    is_named = message.startswith((kind, f"{kind.rpartition('.')[2]}:"))
    return message if is_named else ": ".join(filter(None, (kind, message)))
