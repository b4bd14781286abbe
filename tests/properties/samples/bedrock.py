import json

from genaitrace.formats.anthropic_messages import MessagesMapper
from genaitrace.operations import kinds
from genaitrace_bedrock import _agents, _cohere, _completions, _converse, _embeddings, _images, _knowledge_bases
from genaitrace_bedrock._openai_shaped import OpenAIShapedMapper
from tests.properties.samples import ARGUMENTS, IMAGE, SCHEMA, THOUGHT, WORDS, Sample, formats

INVOKE = ("InvokeModel", "InvokeModelWithResponseStream")
_USE = {"toolUseId": "c1", "name": "weather"}
_MESSAGES = [
    {
        "role": "user",
        "content": [
            {"text": "Rain?"},
            {"image": {"format": "png", "source": {"bytes": IMAGE}}},
            {"document": {"format": "pdf", "source": {"s3Location": {"uri": "s3://a/b.pdf"}}}},
            {"guardContent": {"text": {"text": "Guarded."}}},
        ],
    },
    {"role": "assistant", "content": [{"toolUse": _USE | {"input": {"city": "Oslo"}}}]},
    {
        "role": "user",
        "content": [{"toolResult": {"toolUseId": "c1", "content": [{"json": {"a": 1}}, {"text": "Wet."}]}}],
    },
]
_CONVERSE = {
    "modelId": "arn:aws:bedrock:us-east-1:1:prompt/P1:2",
    "system": [{"text": "Be brief."}],
    "messages": _MESSAGES,
    "toolConfig": {"tools": [{"toolSpec": {"name": "weather", "inputSchema": {"json": SCHEMA}}}, {"systemTool": {}}]},
    "inferenceConfig": {"maxTokens": 64},
    "promptVariables": {"city": {"text": "Oslo"}},
}
_METADATA = {
    "usage": {
        "inputTokens": 12,
        "outputTokens": 9,
        "cacheReadInputTokens": 4,
        "cacheWriteInputTokens": 2,
        "cacheDetails": [{"ttl": "1h", "inputTokens": 2}],
    },
    "serviceTier": {"type": "flex"},
    "trace": {"promptRouter": {"invokedModelId": "m-1"}},
}
_BLOCKS = [
    {"reasoningContent": {"reasoningText": {"text": THOUGHT}}},
    {"text": WORDS},
    {"toolResult": {"toolUseId": "h1", "content": [{"text": "Found."}]}},
    {"toolUse": _USE | {"input": json.loads(ARGUMENTS)}},
]
_ANSWER = {"output": {"message": {"content": _BLOCKS}}, "stopReason": "tool_use", **_METADATA}


def _converse_events(cut):
    blocks = [
        (None, [{"reasoningContent": {"text": piece}} for piece in cut(THOUGHT)]),
        (None, [{"text": piece} for piece in cut(WORDS)]),
        ({"toolResult": {"toolUseId": "h1"}}, [{"toolResult": [{"text": piece}]} for piece in cut("Found.")]),
        ({"toolUse": _USE}, [{"toolUse": {"input": piece}} for piece in cut(ARGUMENTS)]),
    ]
    events = [{"messageStart": {"role": "assistant"}}]
    for index, (start, deltas) in enumerate(blocks):
        events += [{"contentBlockStart": {"contentBlockIndex": index, "start": start}}] if start else []
        events += [{"contentBlockDelta": {"contentBlockIndex": index, "delta": delta}} for delta in deltas]
    return [*events, {"messageStop": {"stopReason": "tool_use"}}, {"metadata": _METADATA}]


def _completion(make, reason, request=None):
    """A family whose chunks have the shape of its reply."""
    return Sample(
        _completions.CompletionMapper,
        request or {"prompt": "Rain?", "max_tokens": 9},
        make(WORDS, reason),
        lambda cut: [*(make(piece, None) for piece in cut(WORDS)), make("", reason)],
        kinds.TEXT_COMPLETION,
        INVOKE,
    )


_COHERE_CALLS = [{"name": "weather", "parameters": {"city": "Oslo"}}]
_COHERE_ASK = {
    "message": "Rain?",
    "preamble": "Be brief.",
    "chat_history": [{"role": "CHATBOT", "message": "Looking.", "tool_calls": _COHERE_CALLS}],
    "tool_results": [{"outputs": [{"sky": "wet"}]}],
    "tools": [{"name": "weather", "parameter_definitions": {"city": {"type": "str", "required": True}}}],
}
_COHERE_REPLY = {
    "response_id": "r1",
    "text": WORDS,
    "tool_calls": _COHERE_CALLS,
    "finish_reason": "COMPLETE",
    "meta": {"billed_units": {"input_tokens": 12, "output_tokens": 9}},
}
_AGENT_ASK = {
    "agentId": "A1",
    "sessionId": "s1",
    "inputText": "Rain?",
    "instruction": "Be brief.",
    "actionGroups": [
        {"functionSchema": {"functions": [{"name": "weather", "parameters": {"city": {"type": "string"}}}]}}
    ],
    "knowledgeBases": [{"knowledgeBaseId": "K1"}],
    "sessionState": {
        "invocationId": "c1",
        "conversationHistory": {"messages": [{"role": "user", "content": [{"text": "Hello."}]}]},
        "returnControlInvocationResults": [{"functionResult": {"responseBody": {"TEXT": {"body": "Wet."}}}}],
        "files": [{"source": {"byteContent": {"data": b"a,b", "mediaType": "text/csv"}}}],
    },
}


