import base64

from genaitrace.operations import kinds
from genaitrace_openai import _completions, _media, _responses, _search
from tests.properties.samples import ARGUMENTS, IMAGE, IMAGE_URL, SCHEMA, THOUGHT, WORDS, Sample
from tests.properties.samples.formats import (
    CHAT_ENVELOPE,
    CHAT_REPLY,
    CHAT_REQUEST,
    CHAT_USAGE,
    chat_events,
    interleaved,
)

_VENDORS = {
    "mistral": {"content": [{"type": "thinking", "thinking": [{"text": THOUGHT}]}, {"type": "text", "text": WORDS}]},
    "openrouter": {
        "reasoning_details": [{"type": "reasoning.text", "text": THOUGHT}],
        "images": [{"type": "image_url", "image_url": {"url": IMAGE_URL}}],
    },
    "groq": {"executed_tools": [{"index": 0, "type": "search", "arguments": ARGUMENTS, "output": "Wet."}]},
    "audio": {"audio": {"id": "a1", "data": IMAGE, "transcript": WORDS}},
    "function call": {"function_call": {"name": "weather", "arguments": ARGUMENTS}},
}


def _vendor(message):
    def body(field):
        return {"id": "r1", "choices": [{field: message, "finish_reason": "stop"}], "x_groq": {"usage": CHAT_USAGE}}

    return Sample(_completions.OpenAIChatMapper, {}, body("message"), lambda cut: [body("delta")])


def _legacy_events(cut):
    choices = [
        [*({"index": index, "text": piece} for piece in cut(WORDS)), {"index": index, "finish_reason": "length"}]
        for index in range(2)
    ]
    return [*(CHAT_ENVELOPE | {"choices": [choice]} for choice in interleaved(*choices)), {"usage": CHAT_USAGE}]


_USAGE = {
    "input_tokens": 12,
    "output_tokens": 9,
    "input_tokens_details": {"cached_tokens": 4},
    "output_tokens_details": {"reasoning_tokens": 3},
}
_CALL = {"type": "function_call", "call_id": "c1", "name": "weather", "arguments": ARGUMENTS}
_MEDIA = [{"type": "input_image", "image_url": IMAGE_URL}, {"type": "input_file", "file_id": "file_1"}]
_ASK = {
    "instructions": "Be brief.",
    "input": [
        {"role": "user", "content": [{"type": "input_text", "text": "Rain?"}, *_MEDIA]},
        _CALL,
        {"type": "function_call_output", "call_id": "c1", "output": _MEDIA},
        {"type": "computer_call_output", "call_id": "c2", "output": {"type": "computer_screenshot", "file_id": "f"}},
        {"type": "compaction", "id": "k1"},
    ],
    "tools": [{"type": "namespace", "tools": [{"type": "function", "name": "weather", "parameters": SCHEMA}]}],
    "prompt": {"id": "p1", "version": "2", "variables": {"city": "Oslo", "map": _MEDIA[0]}},
    "text": {"format": {"type": "json_schema"}},
    "max_output_tokens": 64,
}
# Each item, the event that streams it, and the text that those events carry.
_GROWING = [
    ({"type": "reasoning", "summary": [{"type": "summary_text", "text": THOUGHT}]}, "reasoning_summary_text", THOUGHT),
    (
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": WORDS}]},
        "output_text",
        WORDS,
    ),
    (_CALL, "function_call_arguments", ARGUMENTS),
    (
        {"type": "custom_tool_call", "call_id": "c2", "name": "sql", "input": "SELECT"},
        "custom_tool_call_input",
        "SELECT",
    ),
]
_HOSTED = [
    {"type": "web_search_call", "id": "h1", "action": {"type": "search", "query": "rain"}},
    {"type": "file_search_call", "id": "h2", "queries": ["rain"], "results": [{"file_id": "file_1"}]},
    {"type": "code_interpreter_call", "id": "h3", "code": "plot()", "outputs": [{"type": "image", "url": IMAGE_URL}]},
    {"type": "image_generation_call", "id": "h4", "result": IMAGE, "output_format": "png"},
    {"type": "mcp_call", "id": "h5", "name": "ask", "server_label": "wiki", "arguments": ARGUMENTS, "output": "Wet."},
    {"type": "mcp_list_tools", "id": "h6", "tools": [{"name": "ask"}]},
    {"type": "shell_call", "call_id": "h7", "environment": {"type": "local"}, "action": {"commands": ["ls"]}},
]
_ENDING = {"id": "r1", "model": "m-1", "status": "completed", "usage": _USAGE, "conversation": {"id": "v1"}}
_RESPONSE = _ENDING | {"output": [item for item, _, _ in _GROWING]}


