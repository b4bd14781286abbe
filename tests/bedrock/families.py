"""For each model family, a request and its reply, whole and in chunks. All say "Wet." and run out of tokens."""

from typing import NamedTuple


class Family(NamedTuple):
    model: str
    operation: str
    request: dict
    reply: dict
    chunks: list


PIECES = ("We", "t.")
MESSAGES = [{"role": "user", "content": "Weather?"}]
PROMPT = {"prompt": "Weather?", "max_tokens": 9}


def _chunks(make, reason):
    return [make(PIECES[0], None), make(PIECES[1], reason)]


def _alike(model, operation, request, make, reason="length"):
    """A family whose chunks have the shape of its reply."""
    return Family(model, operation, request, make("Wet.", reason), _chunks(make, reason))


FAMILIES = {
    "anthropic": Family(
        "global.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "chat",
        {"anthropic_version": "bedrock-2023-05-31", "messages": MESSAGES, "max_tokens": 9},
        {"type": "message", "content": [{"type": "text", "text": "Wet."}], "stop_reason": "max_tokens"},
        [
            {"type": "message_start", "message": {"type": "message", "content": []}},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": p}} for p in PIECES),
            {"type": "message_delta", "delta": {"stop_reason": "max_tokens"}},
        ],
    ),
    "nova": Family(
        "us.amazon.nova-lite-v1:0",
        "chat",
        {"messages": [{"role": "user", "content": [{"text": "Weather?"}]}], "inferenceConfig": {"max_new_tokens": 9}},
        {"output": {"message": {"role": "assistant", "content": [{"text": "Wet."}]}}, "stopReason": "max_tokens"},
        [
            {"messageStart": {"role": "assistant"}},
            *({"contentBlockDelta": {"contentBlockIndex": i, "delta": {"text": p}}} for i, p in enumerate(PIECES)),
            {"messageStop": {"stopReason": "max_tokens"}},
        ],
    ),
    "openai": Family(
        "openai.gpt-oss-20b-1:0",
        "chat",
        {"messages": MESSAGES, "max_completion_tokens": 9},
        {"choices": [{"message": {"role": "assistant", "content": "Wet."}, "finish_reason": "length"}]},
        _chunks(
            lambda text, end: {"choices": [{"index": 0, "delta": {"content": text}, "finish_reason": end}]}, "length"
        ),
    ),
    "mistral chat": _alike(
        "mistral.mistral-large-2407-v1:0",
        "chat",
        {"messages": MESSAGES, "max_tokens": 9},
        lambda text, end: {"choices": [{"index": 0, "message": {"content": text}, "stop_reason": end}]},
    ),
    "command r": Family(
        "cohere.command-r-v1:0",
        "chat",
        {"message": "Weather?", "max_tokens": 9},
        {"response_id": "r-1", "text": "Wet.", "finish_reason": "MAX_TOKENS"},
        [
            *({"event_type": "text-generation", "is_finished": False, "text": piece} for piece in PIECES),
            {"event_type": "stream-end", "finish_reason": "MAX_TOKENS", "response": {"text": "Wet."}},
        ],
    ),
    "command": Family(
        "cohere.command-text-v14",
        "text_completion",
        PROMPT,
        {"generations": [{"text": "Wet.", "finish_reason": "MAX_TOKENS"}]},
        [*({"text": p, "is_finished": False} for p in PIECES), {"is_finished": True, "finish_reason": "MAX_TOKENS"}],
    ),
    "titan": Family(
        "amazon.titan-text-lite-v1",
        "text_completion",
        {"inputText": "Weather?", "textGenerationConfig": {"maxTokenCount": 9}},
        {"results": [{"outputText": "Wet.", "completionReason": "LENGTH"}]},
        _chunks(lambda text, end: {"outputText": text, "index": 0, "completionReason": end}, "LENGTH"),
    ),
    "claude 2": _alike(
        "anthropic.claude-v2:1",
        "text_completion",
        {"prompt": "Weather?", "max_tokens_to_sample": 9},
        lambda text, end: {"completion": text, "stop_reason": end},
        "max_tokens",
    ),
    "llama": _alike(
        "us.meta.llama3-3-70b-instruct-v1:0",
        "text_completion",
        {"prompt": "Weather?", "max_gen_len": 9},
        lambda text, end: {"generation": text, "stop_reason": end},
    ),
    "mistral": _alike(
        "mistral.mistral-7b-instruct-v0:2",
        "text_completion",
        PROMPT,
        lambda text, end: {"outputs": [{"text": text, "stop_reason": end}]},
    ),
    "deepseek": _alike(
        "us.deepseek.r1-v1:0",
        "text_completion",
        PROMPT,
        lambda text, end: {"choices": [{"text": text, "stop_reason": end}]},
    ),
    "jurassic": _alike(
        "ai21.j2-mid-v1",
        "text_completion",
        {"prompt": "Weather?", "maxTokens": 9},
        lambda text, end: {"completions": [{"data": {"text": text}, "finishReason": {"reason": end}}]},
    ),
}
