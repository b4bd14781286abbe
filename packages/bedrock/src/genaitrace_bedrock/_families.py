"""Tells model families apart. A model id may be an opaque ARN, so the JSON's shape comes first and the id second."""

from genaitrace.formats import wire
from genaitrace.formats.anthropic_messages import MessagesMapper
from genaitrace.formats.mapper import Mapper
from genaitrace.formats.wire import Json
from genaitrace.operations import kinds
from genaitrace_bedrock._cohere import CohereChatMapper
from genaitrace_bedrock._completions import CompletionMapper
from genaitrace_bedrock._converse import NovaMapper
from genaitrace_bedrock._embeddings import EmbeddingsMapper
from genaitrace_bedrock._images import ImageMapper
from genaitrace_bedrock._openai_shaped import OpenAIShapedMapper

Family = tuple[kinds.Kind, type[Mapper]]

_ANTHROPIC: Family = (kinds.CHAT, MessagesMapper)
_NOVA: Family = (kinds.CHAT, NovaMapper)
_OPENAI: Family = (kinds.CHAT, OpenAIShapedMapper)
_COHERE: Family = (kinds.CHAT, CohereChatMapper)
_COMPLETION: Family = (kinds.TEXT_COMPLETION, CompletionMapper)
_EMBEDDINGS: Family = (kinds.EMBEDDINGS, EmbeddingsMapper)
_IMAGES: Family = (kinds.GENERATE_CONTENT, ImageMapper)
_UNKNOWN: Family = (kinds.CHAT, Mapper)
EITHER_TITAN: Family = (kinds.EMBEDDINGS, EmbeddingsMapper)
"""Titan's text and embeddings models both take `inputText` alone. Embeddings are the likelier."""

# In each table the first match counts.
_BY_CERTAIN_NAME = {"embed": _EMBEDDINGS, "stability.": _IMAGES, "nova-canvas": _IMAGES, "titan-image": _IMAGES}
_BY_FIELD = {
    "message": _COHERE,
    "chat_history": _COHERE,
    "input_type": _EMBEDDINGS,
    "prompt": _COMPLETION,
    "inputs": _COMPLETION,
    "textGenerationConfig": _COMPLETION,
    "texts": _EMBEDDINGS,
    "inputImage": _EMBEDDINGS,
    "singleEmbeddingParams": _EMBEDDINGS,
    "imageGenerationConfig": _IMAGES,
    "textToImageParams": _IMAGES,
    "text_prompts": _IMAGES,
}
_BY_NAME = dict.fromkeys(
    ("titan-t", "meta.llama", "ai21.j2", "command-text", "command-light", "mistral-7b", "mixtral"), _COMPLETION
)
_BY_REPLY_FIELD: dict[str, type[Mapper]] = {
    **dict.fromkeys(("stopReason", "messageStart", "contentBlockDelta"), NovaMapper),
    **dict.fromkeys(("response_id", "event_type"), CohereChatMapper),
    **dict.fromkeys(("results", "completions", "generations", "outputs"), CompletionMapper),
    **dict.fromkeys(("outputText", "completion", "generation", "generated_text", "is_finished"), CompletionMapper),
}


def of_request(body: Json, model: str, stream: bool) -> Family:
    if "messages" in body:
        return _chat_family(body, model)
    for table, among in ((_BY_CERTAIN_NAME, model), (_BY_FIELD, body), (_BY_NAME, model)):
        for key, family in table.items():
            if key in among:
                return family
    if "inputText" in body:
        return _COMPLETION if stream else EITHER_TITAN
    return _UNKNOWN


def _chat_family(body: Json, model: str) -> Family:
    if "anthropic_version" in body or "anthropic." in model:
        return _ANTHROPIC
    if "schemaVersion" in body or "inferenceConfig" in body or "amazon.nova" in model:
        return _NOVA
    block = _first(_first(body["messages"]).get("content"))
    return _NOVA if block and "type" not in block else _OPENAI


def of_reply(body: Json) -> type[Mapper] | None:
    """The mapper for a reply or a stream's first chunk, if its shape is known."""
    if body.get("type") in ("message", "message_start"):
        return MessagesMapper
    if choice := _first(body.get("choices")):
        return OpenAIShapedMapper if "message" in choice or "delta" in choice else CompletionMapper
    return next((mapper for field, mapper in _BY_REPLY_FIELD.items() if field in body), None)


def _first(items: object) -> Json:
    return wire.obj(items[0]) if isinstance(items, list) and items else {}
