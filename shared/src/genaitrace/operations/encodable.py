"""Keeps out of attributes what OTLP cannot encode, since one such value loses its whole batch."""

import orjson

from genaitrace.records import Attributes

_INT64 = range(-(2**63), 2**63)


def encodable(attributes: Attributes) -> Attributes:
    """`attributes` itself, or a copy with lone surrogates replaced and oversized integers left out."""
    try:
        # orjson refuses the same values, and finds them far sooner than a loop would.
        orjson.dumps(attributes, option=orjson.OPT_STRICT_INTEGER)
    except TypeError:
        return {key: _mended(value) for key, value in attributes.items() if type(value) is not int or value in _INT64}
    return attributes


def _mended(value: object) -> object:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return [_mended(item) for item in value] if isinstance(value, list | tuple) else value
