"""The two formats that more than one package speaks."""

import json
from itertools import chain, zip_longest

from tests.properties.samples import ARGUMENTS, IMAGE, IMAGE_URL, SCHEMA, THOUGHT, WORDS

CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": ARGUMENTS}}
CHAT_REQUEST = {
    "messages": [
        {"role": "system", "content": "Be brief."},
        {
            "role": "user",
            "content": [
                {"type": "text", "text": "Rain?"},
                {"type": "image_url", "image_url": {"url": IMAGE_URL}},
                {"type": "input_audio", "input_audio": {"data": IMAGE, "format": "wav"}},
                {"type": "file", "file": {"file_data": IMAGE, "filename": "a.pdf"}},
            ],
        },
        {"role": "assistant", "tool_calls": [CALL, {"type": "custom", "custom": {"name": "sql", "input": "SELECT"}}]},
        {"role": "tool", "tool_call_id": "c1", "content": [{"type": "text", "text": "Wet."}]},
    ],
    "tools": [{"type": "function", "function": {"name": "weather", "description": "Looks.", "parameters": SCHEMA}}],
    "temperature": 0.5,
    "stop": ["END"],
    "response_format": {"type": "json_object"},
}
CHAT_ENVELOPE = {"id": "r1", "model": "m-1", "service_tier": "flex", "system_fingerprint": "fp_1"}
CHAT_USAGE = {
    "prompt_tokens": 12,
    "completion_tokens": 9,
    "prompt_tokens_details": {"cached_tokens": 4, "audio_tokens": 2},
    "completion_tokens_details": {"reasoning_tokens": 3},
}
_MESSAGES = [
    ({"reasoning_content": THOUGHT, "content": WORDS, "tool_calls": [CALL, CALL | {"id": "c2"}]}, "tool_calls"),
    ({"refusal": "No, never."}, "stop"),
]
CHAT_REPLY = {
    **CHAT_ENVELOPE,
    "choices": [
        {"index": index, "message": {"role": "assistant", **message}, "finish_reason": reason}
        for index, (message, reason) in enumerate(_MESSAGES)
    ],
    "usage": CHAT_USAGE,
}


def interleaved(*sequences):
    return [item for item in chain.from_iterable(zip_longest(*sequences)) if item is not None]


def chat_events(cut):
    def deltas(message):
        yield {"role": "assistant"}
        for field in ("reasoning_content", "content", "refusal"):
            yield from ({field: piece} for piece in (cut(message[field]) if field in message else ()))
        for index, call in enumerate(message.get("tool_calls", ())):
            yield {"tool_calls": [call | {"index": index, "function": {"name": "weather", "arguments": ""}}]}
            yield from ({"tool_calls": [{"index": index, "function": {"arguments": p}}]} for p in cut(ARGUMENTS))

    choices = [
        [*({"index": index, "delta": delta} for delta in deltas(message)), {"index": index, "finish_reason": reason}]
        for index, (message, reason) in enumerate(_MESSAGES)
    ]
    chunks = [{"id": "r1", "model": "m-1", "choices": [choice]} for choice in interleaved(*choices)]
    return [*chunks, {**CHAT_ENVELOPE, "choices": [], "usage": CHAT_USAGE}]


_SOURCE = {"type": "base64", "media_type": "image/png", "data": IMAGE}
_USE = {"type": "tool_use", "id": "c1", "name": "weather", "input": json.loads(ARGUMENTS)}
CLAUDE_REQUEST = {
    "system": [{"type": "text", "text": "Be brief."}],
    "messages": [
        {"role": "user", "content": [{"type": "text", "text": "Rain?"}, {"type": "image", "source": _SOURCE}]},
        {"role": "assistant", "content": [_USE]},
        {
            "role": "user",
            "content": [
                {"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": "Wet."}]},
                {"type": "document", "source": {"type": "url", "url": "https://a.test/a.pdf"}},
                {"type": "document", "source": {"type": "file", "file_id": "file_1"}},
                {"type": "document", "source": {"type": "text", "data": "Notes."}},
            ],
        },
    ],
    "tools": [{"name": "weather", "input_schema": SCHEMA}, {"type": "web_search_20250305", "name": "web_search"}],
    "max_tokens": 64,
    "output_config": {"effort": "low", "format": {"type": "json_schema"}},
}
_FOUND = {"type": "web_search_result", "title": "Tromsø", "url": "https://a.test/t"}
_FETCHED = {"type": "web_fetch_result", "content": {"type": "document", "source": _SOURCE}}
CLAUDE_REPLY = {
    "type": "message",
    "id": "r1",
    "model": "m-1",
    "content": [
        {"type": "compaction", "content": "So far."},
        {"type": "thinking", "thinking": THOUGHT, "signature": "c2ln"},
        {"type": "redacted_thinking", "data": "c2ln"},
        {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "rain"}},
        {"type": "web_search_tool_result", "tool_use_id": "s1", "content": [_FOUND]},
        {"type": "web_fetch_tool_result", "tool_use_id": "s2", "content": _FETCHED},
        {"type": "mcp_tool_use", "id": "s3", "name": "find", "server_name": "atlas", "input": {}},
        {"type": "text", "text": WORDS},
        _USE,
    ],
    "stop_reason": "tool_use",
    "usage": {
        "input_tokens": 12,
        "output_tokens": 9,
        "cache_read_input_tokens": 4,
        "cache_creation_input_tokens": 2,
        "cache_creation": {"ephemeral_1h_input_tokens": 2},
        "server_tool_use": {"web_search_requests": 1},
        "service_tier": "standard",
    },
}
_DELTAS = {"text": "text", "thinking": "thinking", "compaction": "content"}


def claude_events(cut, reply=CLAUDE_REPLY):
    start = reply | {"content": [], "stop_reason": None, "stop_details": None}
    events = [{"type": "message_start", "message": start | {"usage": {"input_tokens": 12, "output_tokens": 1}}}]
    for index, block in enumerate(reply["content"]):
        deltas = []
        if field := _DELTAS.get(block["type"]):
            deltas = [{"type": f"{block['type']}_delta", field: piece} for piece in cut(block[field])]
            block = block | {field: ""}
        elif block.get("input"):
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in cut(json.dumps(block["input"]))]
            block = block | {"input": {}}
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
    ending = {key: reply[key] for key in ("stop_reason", "stop_details") if key in reply}
    return [*events, {"type": "message_delta", "delta": ending, "usage": reply["usage"]}]
