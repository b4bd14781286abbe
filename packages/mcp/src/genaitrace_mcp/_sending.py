"""CLIENT spans, for the messages that a client or a server sends."""

from collections.abc import Mapping
from contextlib import nullcontext
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from mcp import ClientSession
from opentelemetry import propagate, trace
from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.guard import guard, report
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.instruments import Instruments
from genaitrace.operations.lifecycle import Operation
from genaitrace.scope import scope_of, suppressed
from genaitrace.telemetry import Telemetry
from genaitrace_mcp import _channels
from genaitrace_mcp._messages import SENT, TOOL_CALL, Message, describe

# A server that needs more input has the same call sent again, with one of these.
_LATER_ROUND = frozenset({"inputResponses", "requestState"})
_sending: ContextVar[Message | None] = ContextVar("genaitrace_mcp_sending", default=None)


class _MetricsOnly(Telemetry):
    """For a tool call whose span is the `execute_tool` span around it."""

    def __init__(self, telemetry: Telemetry) -> None:
        super().__init__(tracer_provider=trace.NoOpTracerProvider())
        self._telemetry = telemetry

    @cached_property
    def instruments(self) -> Instruments:
        return self._telemetry.instruments


class _StandIn(trace.NonRecordingSpan):
    """Takes the place of the SDK's span, which is where the SDK tells the id that it gave the request."""

    def __init__(self, message: Message | None) -> None:
        super().__init__(trace.get_current_span().get_span_context())
        self._message = message

    def set_attribute(self, key: str, value: Any) -> None:
        if key == names.JSONRPC_REQUEST_ID and value is not None and self._message is not None:
            self._message.record.attributes[key] = value


def _covering_tool(tool: Operation | None, name: object) -> Operation | None:
    """The open `execute_tool` span that exists for this very tool, if there is one."""
    if tool is None or tool.ended or names.MCP_METHOD_NAME in tool.attributes:
        return None
    return tool if tool.attributes.get(names.TOOL_NAME) == name else None


def _pass_outcome(message: Message, tool: Operation) -> None:
    tool.record.attributes.pop(names.RPC_STATUS_CODE, None)
    tool.record.attributes.pop(names.ERROR_TYPE, None)
    tool.record.attributes.update(message.record.attributes)
    tool.record.error_type, tool.record.error_message = message.record.error_type, message.record.error_message


async def _send(hooks: Hooks, dispatcher: object, method: str, params: Any, write: Function) -> Any:
    """Await `write()` as a sent message."""
    telemetry, context, message, tool = hooks.telemetry, get_current(), None, None
    try:
        if telemetry.listening(context):
            fields, scope = wire.obj(params), scope_of(context)
            attributes = _channels.of_dispatcher(dispatcher) | describe(method, fields)
            if method == TOOL_CALL:
                if (tool := _covering_tool(scope.tool, fields.get("name"))) is None:
                    if scope.run is not None and _LATER_ROUND.isdisjoint(fields):
                        scope.run.tool_started(str(fields.get("name")), None, fields.get("arguments"), scope.tool)
                elif names.MCP_METHOD_NAME not in tool.record.attributes:
                    telemetry = _MetricsOnly(telemetry)
                    tool.record.attributes.update(attributes)
                elif names.ERROR_TYPE not in tool.record.attributes and _LATER_ROUND.isdisjoint(fields):
                    tool = None  # Later calls have their own spans. Only a retry or a round decides the tool's outcome.
            message = Message(telemetry, context, SENT, attributes, fields)
    except Exception as fault:
        report(fault)
    if message is None:
        return await write()
    outer = _sending.get()
    _sending.set(message)
    try:
        return await message.cover(write)
    finally:
        _sending.set(outer)
        if tool is not None and not tool.ended:
            _pass_outcome(message, tool)


def _with_trace_context(params: Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    carrier: dict[str, str] = {}
    with guard:
        propagate.inject(carrier)
    return {**(params or {}), "_meta": carrier | wire.obj(wire.obj(params).get("_meta"))} if carrier else params


def install(hooks: Hooks) -> None:
    def request(original: Function) -> Function:
        async def send(dispatcher: Any, method: str, params: Any, *args: Any, **kwargs: Any) -> Any:
            def write() -> Any:
                return original(dispatcher, method, params, *args, **kwargs)

            # `_span` marks a request that has come through a client's middleware, and so already has its span.
            opts = wire.obj(args[0] if args else kwargs.get("opts"))
            return await (write() if "_span" in opts else _send(hooks, dispatcher, method, params, write))

        return send

    def through_middleware(original: Function) -> Function:
        async def run(session: Any, method: str, params: Any, *args: Any, **kwargs: Any) -> Any:
            def write() -> Any:
                return original(session, method, params, *args, **kwargs)

            # The SDK opens its span here, and not in the dispatcher, under the same condition.
            dispatcher = getattr(session, "_dispatcher", None)
            early = getattr(session, "_layers", None) and hasattr(dispatcher, "_write_stream")
            return await (_send(hooks, dispatcher, method, params, write) if early else write())

        return run

    def notification(original: Function) -> Function:
        async def notify(dispatcher: Any, method: str, params: Any, *args: Any, **kwargs: Any) -> Any:
            caller = _sending.get()

            def write() -> Any:
                # The SDK propagates the trace in requests only.
                sent = params if _sending.get() is caller else _with_trace_context(params)
                return original(dispatcher, method, sent, *args, **kwargs)

            return await _send(hooks, dispatcher, method, params, write)

        return notify

    def native_span(original: Function) -> Function:
        def start(*args: Any, **kwargs: Any) -> Any:
            message, name = _sending.get(), str(args[0] if args else kwargs.get("name"))
            if hooks.removed or not name.startswith("MCP send") or not (message or suppressed(get_current())):
                return original(*args, **kwargs)
            span = _StandIn(message)
            span.set_attribute(
                names.JSONRPC_REQUEST_ID, wire.obj(kwargs.get("attributes")).get(names.JSONRPC_REQUEST_ID)
            )
            return nullcontext(span)

        return start

    # Without this, each request would have the SDK's span as well as ours.
    if not hooks.patch("mcp.shared._otel:_tracer.start_as_current_span", native_span):
        return
    for dispatcher in _channels.DISPATCHERS:
        hooks.patch(f"{dispatcher}.send_raw_request", request)
        hooks.patch(f"{dispatcher}.notify", notification)
    # A stateless HTTP exchange has no dispatcher, and writes its notifications itself.
    stateless = "mcp.server._streamable_http_modern"
    hooks.when_imported(
        stateless, lambda: hooks.patch(f"{stateless}:_SingleExchangeDispatchContext.notify", notification)
    )
    if hasattr(ClientSession, "_run_middleware"):  # Since clients have had middleware.
        hooks.patch("mcp:ClientSession._run_middleware", through_middleware)
