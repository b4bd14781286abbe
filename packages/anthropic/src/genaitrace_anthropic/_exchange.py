"""What is particular to the responses that Anthropic's clients get."""

import base64
from collections.abc import Callable
from typing import Any

from genaitrace.formats import wire
from genaitrace.hooks.exchange import Exchange
from genaitrace.hooks.raw_body import decoded


class AnthropicExchange(Exchange):
    request_id_headers = ("request-id", "x-amzn-requestid")

    def byte_reader(self, response: Any) -> Callable[[bytes], None] | None:
        if "vnd.amazon.eventstream" not in response.headers.get("content-type", ""):
            return super().byte_reader(response)
        # The Bedrock client depends on botocore for its streams.
        from botocore.eventstream import EventStreamBuffer  # type: ignore[import-untyped]

        frames = EventStreamBuffer()

        def feed(data: bytes) -> None:
            frames.add_data(data)
            for frame in frames:
                self.chunk(_bedrock_event(frame.headers, wire.obj(decoded(frame.payload))))

        return feed

    def read_error(self, error: BaseException) -> None:
        """The SDK raises a stream's error event instead of decoding it, as a class that names no cause."""
        super().read_error(error)
        body = getattr(error, "body", None)
        if self.deferred and isinstance(body, dict) and body.get("type") == "error":
            self.mapper.read_chunk(body)


def _bedrock_event(headers: dict[str, Any], payload: wire.Json) -> object:
    if failure := headers.get(":exception-type") or headers.get(":error-code"):
        return {"type": "error", "error": {"type": failure, "message": payload.get("message")}}
    return decoded(base64.b64decode(wire.text(payload.get("bytes")) or ""))
