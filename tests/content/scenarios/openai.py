import json
from functools import cache

import pytest

from tests.kit.replies import raw_reply, sse_reply


@cache
def _shared():
    return pytest.importorskip("openai").OpenAI(max_retries=0)


def client(s, *replies):
    s.replies(*replies, key=s.never.key)
    url = s.server.url.replace("://", f"://ada:{s.never.password}@") if not s.fails else s.server.url
    return _shared().with_options(base_url=url, api_key=s.never.key, default_query={"token": s.never.query})


def _message(s):
    call = {"index": 0, "id": "c", "function": {"name": "f", "arguments": json.dumps({"a": s.said.new_argument})}}
    said = {"content": s.said.reply, "reasoning_content": s.said.thought, "refusal": s.said.refusal}
    return {"role": "assistant", "tool_calls": [call | {"type": "function"}], **said}


def _chat(s, reply, **options):
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": json.dumps({"a": s.said.argument})}}
    images = [{"type": "image_url", "image_url": {"url": url}} for url in (s.image_url, s.signed_url)]
    return client(s, reply).chat.completions.create(
        model="m",
        messages=[
            {"role": "system", "content": s.said.system},
            {"role": "user", "name": s.said.name, "content": [{"type": "text", "text": s.said.prompt}, *images]},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c", "content": s.said.result},
        ],
        tools=[{"type": "function", "function": {"name": "f", "description": s.said.description}}],
        user=s.never.user,
        metadata={"note": s.never.metadata},
        extra_headers={"X-Team-Key": s.never.header},
        **options,
    )


def chat(s):
    _chat(s, lambda: {"id": "1", "choices": [{"index": 0, "finish_reason": "stop", "message": _message(s)}]})


def chat_stream(s):
    def reply():
        return sse_reply({"id": "1", "choices": [{"index": 0, "finish_reason": "stop", "delta": _message(s)}]})

    s.read(_chat(s, reply, stream=True))


def _response(s, say):
    output = [
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": say.thought}]},
        {"type": "reasoning", "summary": [], "encrypted_content": s.never.encrypted},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": say.reply}]},
        {"type": "function_call", "call_id": "c", "name": "f", "arguments": json.dumps({"a": say.new_argument})},
        {"type": "image_generation_call", "id": "i", "result": s.image_base64},
    ]
    return {"id": "r", "object": "response", "status": "completed", "output": output, "tools": [_remote_tool(s)]}


def _remote_tool(s):
    secrets = {"authorization": s.never.authorization, "headers": {"X-Team": s.never.tool_header}}
    return {"type": "mcp", "server_label": "crm", "server_url": f"https://crm.example.org/{s.never.url}", **secrets}


def _responses(s, reply, **options):
    content = [{"type": "input_text", "text": s.said.prompt}, {"type": "input_image", "image_url": s.image_url}]
    return client(s, reply).responses.create(
        model="m",
        instructions=s.said.system,
        input=[
            {"role": "user", "content": content},
            {"type": "function_call", "call_id": "c", "name": "f", "arguments": json.dumps({"a": s.said.argument})},
            {"type": "function_call_output", "call_id": "c", "output": s.said.result},
        ],
        tools=[{"type": "function", "name": "f", "description": s.said.description}, _remote_tool(s)],
        extra_body={"prompt": {"id": "p", "variables": {"city": s.variable.city}}},
        **options,
    )


def responses(s):
    _responses(s, lambda: _response(s, s.said))


def responses_stream(s):
    s.read(
        _responses(s, lambda: sse_reply({"type": "response.completed", "response": _response(s, s.said)}), stream=True)
    )


def stored_response(s):
    client(s, lambda: _response(s, s.local)).responses.retrieve("r")


def completion(s):
    api = client(s, lambda: {"choices": [{"index": 0, "text": s.said.reply}]})
    api.completions.create(model="m", prompt=s.said.prompt)


def embeddings(s):
    client(s, lambda: {"data": [{"embedding": [0.5]}]}).embeddings.create(model="m", input=s.never.text)


def search(s):
    api = client(s, lambda: {"data": [{"file_id": s.local.id, "content": [{"type": "text", "text": s.local.text}]}]})
    api.vector_stores.search("vs", query=s.local.query)


def image(s):
    api = client(s, lambda: {"data": [{"b64_json": s.image_base64, "revised_prompt": s.said.revised}]})
    api.images.edit(model="m", prompt=s.said.prompt, image=("a.png", s.image))


def speech(s):
    api = client(s, lambda: raw_reply(s.image, content_type="audio/mpeg"))
    api.audio.speech.create(model="m", voice="alloy", input=s.said.prompt, extra_body={"instructions": s.said.system})


def transcription(s):
    api = client(s, lambda: {"text": s.said.reply})
    api.audio.transcriptions.create(model="m", file=("a.wav", s.image), prompt=s.said.prompt)


SCENARIOS = [
    *(chat, chat_stream, responses, responses_stream, stored_response, completion),
    *(embeddings, search, image, speech, transcription),
]
WITH_IMAGE = [chat, responses_stream, image]
STREAMS = [chat_stream, responses_stream]
