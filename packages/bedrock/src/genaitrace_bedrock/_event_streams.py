"""Follows an `EventStream` or `AioEventStream` as the application reads it."""

from collections.abc import AsyncIterator
from inspect import iscoroutinefunction
from typing import Any

from botocore.eventstream import EventStream  # type: ignore[import-untyped]

from genaitrace.hooks.patching import Function
from genaitrace.hooks.streams import async_relay, relay
from genaitrace.operations.calls import Call


def followed(stream: Any, call: Call) -> Any:
    """The stream to give the application, or `None` if this is no SDK stream, as in a stubbed response.

    All iteration takes frames from `_event_generator` and decodes them with `_parse_event`, which raises for the
    service's error events. Both are replaced on the instance, so its type stays the same.
    """
    if not isinstance(stream, EventStream):
        return None
    frames, parse, close = stream._event_generator, stream._parse_event, stream.close
    if issubclass(type(stream), EventStream):  # Not so for another library's proxy, which cannot be copied.
        # The generator refers back to its stream, so only the cycle collector would notice that being dropped.
        # A shallow copy reads from the same generator, and is freed as soon as the application lets go of it.
        original, stream = stream, object.__new__(type(stream))
        vars(stream).update(vars(original))

    def traced_close() -> Any:
        try:
            return close()
        finally:
            call.end(interrupted=True)

    stream._event_generator = async_relay(frames, call) if isinstance(frames, AsyncIterator) else relay(frames, call)
    stream._parse_event = _async_parser(parse, call) if iscoroutinefunction(parse) else _parser(parse, call)
    stream.close = traced_close
    call.drop_with(stream._event_generator)  # Which outlives the stream if the application has made a copy of that.
    return stream


def _parser(parse: Function, call: Call) -> Function:
    def parse_event(frame: Any) -> Any:
        try:
            event = parse(frame)
        except BaseException as error:
            call.end(error)
            raise
        call.chunk(event)
        return event

    return parse_event


def _async_parser(parse: Function, call: Call) -> Function:
    async def parse_event(frame: Any) -> Any:
        try:
            event = await parse(frame)
        except BaseException as error:
            call.end(error)
            raise
        call.chunk(event)
        return event

    return parse_event
