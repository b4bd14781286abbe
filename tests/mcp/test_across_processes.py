import asyncio
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters, stdio_client

import genaitrace

pytest.importorskip("openai", reason="the server's tool calls a model")

SERVER = str(Path(__file__).with_name("weather_server.py"))
REPLY = {
    "id": "chatcmpl-1",
    "model": "small",
    "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Sleet."}}],
    "usage": {"prompt_tokens": 7, "completion_tokens": 2},
}


@contextmanager
def over_stdio(env):
    yield lambda: stdio_client(StdioServerParameters(command=sys.executable, args=[SERVER, "stdio"], env=env))


@contextmanager
def over_http(env):
    with subprocess.Popen([sys.executable, SERVER, "http"], env=os.environ | env, stdout=subprocess.PIPE) as process:
        try:
            url = f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
            yield lambda: url
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("serve", "transport", "eras"), [(over_stdio, "pipe", ["auto"]), (over_http, "tcp", ["auto", "legacy"])]
)
def test_one_trace_runs_from_the_agent_to_the_model_call_in_the_server(genai, server, tmp_path, serve, transport, eras):
    server.always(REPLY)
    saved = tmp_path / "spans.jsonl"

    async def ask(target, era):
        async with Client(target, mode=era) as client:
            with genaitrace.agent("planner"):
                return await client.call_tool("forecast", {"city": "Tromsø"})

    with serve({"SPANS": str(saved), "MODEL_URL": server.url}) as target:
        for era in eras:
            genai.clear()
            assert asyncio.run(ask(target(), era)).content[0].text == "Sleet."

            agent, sent = genai.span("invoke_agent"), genai.span("tools/call forecast")
            remote = [json.loads(line) for line in saved.read_text().splitlines()]
            remote = {s["name"]: s for s in remote if int(s["context"]["trace_id"], 16) == agent.context.trace_id}
            received, model = remote["tools/call forecast"], remote["chat small"]
            assert sent.parent.span_id == agent.context.span_id
            assert int(received["parent_id"], 16) == sent.context.span_id
            assert model["parent_id"] == received["context"]["span_id"]
            assert model["attributes"]["gen_ai.usage.input_tokens"] == 7
            assert received["kind"] == "SpanKind.SERVER"
            for key in ("jsonrpc.request.id", "mcp.protocol.version", "network.transport"):
                assert received["attributes"][key] == sent.attributes[key]
            assert sent.attributes["network.transport"] == transport
            if transport == "tcp":
                assert sent.attributes["server.address"] == received["attributes"]["client.address"] == "127.0.0.1"
            if era == "legacy":
                assert received["attributes"]["mcp.session.id"] == sent.attributes["mcp.session.id"]
            assert "Troms" not in saved.read_text()
