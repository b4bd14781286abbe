"""The hooks on the current Interactions client, which bypasses the SDK's own HTTP client and speaks to httpx."""

from typing import Any

from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.guard import guard
from genaitrace.hooks.endpoints import server_attributes
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.hooks.raw_body import decoded
from genaitrace_google_genai import _interaction_calls as calls
from genaitrace_google_genai._interaction_calls import InteractionCall
from genaitrace_google_genai._providers import provider_name


class _InteractionHooks:
    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self._key = f"genaitrace.{id(self)}"

    def install(self) -> None:
        patch, package = self._hooks.patch, "google.genai._gaos."
        # Every method ends here, raw and streaming responses included, once for each continuation and with its retries.
        patch(package + "basesdk:BaseSDK.do_request", self._wrap_request)
        patch(package + "basesdk:AsyncBaseSDK.do_request_async", self._wrap_async_request)
        # These run once for each attempt.
        patch(package + "_hooks.asyncsdkhooks:AsyncSDKHooks.before_request", self._wrap_attempt)
        patch(package + "_hooks.sdkhooks:SDKHooks.before_request", self._wrap_attempt)

    def _begin(self, resource: Any, request: Any) -> InteractionCall | None:
        call, telemetry, context = None, self._hooks.telemetry, get_current()
        with guard:
            found, interaction_id = calls.match(request.method, request.url.path)
            if not (found and telemetry.listening(context)):
                return None
            attributes = server_attributes(str(request.url))
            # Newer SDKs keep their own client under this private name. Only Vertex AI has projects in its paths.
            is_vertex = getattr(getattr(resource, "_api_client", None), "vertexai", None)
            is_vertex = is_vertex or "/projects/" in request.url.path
            attributes[names.PROVIDER_NAME] = provider_name(request.url.host, is_vertex)
            body = wire.obj(decoded(request.content))
            if interaction_id:
                route, more = calls.FETCH, calls.fetch_attributes(interaction_id, request.url.params)
            elif more := calls.agent_attributes(body.get("agent")):
                route = calls.AGENT
            else:
                model = wire.text(body.get("model"))
                route, more = calls.MODEL, {names.REQUEST_MODEL: model} if model else {}
            stream = body.get("stream") is True or request.url.params.get("stream") == "true"
            call = InteractionCall(telemetry, context, route.kind, attributes | more, route.mapper(), stream)
            call.request(body)
            vars(request)[self._key] = call
        return call

    def _answered(self, call: InteractionCall, request: Any, response: Any) -> None:
        vars(request).pop(self._key, None)
        with guard:
            if response.is_error:  # The SDK raises later, once it has read the body.
                call.refused(response.status_code)
            # A stream that a custom transport has buffered arrives closed, yet the SDK reads it like any other.
            call.answered(response, names.REQUEST_STREAM in call.attributes and not response.is_error, self._key)
        call.handed_over()

    def _wrap_request(self, original: Function) -> Function:
        def do_request(resource: Any, *args: Any, **kwargs: Any) -> Any:
            if (call := self._begin(resource, kwargs.get("request"))) is None:
                return original(resource, *args, **kwargs)
            with call:
                response = original(resource, *args, **kwargs)
            self._answered(call, kwargs["request"], response)
            return response

        return do_request

    def _wrap_async_request(self, original: Function) -> Function:
        async def do_request(resource: Any, *args: Any, **kwargs: Any) -> Any:
            if (call := self._begin(resource, kwargs.get("request"))) is None:
                return await original(resource, *args, **kwargs)
            with call:
                response = await original(resource, *args, **kwargs)
            self._answered(call, kwargs["request"], response)
            return response

        return do_request

    def _wrap_attempt(self, original: Function) -> Function:
        # Serves the async client too, for which it returns the original's coroutine.
        def before_request(sdk_hooks: Any, hook_ctx: Any, request: Any) -> Any:
            if (call := getattr(request, self._key, None)) is not None:
                call.attempts += 1
                if call.attempts > 1:
                    call.record.attributes[names.RETRY_COUNT] = call.attempts - 1
            return original(sdk_hooks, hook_ctx, request)

        return before_request


def install(hooks: Hooks) -> None:
    _InteractionHooks(hooks).install()
