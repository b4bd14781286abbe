"""Token counts as OpenAI's APIs, and the vendors that imitate them, report them."""

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.wire import Json
from genaitrace.records import Reply

_READ, _WRITE, _REASONING = names.CACHE_READ_TOKENS, names.CACHE_WRITE_TOKENS, names.REASONING_TOKENS
_INPUT, _OUTPUT, _TOTAL, _SEARCHES, _LONG_WRITE = "input", "output", "total", "web_searches", "long_write"

_Counts = dict[str, "str | _Counts"]


def _by_modality(attributes: dict[str, str]) -> _Counts:
    return {f"{modality}_tokens": attribute for modality, attribute in attributes.items()}


_INPUT_DETAILS: _Counts = {
    "cached_tokens": _READ,
    "cache_write_tokens": _WRITE,
    "cache_write_tokens_details": {"ttl_12h_tokens": _LONG_WRITE},
    "cache_creation_tokens": _WRITE,  # LiteLLM
    "cache_creation_input_tokens": _WRITE,  # Alibaba
    "cached_tokens_details": _by_modality(names.MODAL_CACHE_READ_TOKENS),
    **_by_modality(names.MODAL_INPUT_TOKENS),
}
_OUTPUT_DETAILS: _Counts = {"reasoning_tokens": _REASONING, **_by_modality(names.MODAL_OUTPUT_TOKENS)}
_USAGE: _Counts = {
    "prompt_tokens": _INPUT,
    "completion_tokens": _OUTPUT,
    "total_tokens": _TOTAL,
    "prompt_tokens_details": _INPUT_DETAILS,
    "completion_tokens_details": _OUTPUT_DETAILS,
    # Responses, images and audio
    "input_tokens": _INPUT,
    "output_tokens": _OUTPUT,
    "input_tokens_details": _INPUT_DETAILS,
    "input_token_details": _INPUT_DETAILS,
    "output_tokens_details": _OUTPUT_DETAILS,
    # Other vendors
    "prompt_cache_hit_tokens": _READ,  # DeepSeek
    "num_cached_tokens": _READ,  # Mistral
    "cached_tokens": _READ,  # Moonshot, Together
    "cache_read_input_tokens": _READ,  # Gateways to Claude
    "cache_creation_input_tokens": _WRITE,
    "reasoning_tokens": _REASONING,  # SGLang, Together
    "server_tool_use": {"web_search_requests": _SEARCHES},  # OpenRouter
    "server_tool_use_details": {"web_search_requests": _SEARCHES},
}


def _collect(source: Json, table: _Counts, counts: dict[str, int]) -> None:
    for key, value in source.items():
        # A zero says nothing about a part, and must not hide the same count under another spelling.
        if value and (target := table.get(key)):
            if isinstance(target, str):
                if count := wire.count(value):
                    counts.setdefault(target, count)
            elif isinstance(value, dict) and any(value.values()):
                _collect(value, target, counts)


def _zero(usage: Json, key: str, other_key: str) -> int | None:
    return 0 if 0 in (wire.count(usage.get(key)), wire.count(usage.get(other_key))) else None


def read_usage(usage: object, reply: Reply) -> None:
    """Note the counts in `usage`. They are running totals, so one that is missing keeps its earlier value."""
    if not isinstance(usage, dict):
        return
    counts: dict[str, int] = {}
    _collect(usage, _USAGE, counts)
    sent = counts.pop(_INPUT, None) or _zero(usage, "prompt_tokens", "input_tokens")
    made = counts.pop(_OUTPUT, None) or _zero(usage, "completion_tokens", "output_tokens")
    total, reasoning = counts.pop(_TOTAL, None), counts.pop(_REASONING, 0)
    read, written = counts.pop(_READ, 0), counts.pop(_WRITE, 0)

    if sent is not None and made is not None:
        # Some vendors bill for tokens that they leave out of both counts, which shows in their total.
        uncounted = total - sent - made if total else reasoning if reasoning > made else 0
        if uncounted > 0:
            if uncounted != reasoning and uncounted in (read + written, written):
                sent += uncounted
            elif reasoning in (0, uncounted):  # xAI names its reasoning; Gemini does not.
                made, reasoning = made + uncounted, uncounted
    # Some gateways fill the usage of every other chunk with zeros.
    if sent or (sent == 0 and not reply.input_tokens):
        # A count that is smaller than its cached part cannot include it.
        reply.input_tokens = sent + read + written if read > sent or written > sent else sent
    if made or (made == 0 and not reply.output_tokens):
        reply.output_tokens = made
    if read:
        reply.cache_read_tokens = read
    if written:
        reply.cache_write_tokens = written
    if reasoning:
        reply.reasoning_tokens = reasoning
    if counts:
        if searches := counts.pop(_SEARCHES, 0):
            reply.billed_units = {_SEARCHES: searches}
        if counts.pop(_LONG_WRITE, 0):
            reply.surcharged = True  # The price list knows only the cheaper 30-minute writes.
        reply.attributes.update(counts)
