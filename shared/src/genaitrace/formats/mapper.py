"""What the core asks of a wire format."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from genaitrace.formats import wire
from genaitrace.formats.draft import Draft
from genaitrace.formats.wire import Json
from genaitrace.records import Reply

ContentReaders = Mapping[str, Callable[[Json], object]]


class Mapper:
    """Fills one call's `reply` from decoded JSON, which it never changes and never trusts.

    Content is read only by the pure functions in the two content tables, and only when the gate wants it.
    """

    __slots__ = ("draft", "reply", "skims")

    PARAMETERS: ClassVar[wire.Fields] = {}
    REQUEST_CONTENT: ClassVar[ContentReaders] = {}
    """From a content attribute to the function that makes its value from the request."""
    REPLY_CONTENT: ClassVar[ContentReaders] = {}
    """The same for a whole reply. A stream's reply comes from `rebuild`."""

    def __init__(self) -> None:
        self.reply = Reply()
        self.draft: Draft | None = None
        """Set before the first chunk if any of a stream's output is wanted. Without it, keep nothing."""
        self.skims = False
        """Set once it no longer matters whether an event holds output. One with nothing else may be skipped."""

    def read_request(self, body: Json) -> None:
        """Note the request's parameters. Not called when neither a span nor an event will show them."""
        wire.read_fields(body, self.PARAMETERS, self.reply.attributes)

    def read_reply(self, body: Json) -> None:
        """Note a whole reply's id, model, usage and finish reasons."""

    def read_chunk(self, event: Json) -> bool:
        """Do the same for one event, and add its output to the draft. Return whether it held new output.

        `reply` must be right after every event, since the stream may end at any of them.
        """
        return False

    def rebuild(self) -> Json:
        """The draft, shaped like a reply that was not streamed."""
        return {}
