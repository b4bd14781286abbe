"""Turns the application's values, such as UUIDs, enums and NumPy numbers, into ones that an attribute can hold."""

import math
from collections.abc import Callable, Sequence
from enum import Enum
from numbers import Integral, Real
from typing import Any

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.guard import warn_once

_MOST = 2**53  # So that sums of counts still fit an attribute.


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars, and their kin.
        return value.tolist()
    return value.value if isinstance(value, Enum) else value


def text(value: object) -> str | None:
    return (value if type(value) is str else str.__str__(str(_plain(value)))) or None


def error_type(value: object) -> str | None:
    """It is recorded in every mode and on metrics, so an error's message must not pass for one."""
    return (name := text(value)) and (wire.code(name) or names.ERROR_OTHER)


def texts(value: Any) -> list[str]:
    items = _plain(value)
    return [text(item) or "" for item in (items if isinstance(items, list | tuple | set) else [items])]


def count(value: Any) -> int:
    if not 0 <= (whole := int(value)) < _MOST:
        raise ValueError
    return whole


def number(value: Any) -> float:
    if not math.isfinite(real := float(value)):
        raise ValueError
    return real


def _scalar(value: object) -> object:
    value = _plain(value)
    if isinstance(value, bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isinstance(value, Real) else text(value) or ""


def anything(value: Any) -> object:
    """A scalar, or a tuple of scalars of one type."""
    value = _plain(value)
    if not isinstance(value, list | tuple | set | frozenset):
        return _scalar(value)
    items = tuple(map(_scalar, value))
    fits = len(set(map(type, items))) < 2 and all(type(item) is not int or item.bit_length() < 64 for item in items)
    return items if fits else tuple(map(str, items))


READERS: dict[object, Callable[[Any], object]] = {
    str: text,
    Sequence[str]: texts,
    int: count,
    float: number,
    bool: lambda value: bool(value) or None,  # The conventions' flags are true or absent.
}


def read(reader: Callable[[Any], Any], value: object, name: str) -> Any:
    """`None`, with one warning, for a value that makes no sense as `name`. Such a value is data, so nothing raises."""
    try:
        return None if value is None else reader(value)
    except Exception:
        warn_once("A value of type %s was left out, since it is no valid value of %s.", type(value).__name__, name)
        return None
