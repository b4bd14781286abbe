"""The hooks on the first Interactions client, which has the same design as the openai and anthropic SDKs."""

from typing import Any, ClassVar

from genaitrace.hooks.api_client import ClientHooks, Route, body_field
from genaitrace.hooks.patching import Hooks
from genaitrace.operations import kinds
from genaitrace_google_genai._interaction_calls import InteractionCall, creating, fetching, route
from genaitrace_google_genai._interactions import Interaction, StoredInteraction
from genaitrace_google_genai._providers import provider_name

_CREATE = Route(kinds.GENERATE_CONTENT, Interaction, lambda options, _: creating(body_field(options, "agent")))
_FETCH = Route(kinds.FETCH_RESPONSE, StoredInteraction, lambda options, path_id: fetching(path_id, options.params))


class _InteractionHooks(ClientHooks):
    package = "google.genai._interactions"
    routes: ClassVar[dict[tuple[str, str], Route]] = {}  # Their paths have prefixes, so `_route` finds them.
    exchange = InteractionCall

    def provider(self, client: Any, host: str) -> str:
        adapter = getattr(client, "client_adapter", None)
        return provider_name(host, adapter is not None and adapter.is_vertex_ai())

    def _route(self, method: str, url: str) -> tuple[Route | None, str | None]:
        found, interaction_id = route(method, url)
        return (_FETCH if interaction_id else _CREATE) if found else None, interaction_id


def install(hooks: Hooks) -> None:
    _InteractionHooks(hooks).install()
