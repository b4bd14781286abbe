"""What is known of each connection: its transport, its session, and how long it lasted."""

from contextvars import ContextVar
from time import monotonic
from typing import Any

from mcp import ClientSession
from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.guard import guard
from genaitrace.hooks.endpoints import server_attributes
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.operations.lifecycle import class_name
from genaitrace.records import Attributes

DISPATCHERS = ("mcp.shared.jsonrpc_dispatcher:JSONRPCDispatcher", "mcp.shared.direct_dispatcher:DirectDispatcher")
_PIPE = {names.NETWORK_TRANSPORT: "pipe"}
_HTTP = {names.NETWORK_TRANSPORT: "tcp", names.NETWORK_PROTOCOL_NAME: "http"}
_SESSION_LABELS = (names.MCP_PROTOCOL_VERSION, names.NETWORK_PROTOCOL_NAME, names.SERVER_ADDRESS, names.SERVER_PORT)

# A dispatcher sees only two anonymous streams, so transports are noted as they open.
_opened_stdio_client = ContextVar("genaitrace_mcp_stdio_client", default=False)
_opened_stdio_server = ContextVar("genaitrace_mcp_stdio_server", default=False)
_http_by_stream: dict[int, Any] = {}
_running: dict[int, "Channel"] = {}


class Channel:
    """A running dispatcher, with the client session or the server's runner that it serves."""

    def __init__(self, dispatcher: object, owner: object) -> None:
        self.is_client = isinstance(owner, ClientSession)
        self._peer = getattr(owner, "connection", owner)
        stream = getattr(dispatcher, "_write_stream", None)
        self._http = _http_by_stream.get(id(stream))
        self._transport: Attributes = {}
        if self._http is not None:
            self._transport = _HTTP | server_attributes(str(self._http.url))
        elif self.is_client:
            # Of the SDK's client transports, only stdio hands out anyio's own streams.
            if _opened_stdio_client.get() and type(stream).__module__.startswith("anyio."):
                self._transport = _PIPE
        elif stream is not None and _opened_stdio_server.get():
            self._transport = _PIPE

    def attributes(self) -> Attributes:
        attributes = dict(self._transport)
        if version := wire.code(getattr(self._peer, "protocol_version", None)):
            attributes[names.MCP_PROTOCOL_VERSION] = version
        if session_id := wire.text(getattr(self._http or self._peer, "session_id", None)):
            attributes[names.MCP_SESSION_ID] = session_id
        return attributes


def of_dispatcher(dispatcher: object) -> Attributes:
    channel = _running.get(id(dispatcher))
    return channel.attributes() if channel else {}


def of_http_request(request: Any) -> Attributes:
    """The transport of a message that a server received, from its Starlette request if it had one."""
    if request is None:
        return dict(_PIPE) if _opened_stdio_server.get() else {}
    attributes: Attributes = dict(_HTTP)
    if version := request.scope.get("http_version"):
        attributes[names.NETWORK_PROTOCOL_VERSION] = version
    if request.client:
        attributes[names.CLIENT_ADDRESS], attributes[names.CLIENT_PORT] = request.client
    if session_id := request.headers.get("mcp-session-id"):
        attributes[names.MCP_SESSION_ID] = session_id
    return attributes


def install(hooks: Hooks) -> None:
    def timed_as_session(original: Function) -> Function:
        async def run(dispatcher: Any, on_request: Any, *args: Any, **kwargs: Any) -> Any:
            if not hooks.telemetry.listening(context := get_current()):
                return await original(dispatcher, on_request, *args, **kwargs)
            started, outcome = monotonic(), {}
            with guard:
                _running[id(dispatcher)] = Channel(dispatcher, getattr(on_request, "__self__", None))
            try:
                return await original(dispatcher, on_request, *args, **kwargs)
            except Exception as error:  # Cancellation is how a session normally ends.
                outcome[names.ERROR_TYPE] = class_name(error)
                raise
            finally:
                with guard:
                    if (channel := _running.pop(id(dispatcher), None)) and not hooks.removed:
                        labels = {key: value for key, value in channel.attributes().items() if key in _SESSION_LABELS}
                        metric = (
                            names.METRIC_MCP_CLIENT_SESSION if channel.is_client else names.METRIC_MCP_SERVER_SESSION
                        )
                        hooks.telemetry.instruments[metric](monotonic() - started, labels | outcome, context)

        return run

    for dispatcher in DISPATCHERS:
        hooks.patch(f"{dispatcher}.run", timed_as_session)
    # Applications import the transports by name, so these hook something that each one calls while it opens.
    hooks.patch("mcp.client.stdio:_create_platform_compatible_process", lambda f: _setting(_opened_stdio_client, f))
    hooks.patch("mcp.server.stdio:_claim_fd", lambda f: _setting(_opened_stdio_server, f))
    hooks.patch("mcp.client.streamable_http:StreamableHTTPTransport.post_writer", _noting_http)


def _setting(flag: ContextVar[bool], original: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        flag.set(True)
        return original(*args, **kwargs)

    return call


def _noting_http(original: Function) -> Function:
    async def post_writer(transport: Any, *args: Any, **kwargs: Any) -> Any:
        streams = [id(argument) for argument in args if hasattr(argument, "clone")]
        _http_by_stream.update(dict.fromkeys(streams, transport))
        try:
            return await original(transport, *args, **kwargs)
        finally:
            for stream in streams:
                _http_by_stream.pop(stream, None)

    return post_writer
