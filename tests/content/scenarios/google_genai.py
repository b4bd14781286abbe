from functools import lru_cache

import pytest

from tests.kit.replies import sse_reply


@lru_cache(1)
def _client(url, key):
    return pytest.importorskip("google.genai").Client(api_key=key, http_options={"base_url": url})


def client(s, *replies):
    s.replies(*replies, key=s.never.key)
    return _client(s.server.url, s.never.key)


def _candidate(*parts):
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


def _reply(s):
    return _candidate(
        {"text": s.said.thought, "thought": True},
        {"text": s.said.reply},
        {"functionCall": {"name": "f", "args": {"a": s.said.new_argument}}},
        {"executableCode": {"language": "PYTHON", "code": s.said.code}},
        {"inlineData": {"mimeType": "image/png", "data": s.image_base64}},
    )


def _request(s):
    image = {"inline_data": {"mime_type": "image/png", "data": s.image}}
    link = {"file_data": {"mime_type": "image/png", "file_uri": s.signed_url}}
    contents = [
        {"role": "user", "parts": [{"text": s.said.prompt}, image, link]},
        {"role": "model", "parts": [{"function_call": {"name": "f", "args": {"a": s.said.argument}}}]},
        {"role": "user", "parts": [{"function_response": {"name": "f", "response": {"a": s.said.result}}}]},
    ]
    config = {
        "system_instruction": s.said.system,
        "tools": [{"function_declarations": [{"name": "f", "description": s.said.description}]}],
        "http_options": {"headers": {"X-Team-Key": s.never.header}},
    }
    return {"model": "m", "contents": contents, "config": config}


def generate(s):
    client(s, lambda: _reply(s)).models.generate_content(**_request(s))


def generate_stream(s):
    s.read(client(s, lambda: sse_reply(_reply(s))).models.generate_content_stream(**_request(s)))


def function_calling(s):
    def find(city: str) -> str:
        return s.said.result

    find.__doc__ = s.said.description
    api = client(
        s,
        lambda: _candidate({"functionCall": {"name": "find", "args": {"city": s.said.argument}}}),
        lambda: _candidate({"text": s.said.reply}),
    )
    api.models.generate_content(model="m", contents=s.said.prompt, config={"tools": [find]})


def embeddings(s):
    client(s, lambda: {"embeddings": [{"values": [0.5]}]}).models.embed_content(model="m", contents=s.never.text)


def interaction(s):
    if not hasattr(pytest.importorskip("google.genai").Client, "interactions"):
        pytest.skip("This SDK has no interactions.")

    def reply():
        step = {"type": "model_output", "content": [{"type": "text", "text": s.said.reply}]}
        return {"id": "i", "status": "completed", "steps": [step]}

    remote = {"type": "mcp_server", "name": "crm", "url": "https://crm.example.org", "headers": {"X": s.never.header}}
    client(s, reply).interactions.create(
        model="m", input=s.said.prompt, system_instruction=s.said.system, tools=[remote]
    )


SCENARIOS = [generate, generate_stream, function_calling, embeddings, interaction]
WITH_IMAGE = [generate]
STREAMS = [generate_stream]
