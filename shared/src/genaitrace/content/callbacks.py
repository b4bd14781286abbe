"""Marks the time spent in the application's `redact` function or content hook.

A model call made there is traced but records no content. Otherwise it would call the function again, for ever, and
would export the very text that the function was given to hide.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry.context import attach, create_key, detach, set_value

IN_CALLBACK = create_key("genaitrace.callback")


@contextmanager
def calling_out() -> Iterator[None]:
    token = attach(set_value(IN_CALLBACK, True))
    try:
        yield
    finally:
        detach(token)
