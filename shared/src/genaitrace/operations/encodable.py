"""Keeps out of attributes what OTLP cannot encode, since one such value loses its whole batch."""

from genaitrace.records import Attributes

_INT64 = range(-(2**63), 2**63)


def encodable(attributes: Attributes) -> Attributes:
    """`attributes` if it is plainly fine, or a copy with lone surrogates replaced and huge integers left out."""
    for value in attributes.values():
        if type(value) is str:
            if value.isascii():
                continue
        elif type(value) is int:
            if value.bit_length() < 64:
                continue
        elif type(value) is list:
            if len(value) == 1 and type(value[0]) is str and value[0].isascii():  # As finish reasons nearly always are.
                continue
        elif type(value) is float or type(value) is bool:
            continue
        return {key: _mended(item) for key, item in attributes.items() if type(item) is not int or item in _INT64}
    return attributes


def _mended(value: object) -> object:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, tuple):  # It stays one, since older SDKs hash a metric's attributes.
        return tuple(map(_mended, value))
    return list(map(_mended, value)) if isinstance(value, list) else value
