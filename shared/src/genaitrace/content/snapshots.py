"""Turns content into redacted JSON, which nothing that the application does afterwards can change."""

from collections.abc import Callable
from typing import Any

import orjson

from genaitrace import names
from genaitrace.content import media
from genaitrace.content.marks import room_for
from genaitrace.content.redaction import redacted
from genaitrace.content.shapes import FREE, SHAPES, TEXT, Shape, conformed
from genaitrace.content.truncation import fitted, shortened
from genaitrace.content.walk import Walk
from genaitrace.jsontext import value_or_text

Redact = Callable[[str], str] | None

STORED_LIMIT = 16 * 1024 * 1024
"""The most bytes of one attribute that a hook is given, unless `max_content_length` is larger still."""

# orjson would otherwise write integers that OTLP cannot hold, and dataclass fields that are meant to stay hidden.
_ONLY_PLAIN_DATA = orjson.OPT_STRICT_INTEGER | orjson.OPT_PASSTHROUGH_DATACLASS
_LONGEST_JSON_TEXT = 64 * 1024 * 1024


def of_mapped(key: str, value: object, limit: int, redact: Redact) -> bytes | None:
    """The snapshot of a mapper's value, which already has its attribute's shape."""
    shape = SHAPES.get(key, TEXT)
    try:
        whole = orjson.dumps(value, option=_ONLY_PLAIN_DATA)
        if redact is None:
            data = whole if len(whole) <= limit else shortened(value, shape, limit)
            if data is None or not media.suspected(data):
                return data
        elif len(whole) <= room_for(limit) and not media.suspected(whole):
            return _finished(orjson.loads(whole), shape, limit, redact)
    except (TypeError, RecursionError):
        pass
    return _walked(key, value, limit, redact, masks=False)


def of_object(key: str, value: object, limit: int, redact: Redact) -> bytes | None:
    """The snapshot of anything at all."""
    shape = SHAPES.get(key, TEXT)
    if shape is FREE and type(value) is str and len(value) < _LONGEST_JSON_TEXT and value[:64].lstrip()[:1] in "{[":
        value = value_or_text(value)
    # A tool's schema may well have a parameter called `password`, and holds no values.
    return _walked(key, value, limit, redact, masks=key != names.TOOL_DEFINITIONS)


def of_changed(key: str, value: object, before: bytes | None) -> bytes | None:
    """The snapshot of what a hook left. It was redacted already, and most hooks change nothing."""
    try:
        if orjson.dumps(value) == before:
            return before
    except TypeError:
        pass
    return _walked(key, value, STORED_LIMIT, None, masks=False)


def _walked(key: str, value: Any, limit: int, redact: Redact, masks: bool) -> bytes | None:
    shape, walk = SHAPES.get(key, TEXT), Walk(limit, masks)
    value = conformed(walk.newest_first(value) if shape.newest_first else walk.copy(value), shape)
    return _finished(value, shape, limit, redact)


def _finished(value: Any, shape: Shape, limit: int, redact: Redact) -> bytes | None:
    if redact is not None:
        value = redacted(value, shape, redact)
    return None if value is None else fitted(orjson.dumps(value), shape, limit)
