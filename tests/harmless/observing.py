"""Everything that an application could notice about one run of a scenario, as plain data."""

import logging
import re
import sys
import threading
import warnings
from collections.abc import Mapping
from contextlib import contextmanager

import pytest
from opentelemetry.context import get_current

# The values of these differ between any two requests.
_VOLATILE_HEADERS = {"amz-sdk-invocation-id", "amz-sdk-request", "authorization", "traceparent", "x-amz-date"}
_VOLATILE_TEXT = re.compile(r"0x[0-9a-f]+|Task-\d+|fd=\d+|[lr]addr=\([^)]*\)|\d+\.\d+(e-\d+)? seconds|cancel scope \w+")


def steady(text):
    return _VOLATILE_TEXT.sub("…", text)


def described(value):
    """The exact type of `value` and of all that it holds, with their contents."""
    kind = f"{type(value).__module__}.{type(value).__qualname__}"
    if isinstance(value, BaseException):
        context = None if value.__suppress_context__ else value.__context__
        return kind, steady(str(value)), sorted(vars(value)), described(value.__cause__), described(context)
    if hasattr(value, "__pydantic_fields_set__"):
        return kind, described(vars(value)), described(value.__pydantic_extra__), sorted(value.__pydantic_fields_set__)
    if isinstance(value, Mapping):
        return kind, [(key, described(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return kind, [described(item) for item in value]
    return kind, steady(repr(value))


def _sent(request):
    headers = [(name, name.lower() in _VOLATILE_HEADERS or value) for name, value in request.headers.items()]
    signed = re.findall(r"SignedHeaders=[^,]*", request.headers.get("authorization", ""))
    return request.method, request.path, headers, signed, request.body


class _Log(logging.Handler):
    def __init__(self):
        super().__init__()
        self.lines = []

    def emit(self, record):
        error = record.exc_info and record.exc_info[1]
        self.lines.append((record.name, record.levelname, steady(record.getMessage()), described(error)))


@contextmanager
def observing(server):
    """Gives a dict, which is complete once the block has ended."""
    root, log, unraised = logging.getLogger(), _Log(), []
    seen, level, earlier, context = {}, root.level, len(server.requests), get_current()
    with warnings.catch_warnings(record=True) as caught, pytest.MonkeyPatch.context() as patch:
        warnings.simplefilter("always")
        patch.setattr(sys, "unraisablehook", lambda event: unraised.append(described(event.exc_value)))
        patch.setattr(threading, "excepthook", lambda event: unraised.append(described(event.exc_value)))
        patch.setattr(root, "handlers", [log])  # pytest's would keep the records, and what their tracebacks hold.
        root.setLevel(logging.INFO)
        try:
            yield seen
        finally:
            root.setLevel(level)
    # Sorted, since tasks, threads and finalisers run in no fixed order.
    seen["requests"] = sorted(map(_sent, server.requests[earlier:]))
    notices = [(each.category, steady(str(each.message))) for each in caught]
    seen["warnings"] = sorted((notice for notice in notices if notice[0] is not ResourceWarning), key=repr)
    seen["left open"] = {text for category, text in notices if category is ResourceWarning}
    seen["log"] = sorted(log.lines, key=repr)
    seen["unraised errors"] = sorted(unraised, key=repr)
    seen["context is as it was"] = get_current() == context
