import json

import aioboto3
import pytest

from tests.system.model import ANSWER, ARGUMENTS, weather

TOOLS = {"tools": [{"toolSpec": {"name": "weather", "inputSchema": {"json": {"type": "object"}}}}]}


@pytest.mark.parametrize("mode", ["async"], indirect=True)
def test_a_tool_loop_behaves_as_before_with_one_span_a_request(server, mode, compare, check_tool_loop, stream):
    async def converse(client, text):
        request = {"modelId": "amazon.nova-lite-v1:0", "messages": [{"role": "user", "content": [{"text": text}]}]}
        if not stream:
            return (await client.converse(**request, toolConfig=TOOLS))["output"]
        return [event async for event in (await client.converse_stream(**request, toolConfig=TOOLS))["stream"]]

    async def ask():
        async with aioboto3.Session().client("bedrock-runtime", endpoint_url=server.url) as client:
            return await converse(client, "Is it wet in Oslo?"), await converse(client, weather(**ARGUMENTS))

    assert ANSWER in json.dumps(compare(lambda: mode.call(ask()))[-1])
    check_tool_loop("aws.bedrock", stream)
