"""Reads untrusted JSON. A value of the wrong type counts as absent, and so do the SDKs' sentinels."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from genaitrace.records import Attributes

Json: TypeAlias = dict[str, Any]
Fields: TypeAlias = Mapping[str, "tuple[str, Callable[[Any], object]] | Fields"]
"""From a wire field to its attribute and the function that reads it, or to the fields of a nested object."""

_CODE = re.compile(r"[\w.:/-]{1,64}", re.ASCII)
_MOST_TOKENS = 2**53


def obj(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    """The objects in a list. Other iterables are left alone, since reading one would use it up."""
    found = []
    if isinstance(value, (list, tuple)):
        for item in value:  # Most lists have one item, for which a comprehension's own call is half the cost.
            if isinstance(item, dict):
                found.append(item)
    return found


def text(value: object) -> str | None:
    if type(value) is str:
        return value or None
    return str.__str__(value) or None if isinstance(value, str) else None


def texts(value: object) -> list[str] | None:
    """A list of strings, or one string as such a list."""
    items = value if isinstance(value, (list, tuple)) else (value,)
    return [string for item in items if (string := text(item))] or None


def code(value: object) -> str | None:
    """A short identifier, such as an error code or finish reason. Prose is refused, since it could be content."""
    if type(value) is not str:
        value = str(value) if type(value) is int else text(value)
    return value if value and _CODE.fullmatch(value) else None


def integer(value: object) -> int | None:
    if type(value) is int:
        return value
    return int(value) if type(value) is float and value.is_integer() else None


def count(value: object) -> int | None:
    if type(value) is not int and (value is None or (value := integer(value)) is None):
        return None
    return value if 0 <= value < _MOST_TOKENS else None


def positive(value: object) -> int | None:
    return count(value) or None


def choice_count(value: object) -> int | None:
    """The conventions leave out the usual single choice."""
    return None if value == 1 else positive(value)


def number(value: object) -> float | None:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return float(value) if type(value) is int and abs(value) < _MOST_TOKENS else None


def total(*counts: int | None) -> int | None:
    """The sum of the counts that were reported, or `None` if none was."""
    known = None
    for value in counts:
        if value is not None:
            known = (known or 0) + value
    return known


def finish_reason(value: object, table: Mapping[str, str]) -> str | None:
    """The table's word for a raw reason, or else the raw one in lower case."""
    if type(value) is str and value in table:
        return table[value]
    raw = code(value)
    return raw and table.get(raw.lower(), raw.lower())


def read_fields(body: Json, fields: Fields, attributes: Attributes) -> None:
    for key, value in body.items():
        if key in fields:
            field = fields[key]
            if not isinstance(field, tuple):
                read_fields(obj(value), field, attributes)
            elif (read := field[1](value)) is not None:
                attributes[field[0]] = read
