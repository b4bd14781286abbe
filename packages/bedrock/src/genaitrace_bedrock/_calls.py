"""One call through botocore: what every AWS response and error says, whatever the operation."""

from collections.abc import Callable
from time import time_ns
from traceback import walk_tb
from typing import Any, NamedTuple

from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError  # type: ignore[import-untyped]
from opentelemetry.context import Context

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.formats.wire import Json
from genaitrace.guard import report
from genaitrace.operations.calls import Call
from genaitrace.operations.kinds import Kind
from genaitrace.records import Attributes
from genaitrace.telemetry import Telemetry
from genaitrace_bedrock._event_streams import followed


class Route(NamedTuple):
    service: str
    call: "type[AwsCall]"
    kind: Kind
    mapper: Callable[[], Mapper]
    at_start: Callable[[Json], Attributes]
    """The attributes that samplers see, from the call's parameters."""
    stream: str | None = None
    """The response's field that holds an event stream."""


class AwsCall(Call):
    """Its mapper reads the call's parameters as the request, and the SDK's dicts as the reply or its chunks."""

    accepted = False

    def __init__(self, telemetry: Telemetry, context: Context, route: Route, attributes: Attributes, params: object):
        Call.__init__(self, telemetry, context, route.kind, attributes, route.mapper(), route.stream is not None)
        self.stream_field = route.stream
        self.request(params)

    def returned(self, response: Any) -> None:
        """The SDK is about to hand `response` to the application."""
        self.accepted, self.active_at = True, time_ns()
        try:
            if isinstance(response, dict):
                self._note_metadata(response)
                if self.follow(response):
                    return
        except Exception as fault:
            report(fault)
        self.end()

    def follow(self, response: Json) -> bool:
        """Read the response, and return whether more of it is still to come."""
        if session_id := wire.text(response.get("sessionId")):
            self.record.attributes[names.CONVERSATION_ID] = session_id
        if self.stream_field is None:
            self.reply(response)
            return False
        stream = followed(response.get(self.stream_field), self)
        if stream is not None:
            response[self.stream_field] = stream
        return stream is not None

    def _note_metadata(self, response: Json) -> None:
        metadata, attributes = wire.obj(response.get("ResponseMetadata")), self.record.attributes
        if request_id := wire.text(metadata.get("RequestId")):
            attributes[names.REQUEST_ID] = request_id
        if retries := wire.positive(metadata.get("RetryAttempts")):
            attributes[names.RETRY_COUNT] = retries

    def conclude(self) -> None:
        error, reply = self.error, self.record
        if isinstance(error, ClientError):
            response = wire.obj(error.response)
            self._note_metadata(response)
            reply.error_type = wire.code(wire.obj(response.get("Error")).get("Code"))
        if error is not None and not self.accepted:
            # An HTTPClientError, such as a read timeout, comes after the request has left.
            reply.unbilled = isinstance(error, ClientError | BotoCoreError) and not isinstance(error, HTTPClientError)
            if retries := _retries_before(error):
                reply.attributes[names.RETRY_COUNT] = retries
        elif self.kind.operation == names.INVOKE_AGENT and (error is not None or self.interrupted):
            reply.attributes[names.USAGE_INCOMPLETE] = True  # The steps that were not seen cost tokens too.

    STEPS = (conclude, *Call.STEPS)


def _retries_before(error: BaseException) -> int:
    """When no attempt got a response, their number is only in the request's context, a local of the hooked method."""
    for frame, _ in walk_tb(error.__traceback__):
        if frame.f_code.co_name == "_make_api_call":
            retries = wire.obj(wire.obj(frame.f_locals.get("request_context")).get("retries"))
            if attempts := wire.positive(retries.get("attempt")):
                return attempts - 1
    return 0
