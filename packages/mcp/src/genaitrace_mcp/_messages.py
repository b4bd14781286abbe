"""One MCP request or notification as an operation, on the side that sends it or the side that receives it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mcp import MCPError
from opentelemetry.context import Context
from opentelemetry.trace import Link, SpanKind
from pydantic import BaseModel, ValidationError

from genaitrace import names
from genaitrace.content.parts import without_credentials
from genaitrace.formats import wire
from genaitrace.guard import guard, report
from genaitrace.operations import metrics
from genaitrace.operations.kinds import Kind
from genaitrace.operations.lifecycle import Operation
from genaitrace.records import Attributes
from genaitrace.telemetry import Telemetry

TOOL_CALL = "tools/call"
_PROMPT = "prompts/get"
_SUBJECTS = {TOOL_CALL: names.TOOL_NAME, _PROMPT: names.PROMPT_NAME}
_ARGUMENTS = {TOOL_CALL: names.TOOL_CALL_ARGUMENTS, _PROMPT: names.PROMPT_VARIABLES}
_VERSION_IN_META = "io.modelcontextprotocol/protocolVersion"
_INVALID_PARAMS = -32602
# These codes blame the sender, so the receiver's span does not fail on them.
_SENDERS_FAULTS = frozenset({-32700, -32600, -32601, _INVALID_PARAMS, -32002})

_LABELS = (
    names.MCP_METHOD_NAME,
    names.MCP_PROTOCOL_VERSION,
    names.OPERATION_NAME,
    names.TOOL_NAME,
    names.PROMPT_NAME,
    names.RPC_STATUS_CODE,
    names.NETWORK_TRANSPORT,
    names.NETWORK_PROTOCOL_NAME,
    names.NETWORK_PROTOCOL_VERSION,
    names.SERVER_ADDRESS,
    names.SERVER_PORT,
)
_CONTENT = frozenset({*_ARGUMENTS.values(), names.TOOL_CALL_RESULT})
SENT = Kind(
    None, SpanKind.CLIENT, measure=metrics.duration(names.METRIC_MCP_CLIENT_DURATION, *_LABELS), content=_CONTENT
)
RECEIVED = replace(
    SENT, span_kind=SpanKind.SERVER, measure=metrics.duration(names.METRIC_MCP_SERVER_DURATION, *_LABELS)
)


def describe(method: str, params: wire.Json) -> Attributes:
    """The attributes that a message itself gives."""
    attributes = {names.MCP_METHOD_NAME: method}
    if method == TOOL_CALL:
        attributes[names.OPERATION_NAME] = names.EXECUTE_TOOL
    if method in _SUBJECTS and (subject := wire.text(params.get("name"))):
        attributes[_SUBJECTS[method]] = subject
    if "resources/" in method and (uri := wire.text(params.get("uri"))):
        attributes[names.MCP_RESOURCE_URI] = "data:" if uri[:5].lower() == "data:" else without_credentials(uri)
    if "_meta" in params and (version := wire.code(wire.obj(params["_meta"]).get(_VERSION_IN_META))):
        attributes[names.MCP_PROTOCOL_VERSION] = version
    return attributes


class Message(Operation):
    __slots__ = ()

    def __init__(
        self,
        telemetry: Telemetry,
        context: Context,
        kind: Kind,
        attributes: Attributes,
        params: wire.Json,
        links: Sequence[Link] = (),
    ) -> None:
        method = attributes[names.MCP_METHOD_NAME]
        subject = attributes.get(_SUBJECTS.get(method, ""))
        name = f"{method} {subject}" if subject else method
        Operation.__init__(self, telemetry, context, kind, attributes, None, name, links)
        if self.content is not None and method in _ARGUMENTS:
            self.offer(_ARGUMENTS[method], params.get("arguments"))

    async def cover(self, handle: Any, *args: Any, **kwargs: Any) -> Any:
        """Await `handle` as this operation, and end it with the outcome."""
        with self:
            try:
                result = await handle(*args, **kwargs)
            except Exception as error:
                with guard:
                    self._note_error(error)
                raise
        try:
            self._note_result(result)
        except Exception as fault:
            report(fault)
        self.end()
        return result

    def _note_error(self, error: Exception) -> None:
        receiving = self.kind is RECEIVED
        if isinstance(error, MCPError):
            code = error.code
        elif receiving and isinstance(error, ValidationError):
            code = _INVALID_PARAMS  # What the SDK answers for it.
        else:
            return
        self.record.attributes[names.RPC_STATUS_CODE] = str(code)
        if receiving and code in _SENDERS_FAULTS:
            self.end()
        else:
            self.record.error_type = str(code)

    def _note_result(self, result: object) -> None:
        method = self.attributes[names.MCP_METHOD_NAME]
        if method not in ("initialize", TOOL_CALL):
            return
        # A server's middleware may answer with a model instead of a wire dict.
        if type(result) is not dict and isinstance(result, BaseModel):
            result = result.model_dump(by_alias=True, exclude_none=True)
        body = wire.obj(result)
        if method == "initialize":
            if version := wire.code(body.get("protocolVersion")):
                self.record.attributes[names.MCP_PROTOCOL_VERSION] = version
        elif body.get("isError") is True:
            self.record.error_type = names.ERROR_TOOL
            texts = (wire.text(block.get("text")) for block in wire.objects(body.get("content")))
            self.record.error_message = "\n".join(filter(None, texts))
        elif self.content is not None:
            self.offer(names.TOOL_CALL_RESULT, body.get("structuredContent") or body.get("content"))
