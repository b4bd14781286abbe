"""Sees the bytes of InvokeModel's `StreamingBody` as the application reads them, and never reads any itself.

Bedrock sends its headers once the model has finished. So the call lasts until then, plus the time spent inside
reads, however long the application waits before or between them.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from inspect import iscoroutinefunction
from time import time_ns
from types import MethodType
from typing import Any

from botocore.response import StreamingBody  # type: ignore[import-untyped]

from genaitrace.guard import guard
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.operations.calls import Call

PATIENCE_NS = 10 * 10**9
_MOST_BYTES = 32 * 1024 * 1024
_TAP = "_self_genaitrace_tap"  # An older aiobotocore's body is a wrapt proxy, which keeps only `_self_` names itself.


def _filled(buffer: Any, size: int) -> bytes:
    view = memoryview(buffer)
    return view[:size].tobytes()[:size] if view.ndim else view.tobytes()[:size]


# The bytes that a read gave, and whether they were the last, from its result and its argument.
Outcome = Callable[[Any, Any], tuple[bytes, bool]]
_READS: dict[str, Outcome] = {
    "read": lambda data, amount: (data, amount is None or amount < 0 or (amount > 0 and not data)),
    "read1": lambda data, amount: (data, amount != 0 and not data),
    "readinto": lambda size, buffer: (_filled(buffer, size), not size and memoryview(buffer).nbytes > 0),
}

_waiting: "deque[Tap]" = deque()


class Tap:
    """Hangs on the body and holds no reference to it, so that dropping the body ends the call at once."""

    def __init__(self, call: Call, body: Any, raw: Any, length: int | None) -> None:
        self.call = call
        self.busy = False
        """Whether a read is under way, so that those it makes in turn are not counted again."""
        self.read_at = call.active_at
        self._pieces: list[bytes] = []
        self._size, self._length = 0, length
        # `with body as raw` and `readlines()` go around the body, to the HTTP library's response.
        self._raw = raw
        self._overrides = _overrides(raw.__class__)
        setattr(body, _TAP, self)
        setattr(raw, _TAP, self)
        for name, override in self._overrides.items():
            setattr(raw, name, MethodType(override, raw))
        call.drop_with(body)

    def __enter__(self) -> None:
        self.busy, self.read_at = True, time_ns()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.busy, started_at, self.read_at = False, self.read_at, time_ns()
        if kind is GeneratorExit:
            self.call.drop()
        elif not self.call.ended:
            self.call.active_at += self.read_at - started_at
            if error is not None:
                self.call.finish(error, False, self.call.active_at)

    def took(self, outcome: Outcome, result: Any, argument: Any) -> None:
        with guard:
            data, last = outcome(result, argument)
            self._size += len(data)
            if self._size <= _MOST_BYTES:
                self._pieces.append(data)
            if last or self._size == self._length:
                self.call.finish(None, False, self.call.active_at)

    def expire_if_unread(self) -> None:
        """Let `end_unread` end the call, for when the body has no counts that the headers lack."""
        _waiting.append(self)

    def remove(self) -> bytes:
        """Stop following the body, and return as much of it as was read."""
        for name in (_TAP, *self._overrides):
            vars(self._raw).pop(name, None)
        pieces, self._pieces, self._raw = self._pieces, [], None
        return b"".join(pieces)


def tap(call: Call, body: Any, length: int | None) -> Tap | None:
    """Follow `body`, unless it is no SDK body, as in a stubbed response."""
    if isinstance(body, StreamingBody):  # botocore has no public name for the response behind a body.
        return Tap(call, body, body._raw_stream, length)
    if type(body).__module__ == "aiobotocore.response":
        return Tap(call, body, body.__wrapped__, length)
    return None


def end_unread() -> None:
    """End the calls whose bodies the application has held for a long time without reading them."""
    while _waiting:
        try:
            oldest = _waiting.popleft()
        except IndexError:  # Another thread took it.
            return
        if not oldest.call.ended and (oldest.busy or time_ns() - oldest.read_at < PATIENCE_NS):
            _waiting.appendleft(oldest)
            return
        oldest.call.drop()


def install(hooks: Hooks, is_async: bool) -> None:
    """Patch the body classes. Overrides on a body would make a cycle, and keep its span open once it is dropped."""
    module = "aiobotocore.response" if is_async else "botocore.response"
    for owner in ("StreamingBody", "HttpxStreamingBody"):
        for name in ("read", "readinto"):
            in_every_version = (owner, name) == ("StreamingBody", "read")
            hooks.patch(f"{module}:{owner}.{name}", partial(_reader, _READS[name]), optional=not in_every_version)


@cache
def _overrides(raw_type: type) -> dict[str, Function]:
    """The methods through which a response of urllib3, aiohttp or httpx is read or closed."""
    wraps: dict[str, Callable[[Function], Function]] = {
        "read": partial(_reader, _READS["read"]),
        "aread": partial(_reader, _READS["read"]),
        "read1": partial(_reader, _READS["read1"]),
        "read_chunked": _chunk_reader,
        **dict.fromkeys(("close", "release", "aclose"), _closer),
    }
    return {name: wrap(getattr(raw_type, name)) for name, wrap in wraps.items() if hasattr(raw_type, name)}


def _idle_tap(source: object) -> Tap | None:
    found: Tap | None = getattr(source, _TAP, None)
    return None if found is None or found.busy or found.call.ended else found


def _reader(outcome: Outcome, original: Function) -> Function:
    def read(source: Any, *args: Any, **kwargs: Any) -> Any:
        if (found := _idle_tap(source)) is None:
            return original(source, *args, **kwargs)
        with found:
            result = original(source, *args, **kwargs)
        found.took(outcome, result, args[0] if args else kwargs.get("amt", kwargs.get("b")))
        return result

    async def async_read(source: Any, *args: Any, **kwargs: Any) -> Any:
        if (found := _idle_tap(source)) is None:
            return await original(source, *args, **kwargs)
        with found:
            result = await original(source, *args, **kwargs)
        found.took(outcome, result, args[0] if args else kwargs.get("amt", kwargs.get("b")))
        return result

    return async_read if iscoroutinefunction(original) else read


def _chunk_reader(original: Function) -> Function:
    """urllib3 iterates over a chunked response without its `read`."""
    next_chunk = _reader(_READS["read1"], lambda _, chunks: next(chunks, b""))

    def read_chunked(raw: Any, *args: Any, **kwargs: Any) -> Iterator[bytes]:
        with closing(original(raw, *args, **kwargs)) as chunks:
            yield from iter(lambda: next_chunk(raw, chunks), b"")

    return read_chunked


def _closer(original: Function) -> Function:
    def close(raw: Any, *args: Any, **kwargs: Any) -> Any:
        if (found := _idle_tap(raw)) is not None:
            found.call.drop()
        return original(raw, *args, **kwargs)

    return close
