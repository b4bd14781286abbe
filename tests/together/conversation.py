"""One conversation in the words of each API. Every function sends it, and returns the answer that the SDK gave."""

import base64
import json
from functools import cache

import pytest

from tests.kit.replies import aws_chunk, aws_reply, json_reply, sse_reply

MODEL, SYSTEM, QUESTION, ANSWER = "model-1", "Be brief.", "What is the weather here?", "It rains."
PIECES = ("It r", "ains.")
IMAGE = b"\x89PNG" + bytes(26)
IMAGE_BASE64 = base64.b64encode(IMAGE).decode()
IMAGE_URL = f"data:image/png;base64,{IMAGE_BASE64}"
ARGUMENTS, RESULT = {"city": "Oslo"}, {"sky": "rain"}
TOOL = {"name": "weather", "description": "The weather in a city."}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
INPUT_TOKENS, OUTPUT_TOKENS = 12, 5
HEADERS = dict.fromkeys(("x-request-id", "request-id", "x-amzn-requestid"), "req-1")
AWS = {"aws_access_key": "dummy", "aws_secret_key": "dummy", "aws_region": "us-east-1"}


@cache
def _aws_session(is_async):
    return pytest.importorskip("aiobotocore.session" if is_async else "botocore.session").get_session()


class Line:
    """Clients that talk to the scripted server, sync or async."""

    def __init__(self, server, mode, exits):
        self.server, self.mode, self._exits, self._clients = server, mode, exits, {}

    def _once(self, key, make):
        if key not in self._clients:
            self._clients[key] = make()
        return self._clients[key]

    def stainless(self, package, name, **options):
        sdk, pick = pytest.importorskip(package), self.mode.pick
        if not hasattr(sdk, name):
            pytest.skip(f"This SDK has no {name}.")

        def make():
            http = pick(sdk.DefaultHttpxClient, sdk.DefaultAsyncHttpxClient)(verify=False)
            client = getattr(sdk, pick(name, f"Async{name}"))(base_url=self.server.url, http_client=http, **options)
            self._exits.callback(self.mode.close, client)
            return client

        return self._once((name, *options), make)

    def bedrock(self):
        def make():
            client = _aws_session(self.mode.is_async).create_client("bedrock-runtime", endpoint_url=self.server.url)
            if self.mode.is_async:
                return self._exits.enter_context(self.mode.enter(client))
            self._exits.callback(client.close)
            return client

        return self._once("bedrock", make)

    def google(self):
        def side(client):
            return self.mode.pick(client, client.aio)

        def make():
            client = pytest.importorskip("google.genai").Client(http_options={"base_url": self.server.url})
            if hasattr(client, "close"):
                self._exits.callback(self.mode.close, side(client))
            return client

        return side(self._once("google", make))

    def answer(self, stream, whole, events, encode=sse_reply, **options):
        reply = encode(*events, headers=HEADERS, **options) if stream else json_reply(whole, headers=HEADERS)
        self.queue(reply)

    def queue(self, reply):
        self.server.queue(reply)

    def joined(self, stream, text_of):
        return "".join(text_of(event) or "" for event in self.mode.iterate(stream))


def openai_responses(line, stream=False, client=None):
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ANSWER}]}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    whole = {"id": "r-1", "model": MODEL, "status": "completed", "output": [message], "usage": usage}
    deltas = [{"type": "response.output_text.delta", "output_index": 0, "delta": piece} for piece in PIECES]
    line.answer(stream, whole, [*deltas, {"type": "response.completed", "response": whole}], named=True)
    content = [{"type": "input_text", "text": QUESTION}, {"type": "input_image", "image_url": IMAGE_URL}]
    reply = line.mode.call(
        (client or line.stainless("openai", "OpenAI")).responses.create(
            model=MODEL,
            instructions=SYSTEM,
            input=[
                {"role": "user", "content": content},
                {"type": "function_call", "call_id": "c1", "name": "weather", "arguments": json.dumps(ARGUMENTS)},
                {"type": "function_call_output", "call_id": "c1", "output": json.dumps(RESULT)},
            ],
            tools=[{"type": "function", **TOOL, "parameters": SCHEMA}],
            max_output_tokens=64,
            extra_body={"temperature": 0.5},
            stream=stream,
        )
    )
    return line.joined(reply, lambda event: getattr(event, "delta", "")) if stream else reply.output_text


