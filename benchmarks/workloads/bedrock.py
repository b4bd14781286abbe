"""Converse and InvokeModel, and DynamoDB as an AWS service that is none of our business."""

import base64
import json
from typing import Any

from benchmarks.workloads import anthropic_wire, aws_clients
from benchmarks.workloads.shapes import MAX_TOKENS, PROSE, REPLY, SCHEMA, Call, Json, Shape, Usage, encode
from benchmarks.workloads.transports import Body, Server, aws_frame

_MODEL = "anthropic.claude-bench-v1:0"
_ITEM = {"place": {"S": "quay"}}


def caller(shape: Shape, server: Server) -> Call:
    connect = aws_clients.async_client if shape.is_async else aws_clients.client
    if shape.api == "other-service":
        database = connect("dynamodb", server)
        return lambda: database.get_item(TableName="tides", Key=_ITEM)
    client = connect("bedrock-runtime", server)
    if shape.api == "invoke":
        body = json.dumps({"anthropic_version": "bedrock-2023-05-31", **anthropic_wire.request(shape)})
        if shape.chunks:
            return lambda: client.invoke_model_with_response_stream(modelId=_MODEL, body=body)["body"]
        return lambda: client.invoke_model(modelId=_MODEL, body=body)["body"].read()
    request = _converse_request(shape)
    if not shape.chunks:
        return lambda: client.converse(**request)

    async def async_stream() -> Any:
        return (await client.converse_stream(**request))["stream"]

    return async_stream if shape.is_async else lambda: client.converse_stream(**request)["stream"]


def reply(shape: Shape, usage: Usage) -> Body:
    if shape.api == "other-service":
        return encode({"Item": _ITEM})
    return _invoke_reply(shape, usage) if shape.api == "invoke" else _converse_reply(shape, usage)


def _converse_request(shape: Shape) -> Json:
    def exchange(call_id: str, arguments: Json) -> list[Json]:
        call = {"toolUseId": call_id, "name": "tool_0", "input": arguments}
        return [
            {"role": "assistant", "content": [{"text": PROSE}]},
            {"role": "assistant", "content": [{"toolUse": call}]},
            {"role": "user", "content": [{"toolResult": {"toolUseId": call_id, "content": [{"text": PROSE}]}}]},
        ]

    messages = shape.messages(exchange, lambda text: {"role": "user", "content": [{"text": text}]})
    request: Json = {"modelId": _MODEL, "inferenceConfig": {"maxTokens": MAX_TOKENS}, "messages": messages}
    if tools := shape.tool_headings():
        request["toolConfig"] = {"tools": [{"toolSpec": {**tool, "inputSchema": {"json": SCHEMA}}} for tool in tools]}
    return request


def _converse_reply(shape: Shape, usage: Usage) -> Body:
    totals = {
        "usage": {"inputTokens": usage.input, "outputTokens": usage.output, "totalTokens": sum(usage)},
        "metrics": {"latencyMs": 1},
    }
    if not shape.chunks:
        message = {"role": "assistant", "content": [{"text": REPLY}]}
        return encode({"output": {"message": message}, "stopReason": "end_turn", **totals})
    block, frames = {"contentBlockIndex": 0}, [aws_frame("messageStart", {"role": "assistant"})]
    if shape.calls_tool:
        start = {"toolUse": {"toolUseId": "call_0", "name": "tool_0"}}
        frames.append(aws_frame("contentBlockStart", {**block, "start": start}))
    for piece in shape.pieces():
        delta = {"toolUse": {"input": piece}} if shape.calls_tool else {"text": piece}
        frames.append(aws_frame("contentBlockDelta", {**block, "delta": delta}))
    return [
        *frames,
        aws_frame("contentBlockStop", block),
        aws_frame("messageStop", {"stopReason": "tool_use" if shape.calls_tool else "end_turn"}),
        aws_frame("metadata", totals),
    ]


def _invoke_reply(shape: Shape, usage: Usage) -> Body:
    if not shape.chunks:
        return encode(anthropic_wire.message(usage))
    events = anthropic_wire.events(shape, usage)
    events[-1]["amazon-bedrock-invocationMetrics"] = {"inputTokenCount": usage.input, "outputTokenCount": usage.output}
    return [aws_frame("chunk", {"bytes": base64.b64encode(encode(event)).decode()}) for event in events]
