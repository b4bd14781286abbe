"""Where a call to OpenAI differs from the calls that the core's engine follows."""

from traceback import walk_tb
from typing import Any

from genaitrace import names
from genaitrace.content import parts
from genaitrace.formats import wire
from genaitrace.formats.draft import Reduced
from genaitrace.formats.openai_chat_usage import read_usage
from genaitrace.hooks.api_client import body_field
from genaitrace.hooks.exchange import Exchange
from genaitrace.hooks.raw_body import ServerSentEvents
from genaitrace_openai._media import SOUND, UPLOADS, MediaMapper, SpeechMapper, TranscriptionMapper
from genaitrace_openai._stream_usage import async_without_usage, without_usage


class OpenAIExchange(Exchange):
    request_id_headers = ("x-request-id", "apim-request-id", "x-amzn-requestid")
    hides_usage = False
    """Whether the stream reports its usage only because we asked."""

    def read_by_sdk(self, events: Any, is_async: bool) -> Any:
        if self.hides_usage:
            events = async_without_usage(events) if is_async else without_usage(events)
        return super().read_by_sdk(events, is_async)

    def read_error(self, error: BaseException) -> None:
        """OpenRouter sends a failed stream's usage beside the `error` for which the SDK raises.

        The exception holds only that field. The whole event is left in the variable `data` of the frame that raised.
        """
        super().read_error(error)
        if self.parsing and (body := getattr(error, "body", None)):
            *_, (frame, _) = walk_tb(error.__traceback__)
            if (event := wire.obj(frame.f_locals.get("data"))).get("error") is body:
                read_usage(event.get("usage"), self.record)


def _upload(file: object, modality: str | None) -> Reduced:
    """A file in a form: its content, or a tuple of its name, content and perhaps type. An open file is not read."""
    name, content, mime_type = (*file, None)[:3] if isinstance(file, tuple) else (getattr(file, "name", ""), file, None)
    mime_type = wire.text(mime_type) or parts.mime_type_of((wire.text(name) or "").rpartition(".")[2])
    return Reduced(parts.blob(content, mime_type, modality))


class MediaExchange(OpenAIExchange):
    """A call whose request may be a form, and whose reply may be audio or plain text."""

    mapper: MediaMapper
    _uploads: list[Reduced] | None = None

    def attempt(self, options: Any) -> None:
        if self.content is not None and (files := options.files):
            named = files.items() if isinstance(files, dict) else files
            self._uploads = [_upload(file, self.mapper.INPUT_MODALITY) for _, file in named]
        # The older speech models are billed by the character, and the GPT ones by the token.
        if isinstance(self.mapper, SpeechMapper) and "gpt" not in self.attributes.get(names.REQUEST_MODEL, ""):
            self.record.billed_units = {"input_characters": len(wire.text(body_field(options, "input")) or "")}
        super().attempt(options)

    def request(self, body: object) -> None:
        super().request({**wire.obj(body), UPLOADS: self._uploads})

    def answered(self, response: Any, stream: bool, key: object) -> None:
        super().answered(response, stream, key)
        mime_type = response.headers.get("content-type", "").partition(";")[0].strip()
        if mime_type == "text/event-stream":
            if not self.deferred:
                ServerSentEvents(self.chunk).feed(response.content)
        elif "json" in mime_type:
            return
        elif isinstance(self.mapper, SpeechMapper):
            self.reply({SOUND: Reduced(parts.blob(None if self.deferred else response.content, mime_type, "audio"))})
        elif isinstance(self.mapper, TranscriptionMapper) and not self.deferred:
            self.reply({"text": response.text})

    def finish(self, error: BaseException | None, interrupted: bool, at: int) -> None:
        super().finish(error, interrupted and not self.mapper.complete, at)
