"""The hooks on the SDK's HTTP client, through which every request of `models` and `chats` passes.

They sit above the choice of HTTP library, so they serve httpx, httpx2, aiohttp and authorised sessions alike.
"""

import re
import sys
from collections.abc import Callable
from functools import lru_cache
from traceback import walk_stack
from typing import Any, NamedTuple

from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.guard import report
from genaitrace.hooks.endpoints import server_attributes
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.hooks.streams import async_relay, relay
from genaitrace.operations import kinds
from genaitrace.records import Attributes
from genaitrace_google_genai._embeddings import Embeddings
from genaitrace_google_genai._generate_content import GenerateContent
from genaitrace_google_genai._images import Images
from genaitrace_google_genai._providers import provider_name
from genaitrace_google_genai._requests import Request
from genaitrace_google_genai._turns import TURN, Turn, outside_turn


class Route(NamedTuple):
    kind: kinds.Kind
    mapper: Callable[[], Mapper]
    stream: bool = False


_EMBEDDINGS = Route(kinds.EMBEDDINGS, Embeddings)
_PREDICT = Route(kinds.GENERATE_CONTENT, Images)
_ROUTES = {
    "generateContent": Route(kinds.GENERATE_CONTENT, GenerateContent),
    "streamGenerateContent": Route(kinds.GENERATE_CONTENT, GenerateContent, stream=True),
    "embedContent": _EMBEDDINGS,
    "batchEmbedContents": _EMBEDDINGS,
    "predict": _PREDICT,
}
# What the SDK puts before a model's bare name.
_DEFAULT_PREFIX = re.compile(r"^(publishers/google/)?models/")


@lru_cache(256)
def _route(path: str) -> tuple[Route, str] | None:
    """The route and model of a path such as `models/gemini-2.5-flash:streamGenerateContent?alt=sse`."""
    model, _, method = path.partition("?")[0].rpartition(":")
    return (_ROUTES[method], _DEFAULT_PREFIX.sub("", model)) if method in _ROUTES else None


@lru_cache(256)
def _endpoint(url: str, is_vertex: bool | None) -> Attributes:
    attributes = server_attributes(url)
    return {names.PROVIDER_NAME: provider_name(attributes.get(names.SERVER_ADDRESS, ""), is_vertex), **attributes}


