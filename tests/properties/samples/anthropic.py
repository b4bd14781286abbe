from functools import partial

from genaitrace.formats.anthropic_messages import MessagesMapper
from genaitrace.operations import kinds
from genaitrace_anthropic._completions import CompletionsMapper
from tests.properties.samples import WORDS, Sample
from tests.properties.samples.formats import CLAUDE_REPLY, CLAUDE_REQUEST, claude_events

_STEPS = [("message", "first"), ("advisor_message", "wise"), ("message", "second")]
_TRIGGER = {"type": "refusal", "category": "bio"}
_HANDED_OVER = CLAUDE_REPLY | {
    "model": "second",
    "content": [{"type": "fallback", "from": {"model": "first"}, "to": {"model": "second"}, "trigger": _TRIGGER}],
    "stop_reason": "refusal",
    "stop_details": {"category": "bio"},
    "usage": {
        "input_tokens": 12,
        "output_tokens": 9,
        "iterations": [{"type": kind, "model": model, "input_tokens": 5, "output_tokens": 1} for kind, model in _STEPS],
    },
}
_ERROR = {"type": "error", "error": {"type": "overloaded_error", "message": "Busy."}}
_COMPLETED = {"id": "r1", "model": "m-1", "stop_reason": "stop_sequence"}

SAMPLES = {
    "messages": Sample(MessagesMapper, CLAUDE_REQUEST, CLAUDE_REPLY, claude_events),
    "several models": Sample(MessagesMapper, {}, _HANDED_OVER, partial(claude_events, reply=_HANDED_OVER)),
    "error": Sample(MessagesMapper, {}, _ERROR, lambda cut: [_ERROR]),
    "completions": Sample(
        CompletionsMapper,
        {"prompt": "Rain?", "max_tokens_to_sample": 9},
        {"completion": WORDS, **_COMPLETED},
        lambda cut: [*({"completion": piece} for piece in cut(WORDS)), _COMPLETED],
        kinds.TEXT_COMPLETION,
    ),
}
