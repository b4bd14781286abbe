"""One call through the openai or anthropic SDK, followed through its httpx response."""

import sys
import weakref
from collections.abc import Callable, Iterable
from time import time_ns
from typing import Any

from opentelemetry.context import Context

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.guard import guard
from genaitrace.hooks.failures import never_sent
from genaitrace.hooks.raw_body import EventsOrJson, decoded
from genaitrace.hooks.streams import async_relay, relay
from genaitrace.operations.calls import Call

_OVERRIDDEN = frozenset({"close", "aclose", "iter_bytes", "aiter_bytes", "iter_raw", "aiter_raw", "__getstate__"})


class Exchange(Call):
    """Its state hangs on the response, never the other way round, so a dropped response is still collected."""

    caller: Context
    """The context in which the application made the call."""
    attempts = 0
    replied = False
    deferred = False
    """Whether the body was still to be read when the SDK returned."""
    parsing = False
    """Whether the SDK's own stream is reading the body, and so shows us each event."""
    request_id_headers: tuple[str, ...] = ("x-request-id",)
    key: object = None
    _response: Callable[[], Any] | None = None
    _reader: Callable[[], Any] | None = None
    _body: EventsOrJson | None = None
    _fed = False
    _removable: Iterable[str] = ()

    def attempt(self, options: Any) -> None:
        """The SDK is about to send `options`, whose body is by now plain JSON."""
        self.attempts += 1
        if self.attempts > 1:
            self.record.attributes[names.RETRY_COUNT] = self.attempts - 1
        elif self.recording or self.content is not None:
            body, extra = options.json_data, options.extra_json
            self.request({**wire.obj(body), **extra} if extra else body)

    def answered(self, response: Any, stream: bool, key: object) -> None:
        """The provider has accepted the request."""
        if type(getattr(response, "extensions", None)) is not dict:
            return  # A mock from the application's tests, which must stay as they set it up.
        self._response, self.key = weakref.ref(response), key
        response.extensions[key] = self
        self._note_request_id(response)
        if self.content is not None:
            with guard:
                self.content.request = response.request  # So that its credentials are masked in an error's text.
        self.deferred = stream or not response.is_closed
        if self.deferred:
            self.active_at = time_ns()
            self._follow(response)

    def handed_over(self) -> None:
        """The SDK has returned to the application."""
        if self.deferred or self.ended:
            return
        if not self.replied and self._response is not None and (response := self._response()) is not None:
            # A raw response, which the application parses later or never.
            with guard:
                if not _is_media(response):
                    self.reply(decoded(response.content))
        self.end()

    def read_by_sdk(self, events: Any, is_async: bool) -> Any:
        """Wrap the generator behind the SDK's stream."""
        if self._reader is not None and not self.parsing:  # The bytes are being watched already.
            return events
        self.parsing = True
        return self._relay(events, is_async)

    def byte_reader(self, response: Any) -> Callable[[bytes], None] | None:
        """What reads the body when the application takes it as bytes, if anything can."""
        if _is_media(response):
            return None
        self._body = EventsOrJson(self.chunk)
        return self._body.feed

    def _relay(self, items: Any, is_async: bool, observe: Callable[[Any], None] | None = None) -> Any:
        reader = async_relay(items, self, observe) if is_async else relay(items, self, observe)
        self._reader = weakref.ref(reader)
        return reader

    def _follow(self, response: Any) -> None:
        """Override the public methods through which every way of reading or closing a response passes."""
        close, aclose = response.close, response.aclose
        iter_bytes, aiter_bytes = response.iter_bytes, response.aiter_bytes
        iter_raw, aiter_raw, get_state = response.iter_raw, response.aiter_raw, response.__getstate__

        def traced_close() -> None:
            try:
                close()
            finally:
                self._closed()

        async def traced_aclose() -> None:
            try:
                await aclose()
            finally:
                self._closed()

        # One that stands over another library's override stays, and does nothing once the call has ended.
        self._removable = _OVERRIDDEN - vars(response).keys()
        response.close, response.aclose = traced_close, traced_aclose
        response.iter_bytes = lambda *args, **kwargs: self._read_raw(response, iter_bytes(*args, **kwargs), False)
        response.aiter_bytes = lambda *args, **kwargs: self._read_raw(response, aiter_bytes(*args, **kwargs), True)
        response.iter_raw = lambda *args, **kwargs: self._read_raw(response, iter_raw(*args, **kwargs), False)
        response.aiter_raw = lambda *args, **kwargs: self._read_raw(response, aiter_raw(*args, **kwargs), True)
        # A pickle could not hold the overrides, and a copy would close the original through them.
        response.__getstate__ = lambda: {name: item for name, item in get_state().items() if name not in _OVERRIDDEN}
        self.drop_with(response)

    def _read_raw(self, response: Any, pieces: Any, is_async: bool) -> Any:
        # The SDK's stream comes here too, from inside its generator. One that was made but never read does not count.
        if self.ended or self._fed or self._in_mid_read():
            return pieces
        self.parsing, feed = False, None
        with guard:
            feed = self.byte_reader(response)

        def observe(data: bytes) -> None:
            self.active_at, self._fed = time_ns(), True
            if feed is not None:
                with guard:
                    feed(data)

        return self._relay(pieces, is_async, observe)

    def _in_mid_read(self) -> bool:
        reader = self._reader and self._reader()
        return getattr(reader, "gi_running", False) or getattr(reader, "ag_running", False)

    def _closed(self) -> None:
        # The SDK and httpx close the response in mid-read, before the reader sees the error or the last events.
        if self.ended or self._in_mid_read():
            return
        cause = sys.exception()
        if cause is not None and not isinstance(cause, Exception | GeneratorExit | SystemExit):
            self.end(cause)  # The task was cancelled, or the program interrupted, between two reads.
            return
        if not isinstance(cause, GeneratorExit) and (self._reader is None or self._reader() is not None):
            self.active_at = time_ns()
        self.drop()  # Not `end`, since any close may come from a finaliser.

    def _note_request_id(self, response: Any) -> None:
        if self.recording or self.content is not None:
            for header in self.request_id_headers:
                if request_id := wire.text(response.headers.get(header)):
                    self.record.attributes[names.REQUEST_ID] = request_id
                    break

    def read_error(self, error: BaseException) -> None:
        """Note what the exception that ends the call says about it."""
        if self._response is None:
            self.record.unbilled = not (self.attempts and _may_have_run(error))
            if hasattr(refusal := getattr(error, "response", None), "headers"):
                self._note_request_id(refusal)

    def _conclude(self) -> None:
        if self._response is not None and (response := self._response()) is not None:
            response.extensions.pop(self.key, None)
            for name in self._removable:
                vars(response).pop(name, None)
        if self._body is not None:
            with guard:
                body, self._body = self._body.value(), None
                self.reply(body)
        if self.error is not None:
            self.read_error(self.error)

    STEPS = (_conclude, *Call.STEPS)


def _may_have_run(error: BaseException) -> bool:
    """Whether the provider may have worked on a request that got no answer."""
    if not isinstance(error, Exception):
        return True
    # The SDKs turn whatever happens in flight into an error that holds the request and no response.
    in_flight = "request" in vars(error) and "response" not in vars(error)
    return in_flight and not never_sent(error)


def _is_media(response: Any) -> bool:
    content_type: str = response.headers.get("content-type", "")
    return content_type.startswith(("audio/", "video/", "image/", "application/octet"))
