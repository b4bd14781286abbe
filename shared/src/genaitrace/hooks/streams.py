"""Passes a stream through unchanged, and ends its operation when the stream ends."""

import sys
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Generator, Iterable
from typing import TypeVar

from genaitrace.operations.lifecycle import Operation

T = TypeVar("T")


def relay(
    items: Iterable[T], operation: Operation, observe: Callable[[T], None] | None = None
) -> Generator[T, None, None]:
    """Yield `items`, showing each to `observe`, which must not raise.

    A generator that was never started runs no code when it is dropped, so call `operation.drop_with` as well.
    """
    try:
        if observe is None:
            yield from items
        else:
            for item in items:
                observe(item)
                yield item
    except GeneratorExit:
        operation.drop()
        if isinstance(items, Generator):
            items.close()
        raise
    except BaseException as error:
        operation.end(error)
        raise
    operation.end()


async def async_relay(
    items: AsyncIterator[T], operation: Operation, observe: Callable[[T], None] | None = None
) -> AsyncGenerator[T, None]:
    """`relay` for an async iterator."""
    try:
        item = await first_step(items)
        while True:
            if observe is not None:
                observe(item)
            yield item
            item = await items.__anext__()
    except StopAsyncIteration:
        operation.end()
    except GeneratorExit:
        operation.drop()
        raise
    except BaseException as error:
        operation.end(error)
        raise
    finally:
        if isinstance(items, AsyncGenerator):
            await items.aclose()


def first_step(items: AsyncIterator[T]) -> Awaitable[T]:
    """`anext(items)`, hidden from the event loop so that closing `items` is left to the generator that wraps it.

    The loop closes all the async generators that it knows of at once, and logs an error when two closes meet.
    """
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
    try:
        return items.__anext__()
    finally:
        sys.set_asyncgen_hooks(*hooks)
