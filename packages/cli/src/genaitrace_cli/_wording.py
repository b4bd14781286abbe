"""How numbers and notes are written, the same in the terminal and on the page."""

import re
from functools import lru_cache

from genaitrace import names

from ._steps import UNFINISHED, Step
from ._usage import Totals

INCOMPLETE = "+ incomplete: the total misses at least one call"
# Control characters drive the terminal, direction overrides reorder the line, and surrogates cannot be encoded.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return text if text.isprintable() else _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(nanoseconds: int) -> str:
    if nanoseconds < 9_950_000:
        return f"{nanoseconds / 1e6:.1f} ms"
    if nanoseconds < 999_500_000:
        return f"{nanoseconds / 1e6:.0f} ms"
    if nanoseconds < 99_995_000_000:
        return f"{nanoseconds / 1e9:.2f} s"
    return f"{nanoseconds / 60e9:,.1f} min"


def usage(of: Step | Totals) -> tuple[str, str, str]:
    """Input tokens, output tokens and cost. `+` follows a lower bound, and `?` is a number that was not reported."""
    if isinstance(of, Step) and of.duplicate:
        return "", "", ""
    cost = "" if of.cost is None else _dollars(of.cost) + ("+" if of.cost_incomplete else "")
    return _tokens(of.input_tokens, of.usage_incomplete), _tokens(of.output_tokens, of.usage_incomplete), cost


def _dollars(amount: float) -> str:
    return f"${amount:.6f}" if amount < 1 else f"${amount:,.2f}"


@lru_cache(maxsize=4096)
def _tokens(count: int | None, incomplete: bool) -> str:
    if count is None:
        return "?" if incomplete else ""
    return f"{count:,}+" if incomplete else f"{count:,}"


def is_incomplete(totals: Totals) -> bool:
    return totals.usage_incomplete or (totals.cost_incomplete and totals.cost is not None)


def remarks(step: Step) -> list[tuple[str, str]]:
    """What is said under a step, each with its tone."""
    said = []
    if step.failed:
        said.append((f"✗ {step.error or 'error'}", "error"))
    if UNFINISHED in step.attributes:
        said.append(("! still running when the program ended", "warning"))
    if step.detached:
        said.append((f"! {step.detached} ({step.parent_id})", "warning"))
    if step.duplicate:
        said.append(("= another span records this call; counted once", "quiet"))
    for event in step.events:
        if name := event.attributes.get(names.EVALUATION_NAME):
            results = (names.EVALUATION_SCORE_VALUE, names.EVALUATION_SCORE_LABEL, names.ERROR_TYPE)
            score = " ".join(str(event.attributes[key]) for key in results if event.attributes.get(key) is not None)
            said.append((f"★ {name}: {score}", "score"))
    return said


def tone(step: Step) -> str:
    if step.failed:
        return "error"
    return _TONES.get(step.operation, "model" if step.model else "other")


_TONES = {
    **dict.fromkeys((names.INVOKE_AGENT, names.INVOKE_WORKFLOW, names.CREATE_AGENT, names.PLAN), "agent"),
    **dict.fromkeys((*names.INFERENCE_OPERATIONS, names.EMBEDDINGS, names.FETCH_RESPONSE), "model"),
    **dict.fromkeys((names.RETRIEVAL, *names.MEMORY_OPERATIONS), "data"),
    names.EXECUTE_TOOL: "tool",
}


def service(step: Step) -> str:
    return "" if step.service.startswith("unknown_service") else step.service
