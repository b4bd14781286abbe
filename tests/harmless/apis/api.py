"""What a scenario can do with any provider."""

from abc import ABC, abstractmethod
from importlib import import_module
from itertools import islice

import pytest

from tests.kit.replies import json_reply

QUESTION = "Where is Oslo?"
WORDS = ("In ", "Norway.")
INPUT_TOKENS, OUTPUT_TOKENS = 12, 5
REQUEST_ID, RESPONSE_ID = "req-1", "reply-1"


def httpx_of(http_client):
    """httpx or httpx2, whichever an SDK's own HTTP client comes from."""
    return import_module(type(http_client.headers).__module__.partition(".")[0])


class Api(ABC):
    """The replies of one API, and a client of it that talks to the scripted server."""

    package: str
    instrumentor: str
    provider: str
    model: str
    request_id_header: str
    opening: int
    """How many of `events()` there are up to and including the first words."""
    usage_at_opening = (None, None)
    has_response_id = True
    is_lazy = False
    """Whether a stream's request waits for the first read."""

    def __init__(self, mode, server, exits):
        pytest.importorskip(self.instrumentor.partition(":")[0])  # One SDK may bring another, without our package.
        self.mode, self.server, self.exits = mode, server, exits
        self.client = self.connect()

    @property
    @abstractmethod
    def choke_point(self):
        """The method through which every request passes, as `module:Class.method`."""

    @abstractmethod
    def connect(self, url=None, retries=0, timeout=None):
        """A new client, which does not sleep between retries."""

    @abstractmethod
    def arguments(self, text=QUESTION):
        """The keywords of a request."""

    @abstractmethod
    def method(self, stream):
        """What takes those keywords."""

    @abstractmethod
    def body(self, input_tokens=INPUT_TOKENS):
        """A whole reply."""

    @abstractmethod
    def events(self, input_tokens=INPUT_TOKENS):
        """The same reply as a stream's events."""

    @abstractmethod
    def framed(self, *steps, **options):
        """The server's reply for these events and steps."""

    @abstractmethod
    def error_event(self):
        """What the provider sends when it fails in mid-stream."""

    def error_body(self, status):
        return {"error": {"code": status, "message": "No."}}

    def stream_of(self, result):
        return result

    def finished(self, result):
        """The result once the application has all of it."""
        return result

    async def async_finished(self, result):
        return result

    # The server's side.

    def headers(self, status=200):
        return {self.request_id_header: REQUEST_ID}

    def whole(self, body=None, **options):
        return json_reply(self.body() if body is None else body, headers=self.headers(), **options)

    def streamed(self, *pause, **options):
        """A stream that takes the steps of `pause` after its first words."""
        events = self.events()
        return self.stream_reply(*events[: self.opening], *pause, *events[self.opening :], **options)

    def stream_reply(self, *steps, **options):
        return self.framed(*steps, headers=self.headers(), **options)

    def reply(self, stream, **options):
        return self.streamed(**options) if stream else self.whole(**options)

    def refusal(self, status):
        return json_reply(self.error_body(status), status=status, headers=self.headers(status))

    # The application's side.

    def send(self, stream=False, **arguments):
        """The SDK's own result, which an async client leaves to be awaited."""
        return self.method(stream)(**{**self.arguments(), **arguments})

    def ask(self, stream=False, **arguments):
        """Make a call and read all of it."""
        if self.mode.is_async:
            return self.mode.call(self.async_ask(stream, **arguments))
        result = self.send(stream, **arguments)
        return list(self.stream_of(result)) if stream else self.finished(result)

    async def async_ask(self, stream=False, **arguments):
        result = await self.send(stream, **arguments)
        return [event async for event in self.stream_of(result)] if stream else await self.async_finished(result)

    def open(self):
        return self.stream_of(self.mode.call(self.send(stream=True)))

    def read(self, stream, count=None):
        return list(islice(self.mode.iterate(stream), count))

    def begin(self):
        """A stream that has given its first words, and the iterator that gave them."""
        stream = self.open()
        events = self.mode.iterate(stream)
        assert len(list(islice(events, self.opening))) == self.opening
        return stream, events

    def close(self, stream):
        self.mode.close(stream)
