import json

from genaitrace.operations import kinds
from genaitrace_google_genai import _embeddings, _generate_content, _images, _interactions
from tests.properties.samples import ARGUMENTS, IMAGE, SCHEMA, THOUGHT, WORDS, Sample
from tests.properties.samples.formats import interleaved

_CALL = {"functionCall": {"id": "c1", "name": "weather", "args": {"city": "Tromsø", "days": [1]}}}
_OTHER_PARTS = [
    {"inlineData": {"data": IMAGE, "mimeType": "image/png"}},
    {"fileData": {"fileUri": "gs://a/b.pdf", "mimeType": "application/pdf"}},
    {"executableCode": {"language": "PYTHON", "code": "plot()"}},
    {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "Done."}},
    {"toolCall": {"toolType": "URL_CONTEXT", "args": {"url": "a.test"}}},
    {"audioTranscription": {"text": "Heard."}},
]
_SCHEMA = {"type": "OBJECT", "nullable": True, "anyOf": [{"ref": "#/defs/a"}], "properties": {"a": {"minItems": "1"}}}
_RESULT = {"id": "c1", "name": "weather", "response": {"sky": "wet"}, "parts": [_OTHER_PARTS[0]]}
_REQUEST = {
    "systemInstruction": {"parts": [{"text": "Be brief."}]},
    "contents": [
        {"role": "user", "parts": [{"text": "Rain?"}, *_OTHER_PARTS[:2]]},
        {"role": "model", "parts": [_CALL]},
        {"role": "user", "parts": [{"functionResponse": _RESULT}]},
    ],
    "tools": [{"functionDeclarations": [{"name": "weather", "parameters": _SCHEMA}], "mcpServers": [{"name": "a"}]}],
    "generationConfig": {"topK": 1, "responseModalities": ["TEXT"], "responseFormat": [{"text": {"mimeType": "a/b"}}]},
}
_ENVELOPE = {
    "responseId": "r1",
    "modelVersion": "m-1",
    "usageMetadata": {
        "promptTokenCount": 12,
        "candidatesTokenCount": 9,
        "thoughtsTokenCount": 3,
        "cachedContentTokenCount": 4,
        "promptTokensDetails": [{"modality": "TEXT", "tokenCount": 12}],
        "serviceTier": "flex",
    },
}
_ENDINGS = [
    {"finishReason": "STOP", "groundingMetadata": {"webSearchQueries": ["rain"]}},
    {"finishReason": "MAX_TOKENS"},
]


def _candidate(index, *parts, **fields):
    return {"index": index, "content": {"parts": list(parts)}, **fields}


_REPLY = _ENVELOPE | {
    "candidates": [
        _candidate(0, {"text": THOUGHT, "thought": True}, {"text": WORDS}, *_OTHER_PARTS, _CALL, **_ENDINGS[0]),
        _candidate(1, {"text": "Snow, maybe."}, **_ENDINGS[1]),
    ]
}


def _events(cut):
    arguments = [{"jsonPath": "$.city", "stringValue": piece} for piece in cut("Tromsø")]
    first = [
        *({"text": piece, "thought": True} for piece in cut(THOUGHT)),
        *({"text": piece} for piece in cut(WORDS)),
        *_OTHER_PARTS,
        {"functionCall": {"id": "c1", "name": "weather", "willContinue": True}},
        *({"functionCall": {"partialArgs": [argument], "willContinue": True}} for argument in arguments),
        {"functionCall": {"partialArgs": [{"jsonPath": "$.days[0]", "numberValue": 1}]}},
    ]
    second = [{"text": piece} for piece in cut("Snow, maybe.")]
    candidates = [
        [*(_candidate(index, part) for part in parts), {"index": index, **_ENDINGS[index]}]
        for index, parts in enumerate((first, second))
    ]
    return [*({"candidates": [candidate]} for candidate in interleaved(*candidates)), _ENVELOPE]