def openai_chat(line, stream=False, client=None):
    def body(**choice):
        return {"id": "r-1", "model": MODEL, "choices": [{"index": 0, **choice}]}

    usage = {"usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}}
    events = [*(body(delta={"content": piece}) for piece in PIECES), body(delta={}, finish_reason="stop") | usage]
    line.answer(stream, body(message={"role": "assistant", "content": ANSWER}, finish_reason="stop") | usage, events)
    content = [{"type": "text", "text": QUESTION}, {"type": "image_url", "image_url": {"url": IMAGE_URL}}]
    call = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": json.dumps(ARGUMENTS)}}
    reply = line.mode.call(
        (client or line.stainless("openai", "OpenAI")).chat.completions.create(
            model=MODEL,
            messages=[
                {"role": "system", "content": SYSTEM},
                {"role": "user", "content": content},
                {"role": "assistant", "tool_calls": [call]},
                {"role": "tool", "tool_call_id": "c1", "content": json.dumps(RESULT)},
            ],
            tools=[{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}],
            max_completion_tokens=64,
            temperature=0.5,
            stream=stream,
        )
    )
    if stream:
        return line.joined(reply, lambda chunk: chunk.choices[0].delta.content)
    return reply.choices[0].message.content


def _claude_request():
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": IMAGE_BASE64}}
    messages = [
        {"role": "user", "content": [{"type": "text", "text": QUESTION}, image]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "weather", "input": ARGUMENTS}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": json.dumps(RESULT)}]},
    ]
    return {"system": SYSTEM, "messages": messages, "tools": [{**TOOL, "input_schema": SCHEMA}], "max_tokens": 64}


def _claude_answers(line, stream, on_aws):
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    start = {"type": "message", "id": "r-1", "model": MODEL, "role": "assistant", "content": [], "usage": usage}
    events = [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": p}} for p in PIECES),
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]
    whole = start | {"content": [{"type": "text", "text": ANSWER}], "stop_reason": "end_turn"}
    if on_aws:
        line.answer(stream, whole, map(aws_chunk, events), aws_reply)
    else:
        line.answer(stream, whole, events, named=True)


def anthropic_messages(line, stream=False, client=None, on_aws=False):
    _claude_answers(line, stream, on_aws)
    create = (client or line.stainless("anthropic", "Anthropic")).messages.create
    reply = line.mode.call(create(model=MODEL, **_claude_request(), extra_body={"temperature": 0.5}, stream=stream))
    if stream:
        return line.joined(reply, lambda event: event.type == "content_block_delta" and event.delta.text)
    return reply.content[0].text


def anthropic_on_bedrock(line, stream=False):
    pytest.importorskip("boto3")
    return anthropic_messages(line, stream, line.stainless("anthropic", "AnthropicBedrock", **AWS), on_aws=True)


def openai_on_bedrock(line, stream=False):
    pytest.importorskip("botocore")
    return openai_responses(line, stream, line.stainless("openai", "BedrockOpenAI", aws_region="us-east-1"))


def bedrock_invoke(line, stream=False):
    _claude_answers(line, stream, on_aws=True)
    body = json.dumps({"anthropic_version": "bedrock-2023-05-31", "temperature": 0.5, **_claude_request()})
    invoke = line.bedrock().invoke_model_with_response_stream if stream else line.bedrock().invoke_model
    reply = line.mode.call(invoke(modelId=MODEL, body=body))["body"]
    if stream:
        return line.joined(reply, lambda event: json.loads(event["chunk"]["bytes"]).get("delta", {}).get("text"))
    return json.loads(line.mode.call(reply.read()))["content"][0]["text"]


def bedrock_converse(line, stream=False):
    ending, usage = {"stopReason": "end_turn"}, {"usage": {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS}}
    whole = {"output": {"message": {"role": "assistant", "content": [{"text": ANSWER}]}}, **ending, **usage}
    deltas = [{"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": piece}}} for piece in PIECES]
    line.answer(stream, whole, [*deltas, {"messageStop": ending}, {"metadata": usage}], aws_reply)
    call = {"toolUse": {"toolUseId": "c1", "name": "weather", "input": ARGUMENTS}}
    reply = line.mode.call(
        (line.bedrock().converse_stream if stream else line.bedrock().converse)(
            modelId=MODEL,
            system=[{"text": SYSTEM}],
            messages=[
                {
                    "role": "user",
                    "content": [{"text": QUESTION}, {"image": {"format": "png", "source": {"bytes": IMAGE}}}],
                },
                {"role": "assistant", "content": [call]},
                {"role": "user", "content": [{"toolResult": {"toolUseId": "c1", "content": [{"json": RESULT}]}}]},
            ],
            toolConfig={"tools": [{"toolSpec": {**TOOL, "inputSchema": {"json": SCHEMA}}}]},
            inferenceConfig={"maxTokens": 64, "temperature": 0.5},
        )
    )
    if stream:
        return line.joined(
            reply["stream"], lambda event: event.get("contentBlockDelta", {}).get("delta", {}).get("text")
        )
    return reply["output"]["message"]["content"][0]["text"]


