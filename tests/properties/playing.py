"""Plays a sample through its mapper alone, which is quick, or through a whole call."""

import io
import json
from typing import NamedTuple

from opentelemetry.context import get_current

from genaitrace import names
from genaitrace.formats.draft import Draft
from genaitrace.operations.calls import Call
from genaitrace.telemetry import DEFAULT


class Traffic(NamedTuple):
    """What one call sends and gets: `reply` or `events`, or neither."""

    request: object = None
    reply: object = None
    events: list | None = None


def through_mapper(sample, traffic):
    """The mapper's record and its content. No guard stands around it."""
    mapper, content, reply = sample.mapper(), {}, traffic.reply
    if isinstance(traffic.request, dict):
        mapper.read_request(traffic.request)
        content = {key: produce(traffic.request) for key, produce in mapper.REQUEST_CONTENT.items()}
    if isinstance(reply, dict):
        mapper.read_reply(reply)
    elif traffic.events is not None:
        mapper.draft = Draft(10_000, keeps_text=True)
        for event in traffic.events:
            if isinstance(event, dict):
                mapper.read_chunk(event)
        reply = mapper.rebuild()
    if isinstance(reply, dict):
        content |= {key: produce(reply) for key, produce in mapper.REPLY_CONTENT.items()}
    return mapper.reply, content


def start(sample, request, stream):
    call = Call(DEFAULT, get_current(), sample.kind, {names.REQUEST_MODEL: "m"}, sample.mapper(), stream)
    call.request(request)
    return call


def through_call(sample, traffic, read_size=None):
    """Make the span. `read_size` is how many bytes at a time the application reads an InvokeModel body."""
    if sample.aws:
        _through_aws_route(sample, traffic, read_size)
        return
    call = start(sample, traffic.request, traffic.events is not None)
    call.reply(traffic.reply)
    for event in traffic.events or ():
        call.chunk(event)
    call.end()


def _through_aws_route(sample, traffic, read_size):
    from botocore.response import StreamingBody

    from genaitrace_bedrock._routes import ROUTES

    request, reply, events = traffic
    route = ROUTES[sample.aws[0 if events is None else -1]]
    carries_bytes = sample.aws[0] == "InvokeModel"
    params = {"modelId": "m", "body": json.dumps(request)} if carries_bytes else request
    call = route.call(DEFAULT, get_current(), route, route.at_start(params), params)
    if events is not None:
        for event in events:
            call.chunk({"chunk": {"bytes": json.dumps(event).encode()}} if carries_bytes else event)
        call.end()
    elif carries_bytes:
        data = json.dumps(reply).encode()
        call.returned({"body": (body := StreamingBody(_Raw(data), len(data)))})
        while body.read(read_size):
            pass
    else:
        call.returned(reply)


class _Raw(io.BytesIO):
    """Like urllib3's response, it takes attributes."""
