"""Each API once, at AWS's own address. Spans are compared with what the SDK returned."""

import json

import pytest

from tests.bedrock import service
from tests.bedrock.service import BEGINNING, MODEL, QUESTION, answer, counts, ending, metrics
from tests.kit.schema import check_content

pytestmark = pytest.mark.usefixtures("capture")

LLAMA = {"modelId": "meta.llama3-8b-instruct-v1:0", "body": json.dumps({"prompt": "Is it raining?", "max_gen_len": 9})}
AGENT_REPLY = (service.agent_step(310, 24), {"chunk": {"bytes": b"Take an umbrella."}})
KNOWLEDGE_BASE = {
    "input": {"text": "When does it rain?"},
    "retrieveAndGenerateConfiguration": {
        "type": "KNOWLEDGE_BASE",
        "knowledgeBaseConfiguration": {"knowledgeBaseId": "WEATHER001", "modelArn": MODEL},
    },
}


def said(genai):
    check_content(genai.span())
    (message,) = genai.content("gen_ai.output.messages")
    return "".join(part["content"] for part in message["parts"])


def test_converse(genai, cassette, mode, models):
    cassette.script(answer())

    response = mode.call(models.converse(modelId=MODEL, messages=QUESTION))

    attributes = genai.span(f"chat {MODEL}").attributes
    assert attributes["server.address"] == "bedrock-runtime.us-east-1.amazonaws.com"
    assert attributes["server.port"] == 443
    assert attributes["gen_ai.provider.name"] == "aws.bedrock"
    assert genai.tokens.total == response["usage"]["totalTokens"]
    assert said(genai) == response["output"]["message"]["content"][0]["text"]


def test_converse_stream(genai, cassette, mode, models):
    cassette.script(service.stream("ConverseStream", *BEGINNING, *ending()))

    events = list(mode.iterate(mode.call(models.converse_stream(modelId=MODEL, messages=QUESTION))["stream"]))

    assert genai.tokens.total == events[-1]["metadata"]["usage"]["totalTokens"]
    assert said(genai) == "".join(e["contentBlockDelta"]["delta"]["text"] for e in events if "contentBlockDelta" in e)


def test_invoke_model(genai, cassette, mode, models):
    cassette.script(service.model_reply({"generation": "Yes.", "stop_reason": "stop"}, counts(4, 2)))

    response = mode.call(models.invoke_model(**LLAMA))
    body = json.loads(mode.call(response["body"].read()))

    headers = response["ResponseMetadata"]["HTTPHeaders"]
    assert genai.tokens.output == int(headers["x-amzn-bedrock-output-token-count"])
    assert said(genai) == body["generation"]


def test_invoke_model_with_response_stream(genai, cassette, mode, models):
    last = {"generation": ".", "stop_reason": "stop", **metrics(4, 2)}
    cassette.script(service.model_stream({"generation": "Yes"}, last))

    response = mode.call(models.invoke_model_with_response_stream(**LLAMA))
    chunks = [json.loads(event["chunk"]["bytes"]) for event in mode.iterate(response["body"])]

    assert genai.tokens.output == chunks[-1]["amazon-bedrock-invocationMetrics"]["outputTokenCount"]
    assert said(genai) == "".join(chunk["generation"] for chunk in chunks)


def test_embeddings(genai, cassette, mode, models):
    cassette.script(service.model_reply({"embedding": [0.25, -0.5, 0.125], "inputTextTokenCount": 2}, counts(2)))

    response = mode.call(models.invoke_model(modelId="amazon.titan-embed-text-v2:0", body='{"inputText": "Rain"}'))
    body = json.loads(mode.call(response["body"].read()))

    assert genai.span("embeddings").attributes["gen_ai.embeddings.dimension.count"] == len(body["embedding"])
    assert genai.tokens.input == body["inputTextTokenCount"]


@pytest.mark.parametrize(
    ("operation", "method", "agent"),
    [
        ("InvokeAgent", "invoke_agent", {"agentId": "FORECAST01", "agentAliasId": "LIVE"}),
        ("InvokeInlineAgent", "invoke_inline_agent", {"foundationModel": MODEL, "instruction": "Advise on rain. " * 3}),
    ],
    ids=["stored", "inline"],
)
def test_an_agent(genai, cassette, mode, agents, operation, method, agent):
    cassette.script(service.stream(operation, *AGENT_REPLY, sessionId="walk-1"), live=False)

    response = mode.call(getattr(agents, method)(**agent, sessionId="walk-1", inputText="Rain?", enableTrace=True))
    trace, chunk = mode.iterate(response["completion"])

    usage = trace["trace"]["trace"]["orchestrationTrace"]["modelInvocationOutput"]["metadata"]["usage"]
    attributes = genai.span("invoke_agent").attributes
    assert attributes["gen_ai.usage.input_tokens"] == usage["inputTokens"]
    assert attributes["gen_ai.conversation.id"] == response["sessionId"]
    assert said(genai) == chunk["chunk"]["bytes"].decode()


def test_retrieve(genai, cassette, mode, agents):
    results = [{"content": {"text": "Mostly in October."}, "score": 0.75}]
    cassette.script(service.reply("Retrieve", {"retrievalResults": results}), live=False)

    response = mode.call(agents.retrieve(knowledgeBaseId="WEATHER001", retrievalQuery={"text": "When does it rain?"}))

    documents = genai.content("gen_ai.retrieval.documents", genai.span("retrieval WEATHER001"))
    assert [document["score"] for document in documents] == [r["score"] for r in response["retrievalResults"]]


def test_retrieve_and_generate(genai, cassette, mode, agents):
    output = {"output": {"text": "In October."}, "sessionId": "kb-1"}
    cassette.script(service.reply("RetrieveAndGenerate", output), live=False)

    response = mode.call(agents.retrieve_and_generate(**KNOWLEDGE_BASE))

    assert genai.span(f"chat {MODEL}").attributes["gen_ai.conversation.id"] == response["sessionId"]
    assert said(genai) == response["output"]["text"]


def test_retrieve_and_generate_stream(genai, cassette, mode, agents):
    pieces = [{"output": {"text": text}} for text in ("In ", "October.")]
    cassette.script(service.stream("RetrieveAndGenerateStream", *pieces, sessionId="kb-1"), live=False)

    response = mode.call(agents.retrieve_and_generate_stream(**KNOWLEDGE_BASE))
    events = list(mode.iterate(response["stream"]))

    attributes = genai.span(f"chat {MODEL}").attributes
    assert attributes["gen_ai.conversation.id"] == response["sessionId"]
    assert attributes["gen_ai.response.time_to_first_chunk"] >= 0
    assert said(genai) == "".join(event["output"]["text"] for event in events)
