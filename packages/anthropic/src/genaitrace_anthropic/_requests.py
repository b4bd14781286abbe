"""Traces the requests of every client class, and takes the place of the SDK's own span for them."""

import sys
from typing import Any, ClassVar

from opentelemetry.context import Context, get_current
from opentelemetry.trace import get_current_span

from genaitrace import names
from genaitrace.formats.anthropic_messages import MessagesMapper
from genaitrace.guard import guard, report
from genaitrace.hooks.api_client import ClientHooks, Route
from genaitrace.hooks.exchange import Exchange
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.hooks.vendors import BEDROCK, VERTEX, by_class, by_host
from genaitrace.operations import kinds
from genaitrace.records import Attributes
from genaitrace_anthropic import _native
from genaitrace_anthropic._completions import CompletionsMapper
from genaitrace_anthropic._exchange import AnthropicExchange
from genaitrace_anthropic._middleware import Attempt, Turn

_BASE_CLIENT = "anthropic._base_client"
# Foundry and the AWS and Google Cloud editions of the Claude Platform are Anthropic's own service.
_CLASSES = {"BaseBedrockClient": BEDROCK, "BaseMantleClient": BEDROCK, "BaseVertexClient": VERTEX}


class AnthropicHooks(ClientHooks):
    package = "anthropic"
    exchange = AnthropicExchange
    # The cloud clients rewrite these paths only after the hooks have seen them.
    routes: ClassVar = {
        ("post", "/v1/messages"): Route(kinds.CHAT, MessagesMapper),
        ("post", "/v1/complete"): Route(kinds.TEXT_COMPLETION, CompletionsMapper),
    }

    def provider(self, client: Any, host: str) -> str:
        return by_class(client, _CLASSES) or by_host(host) or "anthropic"

    def client_attributes(self, client: Any) -> Attributes:
        conversation = _native.conversation_id(client)
        return {names.CONVERSATION_ID: conversation} if conversation else {}

    def install(self) -> None:
        patch, module = self.hooks.patch, sys.modules[_BASE_CLIENT]
        self._sees_attempts = False
        # Came with middleware, and is where every request goes once it has passed the chain.
        if hasattr(module.SyncAPIClient, "_attempt_request"):
            self._sees_attempts = True
            patch(f"{_BASE_CLIENT}:SyncAPIClient._attempt_request", self._wrap_attempt)
            patch(f"{_BASE_CLIENT}:AsyncAPIClient._attempt_request", self._wrap_async_attempt)
            patch(f"{_BASE_CLIENT}:SyncAPIClient.request", self._wrap_turn)
            patch(f"{_BASE_CLIENT}:AsyncAPIClient.request", self._wrap_async_turn)
        if hasattr(module.BaseClient, "open_telemetry"):
            patch(f"{_BASE_CLIENT}:start_api_call_span", self._wrap_native_span)
        super().install()

    def begin(self, client: Any, options: Any, stream: bool, context: Context) -> tuple[Exchange | None, Any]:
        if self._sees_attempts and getattr(client, "_middleware", None):
            return None, options
        return self.start(client, options, stream, context)

    def _wrap_native_span(self, original: Function) -> Function:
        def start_api_call_span(tracer: Any, base_url: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
            with guard:
                if self._current.get() is not None or self._stands_in(options, get_current()):
                    return None
            return original(tracer, base_url, options, *args, **kwargs)

        return start_api_call_span

    def _stands_in(self, options: Any, context: Context) -> bool:
        if self.route(options)[0] is None:
            return _native.silenced(self.hooks, context)
        return _native.replaced(self.hooks, context)

    def _turn(self, client: Any, options: Any) -> tuple[Turn | None, Any]:
        if getattr(client, "_middleware", None) and not self.hooks.removed:
            with guard:
                turn = Turn(get_current())
                return turn, turn.marked(options, self._key)
        return None, options

    def _wrap_turn(self, original: Function) -> Function:
        def request(client: Any, cast_to: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
            turn, options = self._turn(client, options)
            if turn is None:
                return original(client, cast_to, options, *args, **kwargs)
            with turn:
                return original(client, cast_to, options, *args, **kwargs)

        return request

    def _wrap_async_turn(self, original: Function) -> Function:
        async def request(client: Any, cast_to: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
            turn, options = self._turn(client, options)
            if turn is None:
                return await original(client, cast_to, options, *args, **kwargs)
            with turn:
                return await original(client, cast_to, options, *args, **kwargs)

        return request

    def _prepare_attempt(self, client: Any, options: Any, keywords: dict[str, Any]) -> Attempt | None:
        """Start the span of a request that has passed middleware, and have the SDK send any request's `traceparent`."""
        attempt = None
        try:
            exchange, context = self._current.get(), None
            if exchange is None and getattr(client, "_middleware", None):
                # These options are the SDK's own copy. Middleware that made them anew has lost the turn.
                turn = vars(options).pop(self._key, None) or Turn(get_current())
                context, stream = turn.context, keywords.get("stream", False)
                if exchange := turn.retried(options) or self.start(client, options, stream, context)[0]:
                    attempt = Attempt(turn, exchange)
                    exchange.attempt(options)
            caller = (context or get_current()) if exchange is None else exchange.caller
            if keywords.get("call", False) is None and _native.propagates(client, options, caller):
                if exchange is not None:
                    keywords["call"] = _native.Propagation(exchange.span)
                elif _native.silenced(self.hooks, caller):
                    keywords["call"] = _native.Propagation(get_current_span(caller))
        except Exception as fault:
            report(fault)
        return attempt

    def _finish_attempt(self, attempt: Attempt, client: Any, result: Any, keywords: dict[str, Any]) -> None:
        try:
            attempt.answered(client, result[0], keywords.get("stream", False), self._key)
        except Exception as fault:
            report(fault)
            attempt.exchange.end()

    def _wrap_attempt(self, original: Function) -> Function:
        def attempt_request(client: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
            if (attempt := self._prepare_attempt(client, options, kwargs)) is None:
                return original(client, options, *args, **kwargs)
            with attempt:
                result = original(client, options, *args, **kwargs)
            self._finish_attempt(attempt, client, result, kwargs)
            return result

        return attempt_request

    def _wrap_async_attempt(self, original: Function) -> Function:
        async def attempt_request(client: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
            if (attempt := self._prepare_attempt(client, options, kwargs)) is None:
                return await original(client, options, *args, **kwargs)
            with attempt:
                result = await original(client, options, *args, **kwargs)
            self._finish_attempt(attempt, client, result, kwargs)
            return result

        return attempt_request


def trace_requests(hooks: Hooks) -> None:
    AnthropicHooks(hooks).install()
