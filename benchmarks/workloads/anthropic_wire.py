"""Anthropic's Messages format, which Bedrock's InvokeModel carries too."""

from benchmarks.workloads.shapes import MAX_TOKENS, PROSE, REPLY, SCHEMA, Json, Shape, Usage

MODEL = "claude-bench"


def request(shape: Shape) -> Json:
    def exchange(call_id: str, arguments: Json) -> list[Json]:
        call = {"type": "tool_use", "id": call_id, "name": "tool_0", "input": arguments}
        return [
            {"role": "assistant", "content": [{"type": "text", "text": PROSE}]},
            {"role": "assistant", "content": [call]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": PROSE}]},
        ]

    messages = shape.messages(exchange, lambda text: {"role": "user", "content": text})
    body: Json = {"max_tokens": MAX_TOKENS, "messages": messages}
    if tools := shape.tool_headings():
        body["tools"] = [{**tool, "input_schema": SCHEMA} for tool in tools]
    return body


def message(usage: Usage) -> Json:
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": MODEL,
        "stop_reason": "end_turn",
        "content": [{"type": "text", "text": REPLY}],
        "usage": {"input_tokens": usage.input, "output_tokens": usage.output},
    }


def events(shape: Shape, usage: Usage) -> list[Json]:
    block: Json
    if shape.calls_tool:
        block, stop_reason = {"type": "tool_use", "id": "call_0", "name": "tool_0", "input": {}}, "tool_use"
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in shape.pieces()]
    else:
        block, stop_reason = {"type": "text", "text": ""}, "end_turn"
        deltas = [{"type": "text_delta", "text": piece} for piece in shape.pieces()]
    return [
        {"type": "message_start", "message": message(Usage(usage.input, 1)) | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": usage.output}},
        {"type": "message_stop"},
    ]