_BLOCKED = {"promptFeedback": {"blockReason": "OTHER"}, "usageMetadata": {"promptTokenCount": 3, "totalTokenCount": 3}}
_ERROR = {"error": {"code": 500, "message": "Oops."}}
_PICTURE = {"type": "image", "data": IMAGE, "mime_type": "image/png"}
_FUNCTION = {"type": "function_call", "id": "c1", "name": "weather"}
_HOSTED = {"type": "mcp_server_tool_result", "call_id": "h1", "result": [{"type": "text", "text": "Wet."}]}
_ASK = {
    "system_instruction": "Be brief.",
    "input": [
        {"type": "user_input", "content": [{"type": "text", "text": "Rain?"}, _PICTURE]},
        _FUNCTION | {"arguments": {"city": "Oslo"}},
        {"type": "function_result", "call_id": "c1", "result": "Wet."},
    ],
    "tools": [{"type": "function", "name": "weather", "parameters": SCHEMA}, {"type": "google_search"}],
    "response_format": {"type": "text", "mime_type": "application/json"},
    "generation_config": {"temperature": 0.5},
}
_ENDING = {
    "id": "r1",
    "model": "m-1",
    "status": "completed",
    "usage": {
        "total_input_tokens": 12,
        "total_output_tokens": 9,
        "total_thought_tokens": 3,
        "input_tokens_by_modality": [{"modality": "text", "tokens": 12}],
        "grounding_tool_count": [{"type": "google_search", "count": 1}],
    },
}
_INTERACTION = _ENDING | {
    "steps": [
        {"type": "thought", "summary": [{"type": "text", "text": THOUGHT}]},
        _HOSTED,
        {"type": "model_output", "content": [{"type": "text", "text": WORDS}, _PICTURE]},
        _FUNCTION | {"arguments": json.loads(ARGUMENTS)},
    ]
}


def _steps(cut):
    thoughts = [{"type": "thought_summary", "content": {"type": "text", "text": piece}} for piece in cut(THOUGHT)]
    steps = [
        ({"type": "thought"}, thoughts),
        (_HOSTED, []),
        ({"type": "model_output"}, [*({"type": "text", "text": piece} for piece in cut(WORDS)), _PICTURE]),
        (_FUNCTION, [{"type": "arguments_delta", "arguments": piece} for piece in cut(ARGUMENTS)]),
    ]
    events = []
    for index, (step, deltas) in enumerate(steps):
        events.append({"event_type": "step.start", "index": index, "step": step})
        events += [{"event_type": "step.delta", "index": index, "delta": delta} for delta in deltas]
    return [*events, {"event_type": "interaction.completed", "interaction": _ENDING}]


_FAILED = {"id": "r1", "status": "failed", "errors": [{"code": "internal", "message": "Oops."}]}
_IMAGE = {"bytesBase64Encoded": IMAGE, "mimeType": "image/png"}
_GENERATE = kinds.GENERATE_CONTENT

SAMPLES = {
    "generate": Sample(_generate_content.GenerateContent, _REQUEST, _REPLY, _events, _GENERATE),
    "blocked": Sample(_generate_content.GenerateContent, {}, _BLOCKED, lambda cut: [_BLOCKED], _GENERATE),
    "error": Sample(_generate_content.GenerateContent, {}, _ERROR, lambda cut: [_ERROR], _GENERATE),
    "interaction": Sample(_interactions.Interaction, _ASK, _INTERACTION, _steps, _GENERATE),
    "failed": Sample(_interactions.Interaction, {}, _FAILED, lambda cut: [{"interaction": _FAILED}], _GENERATE),
    "agent": Sample(_interactions.AgentInteraction, {"input": "Rain?"}, _INTERACTION, _steps, kinds.HOSTED_AGENT),
    "stored": Sample(_interactions.StoredInteraction, {}, _INTERACTION, _steps, kinds.FETCH_RESPONSE),
    "embeddings": Sample(
        _embeddings.Embeddings,
        {"requests": [{"outputDimensionality": 2}]},
        {"embeddings": [{"values": [0.5, 0.25]}], "usageMetadata": _ENVELOPE["usageMetadata"]},
        kind=kinds.EMBEDDINGS,
    ),
    "vertex embeddings": Sample(
        _embeddings.Embeddings,
        {"parameters": {"outputDimensionality": 2}},
        {"predictions": [{"embeddings": {"values": [0.5, 0.25], "statistics": {"token_count": 3}}}]},
        kind=kinds.EMBEDDINGS,
    ),
    "images": Sample(
        _images.Images,
        {"instances": [{"prompt": "Rain.", "referenceImages": [{"referenceImage": _IMAGE}]}]},
        {"predictions": [_IMAGE | {"prompt": "Heavy rain."}, {"raiFilteredReason": "No."}]},
        kind=_GENERATE,
    ),
}
