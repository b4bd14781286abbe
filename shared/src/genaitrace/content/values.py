"""Makes attribute values from snapshots, in a form and size that OpenTelemetry will pass on unchanged."""

from typing import Any

import orjson
from opentelemetry.version import __version__

from genaitrace.content.shapes import SHAPES, TEXT
from genaitrace.content.truncation import fitted
from genaitrace.guard import warn_once

# Before 1.45 a span drops a nested value, and an event drops a list whose items differ in type.
_NESTS = tuple(map(int, __version__.split(".")[:2])) >= (1, 45)
_DEEPEST = 28  # Protocol buffers refuse 100 levels, and each level of JSON takes three.
_EMPTY_KEY = "<empty>"  # OpenTelemetry drops a field without a name, and logs a warning.


def span_limit(span: object, otherwise: int | None) -> int | None:
    # The SDK has no public way to read the limits that it was given in code.
    return _or(getattr(getattr(span, "_limits", None), "max_span_attribute_length", None), otherwise)


def event_limit(logger: object, otherwise: int | None) -> int | None:
    # As for spans. The API's stand-in keeps the SDK's logger in `_logger`.
    limits = getattr(getattr(logger, "_logger", logger), "_log_record_limits", None)
    return _or(getattr(limits, "max_log_record_attribute_length", None), otherwise)


def _or(limit: object, otherwise: int | None) -> int | None:
    return limit if type(limit) is int else otherwise


def for_span(key: str, data: bytes, limit: int, structured: bool) -> Any:
    """JSON text or a structure; plain text either way if that is what `data` holds. `None` if nothing fits."""
    if structured and not _NESTS:
        warn_once("Content is recorded on spans as JSON text, since structured values need OpenTelemetry 1.45.")
    if (structured and _NESTS) or data.startswith(b'"'):
        return for_event(key, data, limit)
    short = data if len(data) <= limit else fitted(data, SHAPES.get(key, TEXT), limit)
    return short and short.decode()


def for_event(key: str, data: bytes, limit: int) -> Any:
    holder = [orjson.loads(data)]
    if _flatten(holder):
        data = orjson.dumps(holder[0])
    if len(data) <= limit:
        return holder[0]
    short = fitted(data, SHAPES.get(key, TEXT), limit)
    if short is None:
        return None
    holder = [orjson.loads(short)]
    if not _NESTS:
        _flatten(holder)  # The mark may have joined a list of numbers.
    return holder[0]


def _flatten(holder: list[Any]) -> bool:
    """Turn into JSON text, in place, whatever cannot travel as a structure. Say whether anything changed."""
    changed = False
    level: list[Any] = [holder]
    for depth in range(_DEEPEST + 1):
        below: list[Any] = []
        for node in level:
            if type(node) is dict and "" in node:
                node[_EMPTY_KEY], changed = node.pop(""), True
            for place, child in node.items() if type(node) is dict else enumerate(node):
                if type(child) is dict or type(child) is list:
                    if depth < _DEEPEST and (_NESTS or not _is_mixed(child)):
                        below.append(child)
                    else:
                        node[place], changed = orjson.dumps(child).decode(), True
        if not (level := below):
            break
    return changed


def _is_mixed(node: object) -> bool:
    return type(node) is list and len({type(item) for item in node if item is not None}) > 1