class _Transport:
    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        # We leave notes on the SDK's private request and response objects. Each installation has its own keys, so
        # patches left behind by an earlier one see nothing.
        self._route_key = sys.intern(f"genaitrace.route.{id(self)}")
        self._call_key = sys.intern(f"genaitrace.call.{id(self)}")
        self._sees_embeddings = False

    def install(self) -> None:
        patch, module = self._hooks.patch, "google.genai._api_client:"
        client = module + "BaseApiClient."
        # Only this sees the path: for a gateway, the SDK may leave it out of the URL.
        if not patch(client + "_build_request", self._wrap_build_request):
            return
        # These see the final URL and body, with the call's own `http_options` applied, and enclose all retries.
        patch(client + "_request", self._wrap_request)
        patch(client + "_async_request", self._wrap_async_request)
        # These yield a stream's chunks decoded. Further up, the SDK turns each one back into text.
        patch(module + "HttpResponse.segments", self._wrap_segments)
        patch(module + "HttpResponse.async_segments", self._wrap_async_segments)
        # These run once for each attempt. The oldest SDKs do not retry, and lack them.
        patch(client + "_request_once", self._wrap_attempt, optional=True)
        patch(client + "_async_request_once", self._wrap_async_attempt, optional=True)
        # On aiohttp, one attempt may send the request twice. This is all that the SDK calls in between.
        patch(client + "_ensure_aiohttp_ssl_ctx", self._wrap_reconnect, optional=True)
        # These see an embeddings reply decoded. Parsing its vectors again would take milliseconds.
        converters = [f"google.genai.models:_EmbedContentResponse_from_{api}" for api in ("mldev", "vertex")]
        self._sees_embeddings = all(patch(converter, self._wrap_converter, optional=True) for converter in converters)

    def _wrap_build_request(self, original: Function) -> Function:
        key = self._route_key

        def build_request(client: Any, http_method: str, path: str, *args: Any, **kwargs: Any) -> Any:
            request = original(client, http_method, path, *args, **kwargs)
            try:
                if ":" in path and (route := _route(path)):
                    setattr(request, key, route)
            except Exception as fault:
                report(fault)
            return request

        return build_request

    def _begin(self, client: Any, request: Any) -> tuple[Request | None, Turn | None, bool]:
        call, turn, stream = None, None, False
        try:
            routed = getattr(request, self._route_key, None)
            telemetry, context = self._hooks.telemetry, get_current()
            if routed is not None and telemetry.listening(context):
                route, model = routed
                if route is _PREDICT and _asks_for_embeddings(request.data):
                    route = _EMBEDDINGS
                if isinstance(found := context.get(TURN), Turn):
                    turn, model, context = found, found.model, outside_turn(context)
                attributes = {**_endpoint(request.url, client.vertexai), names.REQUEST_MODEL: model}
                stream = route.stream
                call = Request(telemetry, context, route.kind, attributes, route.mapper(), stream)
                setattr(request, self._call_key, call)
                call.request(request.data)
        except Exception as fault:
            report(fault)
        return call, turn, stream

    def _answered(self, call: Request, turn: Turn | None, stream: bool, response: Any) -> None:
        call.answered = True
        try:
            if call.recording or call.content is not None:
                call.note_headers(response.headers)
            if stream:
                response.__dict__[self._call_key] = call, turn
                call.drop_with(response)
                if turn is not None:
                    turn.follow(call)
                return
            if call.kind is kinds.EMBEDDINGS and turn is not None and self._sees_embeddings:
                turn.follow(call)
                return
            call.read_text(response.response_stream[0] if response.response_stream else "")
        except Exception as fault:
            report(fault)
        call.end()

    def _wrap_request(self, original: Function) -> Function:
        def request(client: Any, http_request: Any, *args: Any, **kwargs: Any) -> Any:
            call, turn, stream = self._begin(client, http_request)
            if call is None:
                return original(client, http_request, *args, **kwargs)
            with call:
                response = original(client, http_request, *args, **kwargs)
            self._answered(call, turn, stream, response)
            return response

        return request

    def _wrap_async_request(self, original: Function) -> Function:
        async def request(client: Any, http_request: Any, *args: Any, **kwargs: Any) -> Any:
            call, turn, stream = self._begin(client, http_request)
            if call is None:
                return await original(client, http_request, *args, **kwargs)
            with call:
                response = await original(client, http_request, *args, **kwargs)
            self._answered(call, turn, stream, response)
            return response

        return request

    def _count_attempt(self, request: Any) -> None:
        if (call := getattr(request, self._call_key, None)) is not None:
            call.attempts += 1

    def _wrap_attempt(self, original: Function) -> Function:
        def attempt(client: Any, http_request: Any, *args: Any, **kwargs: Any) -> Any:
            self._count_attempt(http_request)
            return original(client, http_request, *args, **kwargs)

        return attempt

    def _wrap_async_attempt(self, original: Function) -> Function:
        # The SDK's retry library awaits this only if it is a coroutine function.
        async def attempt(client: Any, http_request: Any, *args: Any, **kwargs: Any) -> Any:
            self._count_attempt(http_request)
            return await original(client, http_request, *args, **kwargs)

        return attempt

    def _wrap_reconnect(self, original: Function) -> Function:
        def reconnect(*args: Any, **kwargs: Any) -> Any:
            for frame, _ in walk_stack(sys._getframe()):
                if frame.f_code.co_name == "_async_request_once":
                    self._count_attempt(frame.f_locals.get("http_request"))
                    break
            return original(*args, **kwargs)

        return reconnect

    def _wrap_segments(self, original: Function) -> Function:
        def segments(response: Any) -> Any:
            call, turn = response.__dict__.pop(self._call_key, (None, None))
            if call is None:
                return original(response)
            reader = relay(original(response), call, call.chunk)
            if turn is not None:
                turn.reader = reader
            return reader

        return segments

    def _wrap_async_segments(self, original: Function) -> Function:
        def segments(response: Any) -> Any:
            call, _ = response.__dict__.pop(self._call_key, (None, None))
            return original(response) if call is None else async_relay(original(response), call, call.chunk)

        return segments

    def _wrap_converter(self, original: Function) -> Function:
        def convert(*args: Any, **kwargs: Any) -> Any:
            turn = get_current().get(TURN)
            if isinstance(turn, Turn) and (call := turn.call) is not None and not call.ended:
                # Older SDKs pass the client first.
                call.reply(next((argument for argument in args if isinstance(argument, dict)), None))
                call.end()
            return original(*args, **kwargs)

        return convert


def _asks_for_embeddings(body: object) -> bool:
    """Vertex AI serves text embeddings and Imagen from the same route."""
    instances = wire.obj(body).get("instances")
    return bool(instances) and isinstance(instances, list) and "content" in wire.obj(instances[0])


def install(hooks: Hooks) -> None:
    _Transport(hooks).install()
