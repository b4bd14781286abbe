"""The hooks that the openai and anthropic SDKs have in common.

Every resource method of either SDK ends in `request` on its base client, so hooks there cover `parse`, `stream()`,
raw responses, beta resources, cloud clients, and methods that were bound before we patched.
"""

import re
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from time import time_ns
from typing import Any, ClassVar, NamedTuple
from weakref import WeakKeyDictionary

from opentelemetry.context import Context, get_current

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.guard import report
from genaitrace.hooks.endpoints import server_attributes
from genaitrace.hooks.exchange import Exchange
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.operations.kinds import Kind
from genaitrace.records import Attributes


class Route(NamedTuple):
    kind: Kind
    mapper: Callable[[], Mapper]
    at_start: Callable[[Any, str | None], Attributes] | None = None
    """More attributes for the span's start, from the SDK's request options and the `{id}` in the path."""
    exchange: type[Exchange] | None = None
    """In place of the package's usual class."""


class ClientHooks:
    """A package subclasses this with its routes and its provider names, and calls `install`."""

    package: ClassVar[str]
    routes: ClassVar[Mapping[tuple[str, str], Route]]
    """By lower-case method and path. A path may have one `{id}`."""
    exchange: ClassVar[type[Exchange]] = Exchange

    def __init__(self, hooks: Hooks) -> None:
        self.hooks = hooks
        # Each installation has its own variable and key, so patches left behind by an earlier one see no calls.
        self._current: ContextVar[Exchange | None] = ContextVar("genaitrace_exchange", default=None)
        self._key = f"genaitrace.{id(self)}"
        self._endpoints: WeakKeyDictionary[Any, tuple[Any, Attributes]] = WeakKeyDictionary()
        self._patterns = [
            (method, re.compile(re.escape(path).replace(r"\{id\}", "([^/]+)")), route)
            for (method, path), route in self.routes.items()
            if "{id}" in path
        ]

    def provider(self, client: Any, host: str) -> str:
        """The provider name for this client, whose base URL has this host."""
        raise NotImplementedError

    def client_attributes(self, client: Any) -> Attributes:
        """More attributes for the start of each of this client's spans. It is asked once."""
        return {}

    def adjust(self, client: Any, options: Any, exchange: Exchange | None) -> Any:
        """The options to send for a mapped route. `exchange` is `None` when the call is not recorded."""
        return options

    def install(self) -> None:
        patch, base, streaming = self.hooks.patch, f"{self.package}._base_client:", f"{self.package}._streaming:"
        patch(base + "SyncAPIClient.request", self._wrap_request)
        patch(base + "AsyncAPIClient.request", self._wrap_async_request)
        # Runs once for each attempt, and is the first place where the body holds no generators or SDK objects.
        patch(base + "BaseClient._build_request", self._wrap_build_request)
        # Sees the httpx response of the attempt that succeeded.
        patch(base + "SyncAPIClient._process_response", self._wrap_process_response)
        patch(base + "AsyncAPIClient._process_response", self._wrap_process_response)
        # Sees each body and event decoded, which saves parsing it again. Without it, the bytes are read instead.
        if patch(base + "BaseClient._process_response_data", self._wrap_data, ("self", "data", "cast_to", "response")):
            patch(streaming + "Stream.__stream__", lambda original: self._wrap_events(original, False))
            patch(streaming + "AsyncStream.__stream__", lambda original: self._wrap_events(original, True))
        patch(streaming + "AsyncStream.close", self._wrap_close)

    def route(self, options: Any) -> tuple[Route | None, str | None]:
        """The route that a request takes, if it is mapped, and the `{id}` in its path."""
        method, path = options.method.lower(), "/" + str(options.url).partition("?")[0].lstrip("/")
        if route := self.routes.get((method, path)):
            return route, None
        for expected, pattern, route in self._patterns:
            if method == expected and (match := pattern.fullmatch(path)):
                return route, match[1]
        return None, None

    def start(self, client: Any, options: Any, stream: bool, context: Context) -> tuple[Exchange | None, Any]:
        """Start the call's exchange if it is to be recorded, and give the options to send. Never raises."""
        exchange = None
        try:
            route, path_id = self.routes.get((options.method, options.url)), None  # Most are spelt as they are listed.
            if route is None:
                route, path_id = self.route(options)
            if route is None:
                return None, options
            telemetry = self.hooks.telemetry
            if telemetry.listening(context):
                url, known = client.base_url, self._endpoints.get(client)
                if known is None or known[0] is not url:
                    known = self._endpoints[client] = url, self._endpoint(client, url)
                attributes = known[1].copy()
                if model := wire.text(body_field(options, "model")):
                    attributes[names.REQUEST_MODEL] = model
                if route.at_start is not None:
                    attributes.update(route.at_start(options, path_id))
                    stream = attributes.get(names.REQUEST_STREAM, stream)
                follower = route.exchange or self.exchange
                exchange = follower(telemetry, context, route.kind, attributes, route.mapper(), stream)
                exchange.caller = context
            options = self.adjust(client, options, exchange)
        except Exception as fault:
            report(fault)
        return exchange, options

    begin = start
    """What `request` calls. A package overrides it for calls whose exchanges it starts later, itself."""

    def _endpoint(self, client: Any, url: object) -> Attributes:
        attributes = server_attributes(str(url))
        provider = self.provider(client, attributes.get(names.SERVER_ADDRESS, ""))
        return {**attributes, names.PROVIDER_NAME: provider, **self.client_attributes(client)}

    def _wrap_request(self, original: Function) -> Function:
        current = self._current

        def request(client: Any, cast_to: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
            exchange, options = self.begin(client, options, kwargs.get("stream", False), get_current())
            # Set even to None: a request made inside another, as by a token provider, is not part of it.
            outer = current.get()
            current.set(exchange)
            try:
                if exchange is None:
                    return original(client, cast_to, options, *args, **kwargs)
                with exchange:
                    result = original(client, cast_to, options, *args, **kwargs)
            finally:
                current.set(outer)
            exchange.handed_over()
            return result

        return request

    def _wrap_async_request(self, original: Function) -> Function:
        current = self._current

        async def request(client: Any, cast_to: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
            exchange, options = self.begin(client, options, kwargs.get("stream", False), get_current())
            outer = current.get()
            current.set(exchange)
            try:
                if exchange is None:
                    return await original(client, cast_to, options, *args, **kwargs)
                with exchange:
                    result = await original(client, cast_to, options, *args, **kwargs)
            finally:
                if current.get() is exchange:  # Not so when the collector closes this coroutine from elsewhere.
                    current.set(outer)
            exchange.handed_over()
            return result

        return request

    def _wrap_build_request(self, original: Function) -> Function:
        def build_request(client: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
            if (exchange := self._current.get()) is not None and not exchange.ended:
                try:
                    exchange.attempt(options)
                except Exception as fault:
                    report(fault)
            return original(client, options, *args, **kwargs)

        return build_request

    def _wrap_process_response(self, original: Function) -> Function:
        # Serves the async client too, for which it returns the original's coroutine.
        def process_response(*args: Any, **kwargs: Any) -> Any:
            if (exchange := self._current.get()) is not None and not exchange.ended:
                try:
                    exchange.answered(kwargs["response"], kwargs["stream"], self._key)
                except Exception as fault:
                    report(fault)
            return original(*args, **kwargs)

        return process_response

    def _wrap_data(self, original: Function) -> Function:
        key = self._key

        # The parameters are spelled out because this runs for every chunk, and `**kwargs` would double its cost.
        def process_response_data(client: Any, *, data: Any, cast_to: Any, response: Any) -> Any:
            try:
                exchange = response.extensions.get(key)
            except AttributeError:  # The application's tests may build a stream on a stand-in response.
                exchange = None
            if exchange is not None:
                if exchange.parsing:
                    exchange.chunk(data)
                elif not exchange.deferred:
                    exchange.replied = True
                    exchange.reply(data)
            return original(client, data=data, cast_to=cast_to, response=response)

        return process_response_data

    def _exchange_of(self, stream: Any) -> Exchange | None:
        extensions = getattr(getattr(stream, "response", None), "extensions", None)
        return extensions.get(self._key) if type(extensions) is dict else None

    def _wrap_events(self, original: Function, is_async: bool) -> Function:
        def events(stream: Any) -> Any:
            exchange = self._exchange_of(stream)
            return original(stream) if exchange is None else exchange.read_by_sdk(original(stream), is_async)

        return events

    def _wrap_close(self, original: Function) -> Function:
        async def close(stream: Any) -> None:
            # The SDK may close its generator first, which looks to the relay like a drop at the last chunk.
            if (exchange := self._exchange_of(stream)) is not None:
                exchange.active_at = time_ns()
            await original(stream)

        return close


def body_field(options: Any, name: str) -> object:
    """A top-level field of the request, which `extra_body` may override. It may still be a generator or sentinel."""
    extra, body = options.extra_json, options.json_data
    if extra and name in extra:
        return extra[name]
    return body.get(name) if isinstance(body, dict) else None