def _agent_events(cut):
    step = {"modelInvocationOutput": {"metadata": {"usage": {"inputTokens": 12, "outputTokens": 9}}}}
    body = {"content": {"application/json": {"properties": [{"name": "days", "value": "2"}]}}}
    inputs = [
        {"functionInvocationInput": {"function": "weather", "parameters": [{"name": "city", "value": "Oslo"}]}},
        {"apiInvocationInput": {"httpMethod": "GET", "apiPath": "/rain", "requestBody": body}},
    ]
    return [
        {"trace": {"agentVersion": "3", "trace": {"orchestrationTrace": step}}},
        *({"chunk": {"bytes": piece}} for piece in cut(WORDS.encode())),
        {"files": {"files": [{"bytes": b"a,b", "type": "text/csv"}]}},
        {"returnControl": {"invocationId": "c2", "invocationInputs": inputs}},
    ]


_SOURCES = {
    "modelArn": "m",
    "sources": [{"s3Location": {"uri": "s3://a/b.pdf"}}],
    "generationConfiguration": {
        "promptTemplate": {"textPromptTemplate": "Be brief."},
        "inferenceConfig": {"textInferenceConfig": {"maxTokens": 64}},
    },
}
_TITAN_ASK = {"inputText": "Rain?", "textGenerationConfig": {"maxTokenCount": 9}}

SAMPLES = {
    "converse": Sample(
        _converse.ConverseMapper, _CONVERSE, _ANSWER, _converse_events, aws=("Converse", "ConverseStream")
    ),
    "nova": Sample(_converse.NovaMapper, {"messages": _MESSAGES[:1]}, _ANSWER, _converse_events, aws=INVOKE),
    "claude": Sample(
        MessagesMapper,
        {"anthropic_version": "1", "messages": [{"role": "user", "content": "Rain?"}]},
        short := formats.CLAUDE_REPLY | {"content": formats.CLAUDE_REPLY["content"][-2:]},
        lambda cut: formats.claude_events(cut, short),
        aws=INVOKE,
    ),
    "openai": Sample(
        OpenAIShapedMapper,
        {"messages": [{"role": "user", "content": "Rain?"}]},
        formats.CHAT_REPLY,
        formats.chat_events,
        aws=INVOKE,
    ),
    "command r": Sample(
        _cohere.CohereChatMapper,
        _COHERE_ASK,
        _COHERE_REPLY,
        lambda cut: [
            *({"event_type": "text-generation", "text": piece} for piece in cut(WORDS)),
            {"event_type": "stream-end", "response": _COHERE_REPLY},
        ],
        aws=INVOKE,
    ),
    "titan": _completion(
        lambda text, end: {"results": [{"outputText": text, "completionReason": end}]}, "LENGTH", _TITAN_ASK
    ),
    "llama": _completion(lambda text, end: {"generation": text, "stop_reason": end, "prompt_token_count": 3}, "stop"),
    "mistral": _completion(lambda text, end: {"outputs": [{"text": text, "stop_reason": end}]}, "length"),
    "jurassic": _completion(
        lambda text, end: {"id": 1, "completions": [{"data": {"text": text}, "finishReason": {"reason": end}}]},
        "length",
    ),
    "embeddings": Sample(
        _embeddings.EmbeddingsMapper,
        {"inputText": "Rain?", "dimensions": 2, "embeddingTypes": ["float"]},
        {"embedding": [0.5, 0.25], "inputTextTokenCount": 3},
        kind=kinds.EMBEDDINGS,
        aws=INVOKE,
    ),
    "images": Sample(
        _images.ImageMapper,
        {"textToImageParams": {"text": "Rain."}, "imageGenerationConfig": {"seed": 1}},
        {"images": [IMAGE]},
        kind=kinds.GENERATE_CONTENT,
        aws=INVOKE,
    ),
    "agent": Sample(_agents.AgentMapper, _AGENT_ASK, None, _agent_events, kinds.HOSTED_AGENT, ("InvokeAgent",)),
    "retrieve": Sample(
        _knowledge_bases.RetrieveMapper,
        {"knowledgeBaseId": "K1", "retrievalQuery": {"text": "Rain?"}},
        {
            "retrievalResults": [
                {"content": {"text": "Wet."}, "score": 0.5, "location": {"s3Location": {"uri": "s3://a"}}}
            ]
        },
        kind=kinds.HOSTED_RETRIEVAL,
        aws=("Retrieve",),
    ),
    "retrieve and generate": Sample(
        _knowledge_bases.GenerateMapper,
        {"input": {"text": "Rain?"}, "retrieveAndGenerateConfiguration": {"externalSourcesConfiguration": _SOURCES}},
        {"output": {"text": WORDS}, "guardrailAction": "INTERVENED"},
        lambda cut: [*({"output": {"text": piece}} for piece in cut(WORDS)), {"guardrail": {"action": "INTERVENED"}}],
        aws=("RetrieveAndGenerate", "RetrieveAndGenerateStream"),
    ),
}
