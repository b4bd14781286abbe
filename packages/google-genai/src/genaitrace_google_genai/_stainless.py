"""The hooks on the first Interactions client, which has the same design as the openai and anthropic SDKs."""

from typing import Any, ClassVar

from genaitrace.hooks.api_client import ClientHooks, Route, body_field
from genaitrace.hooks.patching import Hooks
from genaitrace_google_genai import _interaction_calls as calls
from genaitrace_google_genai._providers import provider_name

_AGENT = calls.AGENT._replace(at_start=lambda options, _: calls.agent_attributes(body_field(options, "agent")))
_FETCH = calls.FETCH._replace(at_start=lambda options, path_id: calls.fetch_attributes(path_id, options.params))


class _InteractionHooks(ClientHooks):
    package = "google.genai._interactions"
    routes: ClassVar[dict[tuple[str, str], Route]] = {}  # The paths have prefixes, so `route` finds them.
    exchange = calls.InteractionCall

    def provider(self, client: Any, host: str) -> str:
        adapter = getattr(client, "client_adapter", None)
        return provider_name(host, adapter is not None and adapter.is_vertex_ai())

    def route(self, options: Any) -> tuple[Route | None, str | None]:
        found, interaction_id = calls.match(options.method, str(options.url))
        if not found:
            return None, None
        return _FETCH if interaction_id else _AGENT if body_field(options, "agent") else calls.MODEL, interaction_id


def install(hooks: Hooks) -> None:
    _InteractionHooks(hooks).install()
