"""Reads the bytes of a response that the application consumes without the SDK's parser."""

from collections.abc import Callable

from genaitrace.jsontext import loads

_MOST_BYTES = 32 * 1024 * 1024  # Of one JSON body or one event. Past this, its numbers are given up.


def decoded(data: bytes | bytearray) -> object:
    try:
        return loads(data)
    except ValueError:
        return None


class JsonBody:
    """Collects a body as it passes."""

    def __init__(self) -> None:
        self._data: bytearray | None = bytearray()

    def feed(self, data: bytes) -> None:
        if self._data is not None:
            self._data += data
            if len(self._data) > _MOST_BYTES:
                self._data = None

    def value(self) -> object:
        return decoded(self._data) if self._data else None


class ServerSentEvents:
    """Hands on the JSON of each event as it passes."""

    def __init__(self, deliver: Callable[[object], None]) -> None:
        self._deliver = deliver
        self._line = bytearray()
        self._event = bytearray()
        self._after_cr = False

    def feed(self, data: bytes) -> None:
        if not data:
            return  # It must not part a CR from its LF.
        if self._after_cr and data.startswith(b"\n"):
            data = data[1:]
        self._after_cr = data.endswith(b"\r")
        begun, event = self._line, self._event
        for line in data.splitlines(keepends=True):
            is_whole = line[-1] in b"\r\n"
            if begun or not is_whole:
                if len(begun) <= _MOST_BYTES:
                    begun += line
                if not is_whole:
                    return
                line = bytes(begun)
                begun.clear()
            if line.startswith(b"data:"):
                if len(event) <= _MOST_BYTES:
                    event += line[5:]
            elif event and line.isspace():
                value = decoded(event) if len(event) <= _MOST_BYTES else None
                event.clear()
                if value is not None:
                    self._deliver(value)


class EventsOrJson:
    """Tells the two apart by the first byte, since vendors mislabel both and the SDKs read them regardless."""

    def __init__(self, deliver: Callable[[object], None]) -> None:
        self._events, self._json = ServerSentEvents(deliver), JsonBody()
        self._reader: ServerSentEvents | JsonBody | None = None

    def feed(self, data: bytes) -> None:
        if self._reader is None:
            if not (data := data.lstrip()):
                return
            self._reader = self._json if data.startswith(b"{") else self._events
        self._reader.feed(data)

    def value(self) -> object:
        """The whole body, if it was JSON."""
        return self._json.value()
