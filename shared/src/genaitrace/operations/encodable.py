"""Keeps out of attributes what OTLP cannot encode, since one such value loses its whole batch."""

from genaitrace.records import Attributes

_INT64 = range(-(2**63), 2**63)


def encodable(attributes: Attributes) -> Attributes:
    """`attributes` itself, or a copy with lone surrogates replaced and oversized integers left out."""
    for value in attributes.values():
        kind = type(value)
        if (kind is str and value.isascii()) or (kind is int and value.bit_length() < 64) or kind is float:
            continue
        if kind is bool or (kind is list and len(value) == 1 and type(value[0]) is str and value[0].isascii()):
            continue
        return {key: _mended(item) for key, item in attributes.items() if type(item) is not int or item in _INT64}
    return attributes


def _mended(value: object) -> object:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return [_mended(item) for item in value] if isinstance(value, list | tuple) else value
