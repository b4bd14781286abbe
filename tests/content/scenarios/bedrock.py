import json
from functools import cache, lru_cache

import pytest

from tests.kit.replies import aws_chunk, aws_reply


@cache
def _session():
    return pytest.importorskip("botocore.session").get_session()


@lru_cache(1)
def _client(service, url, token):
    keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy", "aws_session_token": token}
    return _session().create_client(service, endpoint_url=url, **keys)


def client(s, reply, service="bedrock-runtime"):
    s.replies(reply, key=f"x-amz-security-token:{s.never.token}")
    return _client(service, s.server.url, s.never.token)


def _conversation(s):
    image = {"image": {"format": "png", "source": {"bytes": s.image}}}
    result = {"toolResult": {"toolUseId": "c", "content": [{"json": {"a": s.said.result}}, image]}}
    tool = {"name": "f", "description": s.said.description, "inputSchema": {"json": {"type": "object"}}}
    return {
        "modelId": "m",
        "system": [{"text": s.said.system}],
        "messages": [
            {"role": "user", "content": [{"text": s.said.prompt}, image]},
            {"role": "assistant", "content": [{"toolUse": {"toolUseId": "c", "name": "f", "input": [s.said.a]}}]},
            {"role": "user", "content": [result]},
        ],
        "toolConfig": {"tools": [{"toolSpec": tool}]},
        "additionalModelRequestFields": {"user": s.never.user},
    }


def converse(s):
    def reply():
        content = [{"text": s.said.reply}, {"toolUse": {"toolUseId": "d", "name": "f", "input": [s.said.b]}}]
        return {"output": {"message": {"role": "assistant", "content": content}}, "stopReason": "tool_use"}

    api, request = client(s, reply), _conversation(s)
    if "promptVariables" in api.meta.service_model.shape_for("ConverseRequest").members:
        request["promptVariables"] = {"city": {"text": s.variable.city}}
    api.converse(**request)


def converse_stream(s):
    def reply():
        return aws_reply({"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": s.said.reply}}})

    s.read(client(s, reply).converse_stream(**_conversation(s))["stream"])


def _claude(s):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": s.image_base64}}
    messages = [{"role": "user", "content": [{"type": "text", "text": s.said.prompt}, image]}]
    body = {"anthropic_version": "bedrock-2023-05-31", "system": s.said.system, "messages": messages}
    return {"modelId": "anthropic.claude", "body": json.dumps(body)}


def invoke(s):
    api = client(s, lambda: {"type": "message", "content": [{"type": "text", "text": s.said.reply}]})
    api.invoke_model(**_claude(s))["body"].read()


def invoke_stream(s):
    api = client(s, lambda: aws_reply(aws_chunk({"generation": s.said.reply, "stop_reason": "stop"})))
    body = json.dumps({"prompt": s.said.prompt, "max_gen_len": 9})
    s.read(api.invoke_model_with_response_stream(modelId="meta.llama3", body=body)["body"])


def embeddings(s):
    api = client(s, lambda: {"embedding": [0.5]})
    api.invoke_model(modelId="amazon.titan-embed-text-v2", body=json.dumps({"inputText": s.never.text}))["body"].read()


def agent(s):
    api = client(s, lambda: aws_reply(aws_chunk(s.agent.reply.encode())), "bedrock-agent-runtime")
    state = {"sessionAttributes": {"token": s.never.session}}
    reply = api.invoke_agent(agentId="A", agentAliasId="B", sessionId="s1", inputText=s.agent.ask, sessionState=state)
    s.read(reply["completion"])


def retrieve(s):
    api = client(s, lambda: {"retrievalResults": [{"content": {"text": s.local.document}}]}, "bedrock-agent-runtime")
    api.retrieve(knowledgeBaseId="WEATHER001", retrievalQuery={"text": s.local.query})


def retrieve_and_generate(s):
    api = client(s, lambda: {"output": {"text": s.said.reply}, "sessionId": "s1"}, "bedrock-agent-runtime")
    api.retrieve_and_generate(input={"text": s.said.prompt})


SCENARIOS = [converse, converse_stream, invoke, invoke_stream, embeddings, agent, retrieve, retrieve_and_generate]
WITH_IMAGE = [converse, invoke]
STREAMS = [converse_stream, invoke_stream, agent]