def _response_events(cut):
    """With no item done and no output in the last event, so that only the deltas tell."""
    events = [{"type": "response.created", "response": {"id": "r1", "status": "in_progress"}}]
    for index, (item, kind, text) in enumerate(_GROWING):
        empty = {key: value for key, value in item.items() if key not in ("summary", "content", "arguments", "input")}
        events.append({"type": "response.output_item.added", "output_index": index, "item": empty})
        events += [{"type": f"response.{kind}.delta", "output_index": index, "delta": piece} for piece in cut(text)]
    return [*events, {"type": "response.completed", "response": _ENDING}]


def _whole_items(reply):
    items = [{"type": "response.output_item.done", "output_index": i, "item": x} for i, x in enumerate(reply["output"])]
    return reply, lambda cut: [*items, {"type": f"response.{reply['status']}", "response": reply}]


def _speech_events(cut):
    sounds = [base64.b64encode(piece.encode()).decode() for piece in cut(WORDS)]
    deltas = [{"type": "speech.audio.delta", "audio": sound} for sound in sounds]
    return [*deltas, {"type": "speech.audio.done", "usage": _USAGE}]


_FAILED = {"id": "r1", "status": "failed", "error": {"code": "server_error", "message": "Oops."}, "output": []}
_CUT_SHORT = _ENDING | {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}, "output": []}
_PICTURE = {"output_format": "png", "usage": _USAGE}
_MEDIA_KIND = kinds.GENERATE_CONTENT

SAMPLES = {
    "chat": Sample(_completions.OpenAIChatMapper, CHAT_REQUEST, CHAT_REPLY, chat_events),
    **{name: _vendor(message) for name, message in _VENDORS.items()},
    "stored chat": Sample(_completions.StoredChatMapper, {}, CHAT_REPLY, kind=kinds.FETCH_RESPONSE),
    "completions": Sample(
        _completions.LegacyMapper,
        {"prompt": ["Rain?", "Wind?"]},
        CHAT_ENVELOPE | {"choices": [{"text": WORDS, "finish_reason": "length"}] * 2, "usage": CHAT_USAGE},
        _legacy_events,
        kinds.TEXT_COMPLETION,
    ),
    "responses": Sample(_responses.ResponsesMapper, _ASK, _RESPONSE, _response_events),
    "hosted tools": Sample(_responses.ResponsesMapper, {}, *_whole_items(_ENDING | {"output": _HOSTED})),
    "failed": Sample(_responses.ResponsesMapper, {}, *_whole_items(_FAILED)),
    "cut short": Sample(_responses.ResponsesMapper, {}, *_whole_items(_CUT_SHORT)),
    "stored response": Sample(
        _responses.StoredResponseMapper,
        {},
        *_whole_items(_ENDING | {"output": [_CALL], "instructions": "Be brief.", "tools": _ASK["tools"]}),
        kinds.FETCH_RESPONSE,
    ),
    "decision": Sample(
        _responses.DecisionMapper,
        {"input": "Rain?", "questions": [{"instructions": "Is it wet?"}]},
        _ENDING | {"answers": [{"choice": "yes"}]},
    ),
    "embeddings": Sample(
        _search.EmbeddingsMapper,
        {"encoding_format": "float"},
        {"model": "m-1", "data": [{"embedding": [0.5, 0.25]}], "usage": {"prompt_tokens": 3}},
        kind=kinds.EMBEDDINGS,
    ),
    "search": Sample(
        _search.VectorSearchMapper,
        {"query": "Rain?", "max_num_results": 2},
        {"data": [{"file_id": "file_1", "score": 0.5, "content": [{"text": "Wet."}]}]},
        kind=kinds.HOSTED_RETRIEVAL,
    ),
    "image": Sample(
        _media.ImageMapper,
        {"prompt": "Rain.", "images": [{"image_url": IMAGE_URL}]},
        {"data": [{"b64_json": IMAGE}], **_PICTURE},
        lambda cut: [
            *({"type": "image_generation.partial_image", "b64_json": IMAGE} for _ in cut(WORDS)),
            {"type": "image_generation.completed", "b64_json": IMAGE, **_PICTURE},
        ],
        _MEDIA_KIND,
    ),
    "speech": Sample(
        _media.SpeechMapper, {"input": "Rain.", "instructions": "Calm."}, None, _speech_events, _MEDIA_KIND
    ),
    "transcription": Sample(
        _media.TranscriptionMapper,
        {"prompt": "Weather."},
        {"text": WORDS, "usage": {"type": "duration", "seconds": 2}},
        lambda cut: [
            *({"type": "transcript.text.delta", "delta": piece} for piece in cut(WORDS)),
            {"type": "transcript.text.done", "usage": {"type": "duration", "seconds": 2}},
        ],
        _MEDIA_KIND,
    ),
    "video": Sample(_media.VideoMapper, {"prompt": "Rain."}, {"id": "v1", "model": "m-1"}, kind=_MEDIA_KIND),
}
