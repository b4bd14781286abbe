import json
from functools import cache

import pytest

from tests.kit.replies import sse_reply


@cache
def _shared():
    return pytest.importorskip("anthropic").Anthropic(max_retries=0)


def client(s, *replies):
    s.replies(*replies, key=s.never.key)
    return _shared().with_options(base_url=s.server.url, api_key=s.never.key)


def _message(*content, stop_reason="end_turn"):
    usage = {"input_tokens": 1, "output_tokens": 1}
    return {"type": "message", "id": "1", "role": "assistant", "content": content, "stop_reason": stop_reason} | {
        "usage": usage
    }


def _ask(s, reply, **options):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": s.image_base64}}
    link = {"type": "image", "source": {"type": "url", "url": s.signed_url}}
    result = {"type": "tool_result", "tool_use_id": "c", "content": [{"type": "text", "text": s.said.result}, image]}
    remote = {"type": "url", "name": "crm", "url": "https://crm.example.org", "authorization_token": s.never.token}
    return client(s, reply).messages.create(
        model="m",
        max_tokens=9,
        system=s.said.system,
        messages=[
            {"role": "user", "content": [{"type": "text", "text": s.said.prompt}, image, link]},
            {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "f", "input": {"a": s.said.a}}]},
            {"role": "user", "content": [result]},
        ],
        tools=[{"name": "f", "description": s.said.description, "input_schema": {"type": "object"}}],
        metadata={"user_id": s.never.user},
        extra_body={"mcp_servers": [remote]},
        **options,
    )


def messages(s):
    def reply():
        return _message(
            {"type": "thinking", "thinking": s.said.thought, "signature": s.never.signature},
            {"type": "redacted_thinking", "data": s.never.encrypted},
            {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": s.said.search}},
            {"type": "text", "text": s.said.reply},
            {"type": "tool_use", "id": "d", "name": "f", "input": {"a": s.said.new_argument}},
        )

    _ask(s, reply)


def messages_stream(s):
    def reply():
        blocks = [
            ({"type": "thinking", "thinking": ""}, {"type": "thinking_delta", "thinking": s.said.thought}),
            ({"type": "text", "text": ""}, {"type": "text_delta", "text": s.said.reply}),
            (
                {"type": "tool_use", "id": "d", "name": "f", "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps({"a": s.said.new_argument})},
            ),
        ]
        events = [{"type": "message_start", "message": _message(stop_reason=None)}]
        for index, (block, delta) in enumerate(blocks):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events.append({"type": "content_block_delta", "index": index, "delta": delta})
        return sse_reply(*events, {"type": "message_stop"}, named=True)

    s.read(_ask(s, reply, stream=True))


def tool_runner(s):
    if not hasattr(anthropic := pytest.importorskip("anthropic"), "beta_tool"):
        pytest.skip("This SDK has no tool runner.")

    def find(city: str) -> str:
        return s.said.result

    def call():
        use = {"type": "tool_use", "id": "c", "name": "find", "input": {"city": s.said.argument}}
        return _message(use, stop_reason="tool_use")

    client(s, call, lambda: _message({"type": "text", "text": s.said.reply})).beta.messages.tool_runner(
        model="m",
        max_tokens=9,
        messages=[{"role": "user", "content": s.said.prompt}],
        tools=[anthropic.beta_tool(find, description=s.said.description)],
    ).until_done()


SCENARIOS = [messages, messages_stream, tool_runner]
WITH_IMAGE = [messages]
STREAMS = [messages_stream]
