"""Replies for the scripted server and for scripted cassettes, and the encoders of their streams."""

import base64
import json
import struct
from dataclasses import dataclass, field

from genaitrace_pytest import _eventstream as eventstream


@dataclass(frozen=True)
class Delay:
    """A step that sleeps."""

    seconds: float


@dataclass(frozen=True)
class Ending:
    """A step after which nothing more is sent."""

    name: str


STALL = Ending("stall")  # Keep the connection open until the test ends.
RESET = Ending("reset")  # Drop the connection with a TCP reset.
HANG_UP = Ending("hang up")  # Close the connection in an orderly way, with the body unfinished.


@dataclass
class Reply:
    """`steps` make the body: bytes, a `Delay`, a `threading.Event` to wait for, a function to call, or an `Ending`."""

    steps: list
    content_type: str = "application/octet-stream"
    status: int = 200
    headers: dict = field(default_factory=dict)
    gzip: bool = False
    chunked: bool = True
    before: list = field(default_factory=list)  # Steps taken before the status line is sent.


def raw_reply(*steps, **options):
    return Reply(list(steps), **options)


def json_reply(body, **options):
    return Reply([json.dumps(body).encode()], **{"content_type": "application/json", "chunked": False, **options})


def sse_reply(*steps, named=False, **options):
    """Dicts and strings become events. With `named`, a dict's `type` is also its event's name."""

    def encode(step):
        return sse(step, event=step["type"] if named and isinstance(step, dict) else None)

    steps = [encode(step) if isinstance(step, dict | str) else step for step in steps]
    return Reply(steps, **{"content_type": "text/event-stream", **options})


def aws_reply(*steps, **options):
    """A dict with one key, as boto3 yields it (`{"messageStop": {...}}`), becomes a frame."""
    steps = [aws_event(*next(iter(step.items()))) if isinstance(step, dict) else step for step in steps]
    return Reply(steps, **{"content_type": eventstream.CONTENT_TYPE, **options})


def sse(data, event=None):
    text = data if isinstance(data, str) else json.dumps(data)
    lines = [f"event: {event}"] if event else []
    lines += [f"data: {line}" for line in text.split("\n")]
    return ("\n".join(lines) + "\n\n").encode()


def aws_event(name, payload):
    return _aws_frame({":message-type": "event", ":event-type": name}, payload)


def aws_chunk(body):
    """The frame in which InvokeModelWithResponseStream and InvokeAgent carry a model's own JSON or bytes."""
    return aws_event("chunk", {"bytes": base64.b64encode(_to_bytes(body)).decode()})


def aws_exception(name, message):
    return _aws_frame({":message-type": "exception", ":exception-type": name}, {"message": message})


def _aws_frame(headers, payload):
    string_type = 7
    encoded = b"".join(
        struct.pack("B", len(name)) + name.encode() + struct.pack(">BH", string_type, len(value)) + value.encode()
        for name, value in {**headers, ":content-type": "application/json"}.items()
    )
    return eventstream.frame(encoded, _to_bytes(payload))


def _to_bytes(value):
    return value if isinstance(value, bytes) else json.dumps(value).encode()
