"""Chat Completions, Responses and embeddings."""

import base64
import json
import struct
from typing import Any

from openai import AsyncOpenAI, OpenAI

from benchmarks.workloads.shapes import MAX_TOKENS, PROMPT, PROSE, REPLY, SCHEMA, Call, Json, Shape, Usage, encode
from benchmarks.workloads.transports import Body, Server, http_client, sse

_MODEL, _ANSWERING_MODEL, _EMBEDDING_MODEL = "gpt-4o", "gpt-4o-2024-08-06", "text-embedding-3-small"
_TEXTS, _DIMENSIONS = 100, 1536


def caller(shape: Shape, server: Server) -> Call:
    client: Any = (AsyncOpenAI if shape.is_async else OpenAI)(
        api_key="dummy", http_client=http_client(server, shape.is_async)
    )
    if shape.api == "embed":
        return lambda: client.embeddings.create(model=_EMBEDDING_MODEL, input=[PROMPT] * _TEXTS)
    request = _responses_request(shape) if shape.api == "responses" else _chat_request(shape)
    if shape.api == "responses":
        return lambda: client.responses.create(**request)
    if shape.api == "raw":
        return lambda: client.chat.completions.with_raw_response.create(**request).parse()
    return lambda: client.chat.completions.create(**request)


def reply(shape: Shape, usage: Usage) -> Body:
    if shape.api == "embed":
        return _embeddings_reply(usage)
    return _responses_reply(shape, usage) if shape.api == "responses" else _chat_reply(shape, usage)


def _user(text: str) -> Json:
    return {"role": "user", "content": text}


def _chat_request(shape: Shape) -> Json:
    def exchange(call_id: str, arguments: Json) -> list[Json]:
        function = {"name": "tool_0", "arguments": json.dumps(arguments)}
        return [
            {"role": "assistant", "content": PROSE},
            {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]},
            {"role": "tool", "tool_call_id": call_id, "content": PROSE},
        ]

    request: Json = {"model": _MODEL, "max_tokens": MAX_TOKENS, "messages": shape.messages(exchange, _user)}
    if tools := shape.tool_headings():
        request["tools"] = [{"type": "function", "function": {**tool, "parameters": SCHEMA}} for tool in tools]
    if shape.chunks:
        request |= {"stream": True, "stream_options": {"include_usage": True}}
    return request


def _chat_reply(shape: Shape, usage: Usage) -> Body:
    heading = {"id": "chatcmpl-1", "created": 1, "model": _ANSWERING_MODEL}
    counts = {"prompt_tokens": usage.input, "completion_tokens": usage.output, "total_tokens": sum(usage)}
    if not shape.chunks:
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": REPLY}}
        return encode({**heading, "object": "chat.completion", "usage": counts, "choices": [choice]})

    def chunk(delta: Json, finish_reason: str | None = None) -> Json:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return {**heading, "object": "chat.completion.chunk", "choices": [choice]}

    if shape.calls_tool:
        call = {"index": 0, "id": "call_0", "type": "function", "function": {"name": "tool_0", "arguments": ""}}
        events = [
            chunk({"role": "assistant", "tool_calls": [call]}),
            *(chunk({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}) for piece in shape.pieces()),
            chunk({}, "tool_calls"),
        ]
    else:
        events = [chunk({"role": "assistant"}), *(chunk({"content": p}) for p in shape.pieces()), chunk({}, "stop")]
    return [*map(sse, events), sse(chunk({}) | {"choices": [], "usage": counts}), b"data: [DONE]\n\n"]


def _responses_request(shape: Shape) -> Json:
    def exchange(call_id: str, arguments: Json) -> list[Json]:
        return [
            {"role": "assistant", "content": PROSE},
            {"type": "function_call", "call_id": call_id, "name": "tool_0", "arguments": json.dumps(arguments)},
            {"type": "function_call_output", "call_id": call_id, "output": PROSE},
        ]

    request: Json = {"model": _MODEL, "max_output_tokens": MAX_TOKENS, "input": shape.messages(exchange, _user)}
    if tools := shape.tool_headings():
        request["tools"] = [{"type": "function", **tool, "parameters": SCHEMA} for tool in tools]
    if shape.chunks:
        request["stream"] = True
    return request


def _responses_reply(shape: Shape, usage: Usage) -> Body:
    part = {"type": "output_text", "text": shape.output(), "annotations": []}
    item = {"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": [part]}
    response = {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": _ANSWERING_MODEL,
        "status": "completed",
        "output": [item],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": _responses_request(shape).get("tools", []),
        "usage": {
            "input_tokens": usage.input,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": usage.output,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": sum(usage),
        },
    }
    if not shape.chunks:
        return encode(response)
    place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    events: list[tuple[str, Json]] = [
        ("created", {"response": response | {"status": "in_progress", "output": [], "usage": None}}),
        ("output_item.added", {"output_index": 0, "item": item | {"status": "in_progress", "content": []}}),
        ("content_part.added", {**place, "part": part | {"text": ""}}),
        *(("output_text.delta", {**place, "delta": piece, "logprobs": []}) for piece in shape.pieces()),
        ("output_text.done", {**place, "text": shape.output(), "logprobs": []}),
        ("content_part.done", {**place, "part": part}),
        ("output_item.done", {"output_index": 0, "item": item}),
        ("completed", {"response": response}),
    ]
    return [sse({"type": f"response.{kind}", "sequence_number": n, **rest}) for n, (kind, rest) in enumerate(events)]


def _embeddings_reply(usage: Usage) -> bytes:
    vector = struct.pack(f"<{_DIMENSIONS}f", *(n / (_DIMENSIONS + 1) for n in range(_DIMENSIONS)))
    data = [{"object": "embedding", "index": n, "embedding": base64.b64encode(vector).decode()} for n in range(_TEXTS)]
    counts = {"prompt_tokens": usage.input, "total_tokens": usage.input}
    return encode({"object": "list", "model": _EMBEDDING_MODEL, "data": data, "usage": counts})
