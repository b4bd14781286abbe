"""generateContent."""

from typing import Any

from google import genai

from benchmarks.workloads.shapes import MAX_TOKENS, PIECE, PROSE, REPLY, SCHEMA, Call, Json, Shape, Usage, encode
from benchmarks.workloads.transports import Body, Server, http_client, sse

_MODEL = "gemini-2.5-flash"


def caller(shape: Shape, server: Server) -> Call:
    options: Any = {"httpx_async_client" if shape.is_async else "httpx_client": http_client(server, shape.is_async)}
    client, request = genai.Client(api_key="dummy", http_options=options), _request(shape)

    def call() -> Any:
        models = client.aio.models if shape.is_async else client.models
        return models.generate_content_stream(**request) if shape.chunks else models.generate_content(**request)

    return call


def reply(shape: Shape, usage: Usage) -> Body:
    def response(text: str, is_last: bool) -> Json:
        candidate: Json = {"index": 0, "content": {"role": "model", "parts": [{"text": text}]}}
        counts = {"promptTokenCount": usage.input}
        if is_last:
            candidate["finishReason"] = "STOP"
            counts |= {"candidatesTokenCount": usage.output, "totalTokenCount": sum(usage)}
        return {"responseId": "resp-1", "modelVersion": _MODEL, "candidates": [candidate], "usageMetadata": counts}

    if not shape.chunks:
        return encode(response(REPLY, is_last=True))
    return [*(sse(response(piece, is_last=False)) for piece in shape.pieces()), sse(response(PIECE, is_last=True))]


def _request(shape: Shape) -> Json:
    def exchange(call_id: str, arguments: Json) -> list[Json]:
        tool = {"id": call_id, "name": "tool_0"}
        return [
            {"role": "model", "parts": [{"text": PROSE}]},
            {"role": "model", "parts": [{"function_call": {**tool, "args": arguments}}]},
            {"role": "user", "parts": [{"function_response": {**tool, "response": {"output": PROSE}}}]},
        ]

    messages = shape.messages(exchange, lambda text: {"role": "user", "parts": [{"text": text}]})
    config: Json = {"max_output_tokens": MAX_TOKENS}
    if tools := shape.tool_headings():
        config["tools"] = [{"function_declarations": [{**tool, "parameters_json_schema": SCHEMA} for tool in tools]}]
    return {"model": _MODEL, "config": config, "contents": [genai.types.Content(**message) for message in messages]}
