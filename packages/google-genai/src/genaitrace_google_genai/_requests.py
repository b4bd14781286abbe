"""One request of `models` or `chats`: what its response and its errors say, whatever the route."""

from typing import Any

from google.genai.errors import APIError

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.hooks.failures import never_sent
from genaitrace.jsontext import loads
from genaitrace.operations.calls import Call

_REQUEST_ID_HEADERS = ("x-request-id", "x-goog-request-id")


class Request(Call):
    """One round trip, with the SDK's retries."""

    attempts = 0
    answered = False
    _paused = 0

    def note_headers(self, headers: Any) -> None:
        for name in headers or ():
            if name.lower() in _REQUEST_ID_HEADERS and (request_id := wire.text(headers[name])):
                self.record.attributes[names.REQUEST_ID] = request_id

    def read_text(self, text: str) -> None:
        try:
            body = loads(text or "{}")
        except ValueError as error:  # The SDK is about to raise the same.
            self.end(error)
        else:
            self.reply(body)

    def leave_out(self, nanoseconds: int) -> None:
        """The SDK has just stopped reading this stream for so long, to run tools. That is none of the model's time."""
        if not self.ended:
            self._paused += nanoseconds
            self.active_at += nanoseconds
            if self._output_at:
                self._output_at += nanoseconds

    def _conclude(self) -> None:
        if self._paused:
            self.active_at = max(self.active_at - self._paused, self.started_at)
        if self.attempts > 1:
            self.record.attributes[names.RETRY_COUNT] = self.attempts - 1
        if isinstance(self.error, APIError):
            # The SDK has only two classes of error, so the HTTP status says more.
            self.record.error_type = wire.code(self.error.code) or self.record.error_type
            if not self.answered:
                self.record.unbilled = True
                self.note_headers(getattr(self.error.response, "headers", None))
        elif self.error is not None and not self.answered:
            self.record.unbilled = never_sent(self.error)

    STEPS = (_conclude, *Call.STEPS)
