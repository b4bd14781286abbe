"""The hook on botocore's and aiobotocore's clients."""

from functools import lru_cache
from typing import Any

from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.guard import report
from genaitrace.hooks.endpoints import server_attributes
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.records import Attributes
from genaitrace_bedrock._bodies import end_unread
from genaitrace_bedrock._calls import AwsCall
from genaitrace_bedrock._routes import ROUTES
from genaitrace_bedrock._vocabulary import PROVIDER


def install(hooks: Hooks, is_async: bool) -> None:
    # Every method of every client ends here, above the retries. botocore's public events would not do: they cannot
    # keep a span current, and a call that fails validation fires no closing event.
    if is_async:
        hooks.patch("aiobotocore.client:AioBaseClient._make_api_call", lambda original: _wrap_async(hooks, original))
    else:
        hooks.patch("botocore.client:BaseClient._make_api_call", lambda original: _wrap(hooks, original))


def _wrap(hooks: Hooks, original: Function) -> Function:
    def make_api_call(self: Any, operation_name: str, api_params: Any) -> Any:
        if operation_name not in ROUTES or (call := _begin(hooks, self, operation_name, api_params)) is None:
            return original(self, operation_name, api_params)
        with call:
            response = original(self, operation_name, api_params)
        call.returned(response)
        return response

    return make_api_call


def _wrap_async(hooks: Hooks, original: Function) -> Function:
    async def make_api_call(self: Any, operation_name: str, api_params: Any) -> Any:
        if operation_name not in ROUTES or (call := _begin(hooks, self, operation_name, api_params)) is None:
            return await original(self, operation_name, api_params)
        with call:
            response = await original(self, operation_name, api_params)
        call.returned(response)
        return response

    return make_api_call


def _begin(hooks: Hooks, client: Any, operation_name: str, params: Any) -> AwsCall | None:
    try:
        route, meta, context = ROUTES[operation_name], client.meta, get_current()
        if meta.service_model.service_name != route.service or not hooks.telemetry.listening(context):
            return None
        end_unread()
        attributes = _endpoint(meta.endpoint_url) | route.at_start(params)
        return route.call(hooks.telemetry, context, route, attributes, params)
    except Exception as fault:
        report(fault)
        return None


@lru_cache(maxsize=128)
def _endpoint(url: str) -> Attributes:
    return {names.PROVIDER_NAME: PROVIDER, **server_attributes(url)}