def google_generate(line, stream=False):
    def body(text, **ending):
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}, **ending}
        usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
        return {"responseId": "r-1", "modelVersion": MODEL, "candidates": [candidate], "usageMetadata": usage}

    line.answer(stream, body(ANSWER, finishReason="STOP"), [body(PIECES[0]), body(PIECES[1], finishReason="STOP")])
    models = line.google().models
    reply = line.mode.call(
        (models.generate_content_stream if stream else models.generate_content)(
            model=MODEL,
            contents=[
                {
                    "role": "user",
                    "parts": [{"text": QUESTION}, {"inline_data": {"mime_type": "image/png", "data": IMAGE}}],
                },
                {"role": "model", "parts": [{"function_call": {"id": "c1", "name": "weather", "args": ARGUMENTS}}]},
                {"role": "user", "parts": [{"function_response": {"id": "c1", "name": "weather", "response": RESULT}}]},
            ],
            config={
                "system_instruction": SYSTEM,
                "tools": [{"function_declarations": [{**TOOL, "parameters": SCHEMA}]}],
                "max_output_tokens": 64,
                "temperature": 0.5,
            },
        )
    )
    return line.joined(reply, lambda chunk: chunk.text) if stream else reply.text


def google_interaction(line, stream=False):
    if not hasattr(type(client := line.google()), "interactions"):
        pytest.skip("This SDK has no interactions.")
    usage = {"total_input_tokens": INPUT_TOKENS, "total_output_tokens": OUTPUT_TOKENS}
    ending = {"id": "r-1", "model": MODEL, "status": "completed", "usage": usage}
    events = [
        {"event_type": "step.start", "index": 0, "step": {"type": "model_output"}},
        *({"event_type": "step.delta", "index": 0, "delta": {"type": "text", "text": piece}} for piece in PIECES),
        {"event_type": "interaction.completed", "interaction": ending},
    ]
    line.answer(
        stream, ending | {"steps": [{"type": "model_output", "content": [{"type": "text", "text": ANSWER}]}]}, events
    )
    content = [{"type": "text", "text": QUESTION}, {"type": "image", "mime_type": "image/png", "data": IMAGE_BASE64}]
    reply = line.mode.call(
        client.interactions.create(
            model=MODEL,
            system_instruction=SYSTEM,
            input=[
                {"type": "user_input", "content": content},
                {"type": "function_call", "id": "c1", "name": "weather", "arguments": ARGUMENTS},
                {"type": "function_result", "call_id": "c1", "name": "weather", "result": json.dumps(RESULT)},
            ],
            tools=[{"type": "function", **TOOL, "parameters": SCHEMA}],
            generation_config={"max_output_tokens": 64, "temperature": 0.5},
            stream=stream,
        )
    )
    if stream:
        return line.joined(reply, lambda event: event.event_type == "step.delta" and event.delta.text)
    return reply.steps[0].content[0].text


PROVIDERS = {
    openai_responses: "openai",
    openai_chat: "openai",
    openai_on_bedrock: "aws.bedrock",
    anthropic_messages: "anthropic",
    anthropic_on_bedrock: "aws.bedrock",
    bedrock_converse: "aws.bedrock",
    bedrock_invoke: "aws.bedrock",
    google_generate: "gcp.gemini",
    google_interaction: "gcp.gemini",
}
