"""The routes that are GenAI work, and the hooks on the SDK's base client."""

from typing import Any, ClassVar
from urllib.parse import unquote

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.hooks.api_client import ClientHooks, Route, body_field
from genaitrace.hooks.exchange import Exchange
from genaitrace.hooks.patching import Hooks
from genaitrace.operations import kinds
from genaitrace.records import Attributes
from genaitrace_openai._completions import LegacyMapper, OpenAIChatMapper, StoredChatMapper
from genaitrace_openai._exchanges import MediaExchange, OpenAIExchange
from genaitrace_openai._flavour import Flavoured
from genaitrace_openai._media import ImageMapper, SpeechMapper, TranscriptionMapper, VideoMapper
from genaitrace_openai._providers import AZURE, MISTRAL, OPENAI, provider_of
from genaitrace_openai._responses import DecisionMapper, ResponsesMapper, StoredResponseMapper, conversation_id
from genaitrace_openai._search import EmbeddingsMapper, VectorSearchMapper
from genaitrace_openai._stream_usage import asking_for_usage


def _conversation(options: Any, _: str | None) -> Attributes:
    conversation = conversation_id(body_field(options, "conversation"))
    return {names.CONVERSATION_ID: conversation} if conversation else {}


def _stored(options: Any, path_id: str | None) -> Attributes:
    attributes: Attributes = {names.RESPONSE_ID: unquote(path_id or "")}
    if cursor := wire.code(options.params.get("starting_after")):
        attributes[names.REQUEST_STREAM_CURSOR] = cursor
    return attributes


def _store(_: Any, path_id: str | None) -> Attributes:
    return {names.DATA_SOURCE_ID: unquote(path_id or "")}


def _events(options: Any, _: str | None) -> Attributes:
    """The SDK does not know that speech can be a stream of events."""
    return {names.REQUEST_STREAM: True} if body_field(options, "stream_format") == "sse" else {}


_RESPONSE = Route(kinds.CHAT, ResponsesMapper, _conversation)
_IMAGE = Route(kinds.GENERATE_CONTENT, ImageMapper, exchange=MediaExchange)
_TRANSCRIPTION = Route(kinds.GENERATE_CONTENT, TranscriptionMapper, exchange=MediaExchange)
_VIDEO = Route(kinds.GENERATE_CONTENT, VideoMapper, exchange=MediaExchange)


class OpenAIHooks(ClientHooks):
    package = "openai"
    exchange = OpenAIExchange
    routes: ClassVar[dict[tuple[str, str], Route]] = {
        ("post", "/chat/completions"): Route(kinds.CHAT, OpenAIChatMapper),
        ("post", "/completions"): Route(kinds.TEXT_COMPLETION, LegacyMapper),
        ("post", "/responses"): _RESPONSE,
        ("post", "/responses/compact"): _RESPONSE,
        ("post", "/decisions"): Route(kinds.CHAT, DecisionMapper),
        ("get", "/responses/{id}"): Route(kinds.FETCH_RESPONSE, StoredResponseMapper, _stored),
        ("get", "/chat/completions/{id}"): Route(kinds.FETCH_RESPONSE, StoredChatMapper, _stored),
        ("post", "/embeddings"): Route(kinds.EMBEDDINGS, EmbeddingsMapper),
        ("post", "/vector_stores/{id}/search"): Route(kinds.HOSTED_RETRIEVAL, VectorSearchMapper, _store),
        ("post", "/images/generations"): _IMAGE,
        ("post", "/images/edits"): _IMAGE,
        ("post", "/images/variations"): _IMAGE,
        ("post", "/audio/speech"): Route(kinds.GENERATE_CONTENT, SpeechMapper, _events, MediaExchange),
        ("post", "/audio/transcriptions"): _TRANSCRIPTION,
        ("post", "/audio/translations"): _TRANSCRIPTION,
        ("post", "/videos"): _VIDEO,
        ("post", "/videos/edits"): _VIDEO,
        ("post", "/videos/extensions"): _VIDEO,
        ("post", "/videos/{id}/remix"): _VIDEO,
    }

    def provider(self, client: Any, host: str) -> str:
        return provider_of(client, host)

    def adjust(self, client: Any, options: Any, exchange: Exchange | None) -> Any:
        if not isinstance(exchange, OpenAIExchange):
            return options
        attributes = exchange.attributes
        provider = attributes[names.PROVIDER_NAME]
        if provider in (OPENAI, AZURE) and isinstance(exchange.mapper, Flavoured):
            exchange.mapper.served_by_openai()
        if (
            exchange.settings.stream_usage
            and isinstance(exchange.mapper, OpenAIChatMapper)
            and names.REQUEST_STREAM in attributes
            and provider != MISTRAL  # It always reports usage, and refuses fields that it does not know.
            and (asking := asking_for_usage(options)) is not None
        ):
            exchange.hides_usage = True
            return asking
        return options


def trace_requests(hooks: Hooks) -> None:
    OpenAIHooks(hooks).install()
