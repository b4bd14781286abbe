"""A stand-in model for the scripted server, in each provider's wire format.

It calls the `weather` tool if that is offered and has not answered yet, and otherwise says `ANSWER`.
"""

import json
from dataclasses import dataclass
from urllib.parse import urlsplit

from tests.kit.replies import aws_reply, sse_reply

ANSWER = "It is raining."
FORECAST = "drizzle"
ARGUMENTS = {"city": "Oslo"}


def weather(city: str) -> str:
    """The weather in a city."""
    return f"{FORECAST} in {city}"


@dataclass
class Turn:
    number: int
    calls_tool: bool
    streamed: bool
    input: int
    output: int


class Model:
    def __init__(self):
        self.turns = []

    def __call__(self, request):
        path = urlsplit(request.path).path
        calls_tool = b'"weather"' in request.body and FORECAST.encode() not in request.body
        streamed = request.json.get("stream", "stream" in path)
        turn = Turn(len(self.turns), calls_tool, streamed, *((31, 7) if calls_tool else (52, 11)))
        self.turns.append(turn)
        [write] = [write for ending, write in _FORMATS.items() if path.endswith(ending)]
        return write(turn)


def _chat(turn):
    call = {"id": "call_1", "type": "function", "function": {"name": "weather", "arguments": json.dumps(ARGUMENTS)}}
    said = {"content": None, "tool_calls": [{"index": 0, **call}]} if turn.calls_tool else {"content": ANSWER}
    message = {"role": "assistant", **said}
    finish = {"index": 0, "finish_reason": "tool_calls" if turn.calls_tool else "stop"}
    usage = {"prompt_tokens": turn.input, "completion_tokens": turn.output, "total_tokens": turn.input + turn.output}
    head = {"id": f"chatcmpl-{turn.number}", "object": "chat.completion", "created": 1, "model": "gpt-4o-mini"}
    if not turn.streamed:
        return head | {"choices": [finish | {"message": message}], "usage": usage}
    head["object"] += ".chunk"
    return sse_reply(
        head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        head | {"choices": [finish | {"delta": {}}]},
        head | {"choices": [], "usage": usage},
        "[DONE]",
    )


def _responses(turn):
    place = {"item_id": f"item_{turn.number}", "output_index": 0}
    if turn.calls_tool:
        item = {"type": "function_call", "call_id": "call_1", "name": "weather", "arguments": json.dumps(ARGUMENTS)}
        empty = {"arguments": ""}
        deltas = [{"type": "response.function_call_arguments.delta", **place, "delta": item["arguments"]}]
    else:
        part = {"type": "output_text", "text": ANSWER, "annotations": []}
        item, empty = {"type": "message", "role": "assistant", "content": [part]}, {"content": []}
        deltas = [
            {"type": "response.content_part.added", **place, "content_index": 0, "part": part | {"text": ""}},
            {"type": "response.output_text.delta", **place, "content_index": 0, "delta": ANSWER, "logprobs": []},
        ]
    item |= {"id": f"item_{turn.number}", "status": "completed"}
    head = {"id": f"resp_{turn.number}", "object": "response", "created_at": 1, "model": "gpt-4o-mini", "output": []}
    head |= {"status": "in_progress", "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    usage = {"input_tokens": turn.input, "output_tokens": turn.output, "total_tokens": turn.input + turn.output}
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    whole = head | {"status": "completed", "output": [item], "usage": usage}
    if not turn.streamed:
        return whole
    events = [
        {"type": "response.created", "response": head},
        {"type": "response.output_item.added", "output_index": 0, "item": item | empty},
        *deltas,
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]
    return sse_reply(*(event | {"sequence_number": number} for number, event in enumerate(events)), named=True)


def _messages(turn):
    if turn.calls_tool:
        block = {"type": "tool_use", "id": "toolu_1", "name": "weather", "input": ARGUMENTS}
        empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(ARGUMENTS)}
    else:
        block = {"type": "text", "text": ANSWER}
        empty, delta = {"text": ""}, {"type": "text_delta", "text": ANSWER}
    head = {
        "id": f"msg_{turn.number}",
        "type": "message",
        "role": "assistant",
        "model": "claude-haiku-4-5",
        "content": [],
    }
    stop = {"stop_reason": "tool_use" if turn.calls_tool else "end_turn", "stop_sequence": None}
    usage = {"input_tokens": turn.input, "output_tokens": turn.output}
    if not turn.streamed:
        return head | stop | {"content": [block], "usage": usage}
    return sse_reply(
        {"type": "message_start", "message": head | {"usage": usage | {"output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": block | empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
        named=True,
    )


def _converse(turn):
    use, first = {"toolUseId": "tooluse_1", "name": "weather"}, {"contentBlockIndex": 0}
    if turn.calls_tool:
        block, delta = {"toolUse": use | {"input": ARGUMENTS}}, {"toolUse": {"input": json.dumps(ARGUMENTS)}}
        opening = [{"contentBlockStart": first | {"start": {"toolUse": use}}}]
    else:
        block, delta, opening = {"text": ANSWER}, {"text": ANSWER}, []
    stop = {"stopReason": "tool_use" if turn.calls_tool else "end_turn"}
    usage = {"inputTokens": turn.input, "outputTokens": turn.output, "totalTokens": turn.input + turn.output}
    metadata = {"usage": usage, "metrics": {"latencyMs": 1}}
    if not turn.streamed:
        return {"output": {"message": {"role": "assistant", "content": [block]}}, **stop, **metadata}
    return aws_reply(
        {"messageStart": {"role": "assistant"}},
        *opening,
        {"contentBlockDelta": first | {"delta": delta}},
        {"contentBlockStop": first},
        {"messageStop": stop},
        {"metadata": metadata},
    )


def _gemini(turn):
    part = {"functionCall": {"id": "call_1", "name": "weather", "args": ARGUMENTS}}
    content = {"role": "model", "parts": [part if turn.calls_tool else {"text": ANSWER}]}
    usage = {"promptTokenCount": turn.input, "candidatesTokenCount": turn.output}
    whole = {
        "responseId": f"gemini-{turn.number}",
        "modelVersion": "gemini-2.5-flash",
        "candidates": [{"index": 0, "content": content, "finishReason": "STOP"}],
        "usageMetadata": usage | {"totalTokenCount": turn.input + turn.output},
    }
    return sse_reply(whole) if turn.streamed else whole


_FORMATS = {
    "/chat/completions": _chat,
    "/responses": _responses,
    "/messages": _messages,
    ("/converse", "/converse-stream"): _converse,
    (":generateContent", ":streamGenerateContent"): _gemini,
}
