"""The `stream_usage` setting: asks a completion stream for its usage, and hides the answer from the application."""

import copy
from collections.abc import AsyncGenerator, Generator, Mapping
from contextlib import aclosing, closing, suppress
from typing import Any

from genaitrace.guard import report
from genaitrace.hooks.api_client import body_field
from genaitrace.hooks.streams import first_step

# The SDK marks `with_streaming_response` by this header alone.
_RAW_RESPONSE = "X-Stainless-Raw-Response"


def asking_for_usage(options: Any) -> Any | None:
    """A copy of the request options that asks for usage, or `None` if they must stay as they are."""
    if isinstance(options.headers, Mapping) and options.headers.get(_RAW_RESPONSE) == "stream":
        return None  # The application may pass the bytes on, and the extra chunk cannot be hidden in those.
    given = body_field(options, "stream_options")
    given = given if isinstance(given, Mapping) else {}
    if isinstance(given.get("include_usage"), bool):
        return None
    holder = "extra_json" if "stream_options" in (options.extra_json or ()) else "json_data"
    options = copy.copy(options)
    # A shallow copy of a pydantic 1 model shares its fields with the original.
    object.__setattr__(options, "__dict__", vars(options).copy())
    setattr(options, holder, {**getattr(options, holder), "stream_options": {**given, "include_usage": True}})
    return options


def _says_nothing(choice: Any) -> bool:
    delta = getattr(choice, "delta", None)
    return not (choice.finish_reason or getattr(choice, "text", None) or (delta and delta.to_dict(exclude_none=True)))


def _shown(chunk: Any) -> bool:
    """Whether the application would have had this chunk without our asking."""
    try:
        if not hasattr(chunk, "model_fields_set"):  # Not an object on the wire, or `client.post` asked for dicts.
            return not (isinstance(chunk, dict) and chunk.get("usage") and not chunk.get("choices"))
        if chunk.usage is None:
            chunk.model_fields_set.discard("usage")  # Asking also adds `"usage": null` to every other chunk.
            return True
        return not all(map(_says_nothing, chunk.choices or ()))
    except Exception as fault:
        report(fault)
        return True


def without_usage(chunks: Generator[Any, None, None]) -> Generator[Any, None, None]:
    with closing(chunks):
        yield from filter(_shown, chunks)


async def async_without_usage(chunks: AsyncGenerator[Any, None]) -> AsyncGenerator[Any, None]:
    async with aclosing(chunks):
        with suppress(StopAsyncIteration):
            chunk = await first_step(chunks)
            while True:
                if _shown(chunk):
                    yield chunk
                chunk = await anext(chunks)
