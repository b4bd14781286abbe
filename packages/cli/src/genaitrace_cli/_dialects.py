"""Read a step's facts from its attributes: current and older conventions, OpenLLMetry and OpenInference."""

import math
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
    "cost": (names.COST, "llm.cost.total", "gen_ai.usage.cost"),
    "finish": (
        names.RESPONSE_FINISH_REASONS,
        "gen_ai.completion.0.finish_reason",
        "llm.finish_reason",
        "llm.response.finish_reason",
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
_LARGEST_NUMBER = 2**63


def interpret(step: Step) -> None:
    attributes = step.attributes
    facts = {}
    for fact, keys in _SPELLINGS.items():
        for key in keys:
            if (value := attributes.get(key)) is not None:
                facts[fact] = value
                break

    operation = str(facts.get("operation", "")).lower()
    step.operation = _OPERATIONS.get(operation, operation)
    step.model = str(facts.get("model", ""))
    step.input_tokens = _count(facts.get("input"))
    step.output_tokens = _count(facts.get("output"))
    step.cost = _amount(facts.get("cost"))
    finish = facts.get("finish", "")
    step.finish = ", ".join(dict.fromkeys(map(str, finish))) if isinstance(finish, list | tuple) else str(finish)
    step.usage_incomplete = attributes.get(names.USAGE_INCOMPLETE) is True
    step.cost_incomplete = attributes.get(names.COST_INCOMPLETE) is True
    if step.failed or names.ERROR_TYPE in attributes:
        step.failed = True
        step.error = _error(step)


def _amount(value: Any) -> float | None:
    if value is None:
        return None
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return amount if 0 <= amount < _LARGEST_NUMBER else None


def _count(value: Any) -> int | None:
    amount = _amount(value)
    return None if amount is None else math.floor(amount)


def _error(step: Step) -> str:
    exception = next((event.attributes for event in step.events if names.EXCEPTION_TYPE in event.attributes), {})
    kind = str(step.attributes.get(names.ERROR_TYPE) or exception.get(names.EXCEPTION_TYPE) or "")
    message = step.status_message or str(exception.get(names.EXCEPTION_MESSAGE, ""))
    return message if message.startswith(kind) else ": ".join(filter(None, (kind, message)))
