"""SERVER spans, for the messages that a server or a client receives."""

from collections.abc import Callable
from typing import Any

from opentelemetry import propagate, trace
from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.guard import report
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.records import Attributes
from genaitrace.scope import inside, suppressed
from genaitrace_mcp import _channels
from genaitrace_mcp._messages import RECEIVED, TOOL_CALL, Message, describe


class _Received(Message):
    __slots__ = ()
    by_sdk = True  # The handler may also be decorated with `@genaitrace.tool`, and needs no second span.


def _begin(hooks: Hooks, source: Any, method: str, params: Any, channel: Callable[[], Attributes]) -> Message | None:
    """Start the span under the sender's, with a link to whatever span was current here, such as the HTTP server's."""
    try:
        if hooks.telemetry.listening(ambient := get_current()):
            fields = wire.obj(params)
            attributes = channel() | describe(method, fields)
            if source.request_id is not None:
                attributes[names.JSONRPC_REQUEST_ID] = str(source.request_id)
            carrier = {key: value for key, value in wire.obj(fields.get("_meta")).items() if isinstance(value, str)}
            context = propagate.extract(carrier, ambient)
            here, links = trace.get_current_span(ambient).get_span_context(), []
            if here.is_valid and here.span_id != trace.get_current_span(context).get_span_context().span_id:
                links.append(trace.Link(here))
            message = _Received(hooks.telemetry, context, RECEIVED, attributes, fields, links)
            if method == TOOL_CALL:
                message.context = inside(message, message.scope.conversation_id, message.scope.run, message)
            return message
    except Exception as fault:
        report(fault)
    return None


def install(hooks: Hooks) -> None:
    def on_server(original: Function) -> Function:
        async def middleware(self: Any, ctx: Any, call_next: Any) -> Any:
            def channel() -> Attributes:
                version = wire.code(ctx.protocol_version)
                return _channels.of_http_request(ctx.request) | (
                    {names.MCP_PROTOCOL_VERSION: version} if version else {}
                )

            if message := _begin(hooks, ctx, ctx.method, ctx.params, channel):
                return await message.cover(call_next, ctx)
            if suppressed(get_current()) and not hooks.removed:
                return await call_next(ctx)
            return await original(self, ctx, call_next)

        return middleware

    def on_client(original: Function) -> Function:
        async def handle(session: Any, dctx: Any, method: str, params: Any) -> Any:
            def channel() -> Attributes:
                attributes = _channels.of_dispatcher(session._dispatcher)
                return {key: value for key, value in attributes.items() if not key.startswith("server.")}

            if message := _begin(hooks, dctx, method, params, channel):
                return await message.cover(original, session, dctx, method, params)
            return await original(session, dctx, method, params)

        return handle

    # Every server starts with this middleware, which makes the SDK's own span.
    hooks.patch("mcp.server._otel:OpenTelemetryMiddleware.__call__", on_server, ("self", "ctx", "call_next"))
    # A client receives sampling, elicitation and notifications through these, for which the SDK has no span.
    for name in ("_on_request", "_on_notify"):
        hooks.patch(f"mcp:ClientSession.{name}", on_client, ("self", "dctx", "method", "params"))
