"""Makes one call and looks at what was emitted, since a fast contender may only be a broken one."""

from typing import Any

from benchmarks.overhead.contenders import OURS
from benchmarks.overhead.results import Figure
from benchmarks.overhead.scenarios import MODES
from benchmarks.overhead.worker.sink import SINK, WARNINGS, histogram_records
from benchmarks.workloads import PROVIDERS
from benchmarks.workloads.shapes import PIECE, PROMPT, SHAPES, USAGE, Call, Shape

_INPUT_KEYS = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")
_OUTPUT_KEYS = ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion")


def check(call: Call, shape: Shape, contender: str, scenario: str) -> Figure:
    """A figure with no value yet. `broken` disqualifies it, and `notes` qualify it."""
    provider, _, mode_name = scenario.split("/")
    mode, records_before = MODES[mode_name], histogram_records()
    kept: list[Any] = []
    SINK.kept = kept
    try:
        call()
    finally:
        SINK.kept = None
    spans = [item for item in kept if hasattr(item, "events")]
    attributes = {key: value for span in spans for key, value in span.attributes.items()}
    text = repr([_payload(item) for item in kept])
    figure = Figure(contender, scenario, spans=len(spans), logs=len(kept) - len(spans), bytes=len(text))
    figure.records = histogram_records() - records_before

    expected = 0 if not mode.emits or shape.api == "other-service" else 2 if provider == "mcp" else 1
    if expected and not spans:
        figure.broken = "no span"
    elif expected and provider in PROVIDERS and not _has_usage(attributes, shape):
        figure.broken = "wrong or missing token counts"
    elif contender == OURS and not _setting_took_effect(mode_name, figure, attributes, text):
        figure.broken = f"{mode_name} had no effect"

    # Redaction changes the prompt's last word, and the floor's constant output is no longer than a plain stream.
    prompt, output = PROMPT.rpartition(" ")[0], shape.output()[: len(SHAPES["stream"].output())]
    # An agent's arguments and result are not messages, so there is nothing of them to capture.
    has_content = mode.content and expected and shape.api not in ("agent", "workflow")
    notes = {
        f"spans: {len(spans)}, not {expected}": len(spans) > expected,
        "no metrics": expected and not figure.records,
        "content leaked": not mode.content and (prompt in text or PIECE in text),
        "content missing": has_content and not (prompt in text and output in text),
        "attributes dropped": any(span.dropped_attributes for span in spans),
        "events dropped": any(span.dropped_events for span in spans),
    }
    figure.notes = [note for note, applies in notes.items() if applies]
    figure.notes += [f"logged {record.getMessage()[:80]!r}" for record in WARNINGS.buffer[:1]]
    WARNINGS.flush()
    return figure


def _payload(span_or_log: Any) -> object:
    events = [dict(event.attributes) for event in getattr(span_or_log, "events", ())]
    return dict(span_or_log.attributes or {}), getattr(span_or_log, "body", ""), events


def _has_usage(attributes: dict[str, Any], shape: Shape) -> bool:
    has_output = shape.api == "embed" or USAGE.output in map(attributes.get, _OUTPUT_KEYS)
    return has_output and USAGE.input in map(attributes.get, _INPUT_KEYS)


def _setting_took_effect(mode: str, figure: Figure, attributes: dict[str, Any], text: str) -> bool:
    messages = attributes.get("gen_ai.input.messages", "")
    match mode:
        case "chunk-timing":
            return figure.records >= SHAPES["stream"].chunks
        case "event":
            return figure.logs == 1 and not messages
        case "span-and-event":
            return figure.logs == 1 and bool(messages)
        case "redact":
            return PROMPT not in text
        case "truncate":
            return len(messages) <= int(str(MODES[mode].settings["max_content_length"]))
        case "cost":
            return bool(attributes.get("genaitrace.cost.usd"))
        case "in-agent":
            return "gen_ai.conversation.id" in attributes
    return True
