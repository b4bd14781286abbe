import pytest
from opentelemetry.trace import SpanKind

import genaitrace
from tests.bedrock import service
from tests.bedrock.service import MODEL

RESULTS = [
    {"content": {"text": "October."}, "score": 0.75, "location": {"type": "S3", "s3Location": {"uri": "s3://kb/rain"}}},
    {"content": {"text": "May."}, "location": {"type": "WEB", "webLocation": {"url": "https://kb.test/sun?key=1"}}},
]
GENERATION = {
    "inferenceConfig": {"textInferenceConfig": {"maxTokens": 50, "temperature": 0.25}},
    "guardrailConfiguration": {"guardrailId": "rail1", "guardrailVersion": "1"},
    "promptTemplate": {"textPromptTemplate": "Answer from $search_results$"},
}


@pytest.mark.parametrize("setting", ["NO_CONTENT", "SPAN_ONLY"])
def test_a_search_is_a_retrieval_whose_text_needs_capture(genai, server, mode, agents, setting):
    genaitrace.configure(capture=setting)
    server.queue(service.reply("Retrieve", {"retrievalResults": RESULTS}))

    mode.call(
        agents.retrieve(
            knowledgeBaseId="WEATHER001",
            retrievalQuery={"text": "When does it rain?"},
            retrievalConfiguration={"vectorSearchConfiguration": {"numberOfResults": 2}},
        )
    )

    span, captured = genai.span("retrieval WEATHER001"), setting == "SPAN_ONLY"
    documents = [
        {"id": "s3://kb/rain", "score": 0.75, "content": "October."},
        {"id": "https://kb.test/sun", "content": "May."},
    ]
    assert (span.kind, span.attributes["gen_ai.retrieval.top_k"]) == (SpanKind.CLIENT, 2)
    assert span.attributes.get("gen_ai.retrieval.query.text") == ("When does it rain?" if captured else None)
    assert genai.content("gen_ai.retrieval.documents") == (documents if captured else None)


@pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
def test_generating_from_a_knowledge_base_is_one_chat(genai, capture, server, mode, agents, streamed):
    source = {"knowledgeBaseId": "WEATHER001", "modelArn": MODEL, "generationConfiguration": GENERATION}
    configuration = {"type": "KNOWLEDGE_BASE", "knowledgeBaseConfiguration": source}
    params = {"input": {"text": "When?"}, "sessionId": "kb-1", "retrieveAndGenerateConfiguration": configuration}
    output = {"output": {"text": "Blocked."}}

    if streamed:
        server.queue(service.stream("RetrieveAndGenerateStream", output, {"guardrail": {"action": "INTERVENED"}}))
        list(mode.iterate(mode.call(agents.retrieve_and_generate_stream(**params))["stream"]))
    else:
        server.queue(
            service.reply("RetrieveAndGenerate", output | {"sessionId": "kb-1", "guardrailAction": "INTERVENED"})
        )
        mode.call(agents.retrieve_and_generate(**params))

    attributes = genai.span(f"chat {MODEL}").attributes
    assert attributes["aws.bedrock.knowledge_base.id"] == "WEATHER001"
    assert attributes["aws.bedrock.guardrail.id"] == "rail1"
    assert attributes["gen_ai.conversation.id"] == "kb-1"
    assert (attributes["gen_ai.request.max_tokens"], attributes["gen_ai.request.temperature"]) == (50, 0.25)
    assert attributes["gen_ai.response.finish_reasons"] == ("content_filter",)
    assert "gen_ai.usage.input_tokens" not in attributes
    assert genai.content("gen_ai.system_instructions")[0]["content"] == "Answer from $search_results$"
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [{"type": "text", "content": "Blocked."}]


def test_an_attached_document_is_recorded_by_its_size(genai, capture, server, mode, agents):
    server.queue(service.reply("RetrieveAndGenerate", {"output": {"text": "October."}, "sessionId": "kb-1"}))
    file = {"identifier": "rain.pdf", "contentType": "application/pdf", "data": b"1234"}
    source = {"modelArn": MODEL, "sources": [{"sourceType": "BYTE_CONTENT", "byteContent": file}]}
    configuration = {"type": "EXTERNAL_SOURCES", "externalSourcesConfiguration": source}

    mode.call(agents.retrieve_and_generate(input={"text": "When?"}, retrieveAndGenerateConfiguration=configuration))

    assert genai.content("gen_ai.input.messages", genai.span(f"chat {MODEL}"))[0]["parts"] == [
        {"type": "text", "content": "When?"},
        {"type": "blob", "modality": "document", "mime_type": "application/pdf", "size": 4},
    ]
