"""What data an application's object stands for.

Only kinds of object that are known to be data are opened, and through their base class. No `__repr__`, `__iter__` or
`__getattr__` of the application's runs, since it could raise, never return, use the object up or reveal a key.
"""

import dataclasses
from collections import UserDict, deque
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from ipaddress import IPv4Address, IPv6Address
from itertools import islice
from pathlib import PurePath
from types import MappingProxyType, SimpleNamespace
from typing import Any
from uuid import UUID

from genaitrace.content import parts

_field = object.__getattribute__

# In this order: an enum may also be a string, and a datetime is also a date.
_VALUES: dict[type, Callable[[Any], object]] = {
    Enum: lambda member: _field(member, "_value_"),
    str: str.__str__,
    int: int.__int__,
    float: float.__float__,
    **dict.fromkeys((bytes, bytearray, memoryview), lambda data: dict(parts.blob(memoryview(data)))),
    **{kind: kind.isoformat for kind in (datetime, date, time)},
    **{kind: kind.__str__ for kind in (timedelta, Decimal, UUID, PurePath, IPv4Address, IPv6Address)},
    complex: complex.__repr__,
    range: range.__repr__,
    SimpleNamespace: lambda namespace: _field(namespace, "__dict__"),
    UserDict: lambda mapping: _field(mapping, "data"),
}
_COLLECTIONS: tuple[Any, ...] = (list, tuple, set, frozenset, deque)


def data_of(value: Any, most: int) -> object:
    """One level of `value` in built-in types, with up to `most` items, or else the name of its type."""
    try:
        return _opened(value, type(value), most)
    except Exception:
        return _placeholder(value)


def _placeholder(value: object) -> str:
    return f"<{type.__getattribute__(type(value), '__name__')}>"


def _opened(value: Any, kind: Any, most: int) -> object:
    for base, read in _VALUES.items():
        if base in kind.__mro__:
            return read(value)
    if issubclass(kind, dict):
        return dict(islice(dict.items(value), most))
    if kind is MappingProxyType:
        return dict(islice(value.items(), most))
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return dict(zip(kind._fields, tuple.__iter__(value), strict=False))
    for base in _COLLECTIONS:
        if issubclass(kind, base):
            return list(islice(base.__iter__(value), most))
    if dataclasses.is_dataclass(kind):
        return _shown(value, {field.name: field for field in dataclasses.fields(kind)})
    if hasattr(kind, "__attrs_attrs__"):
        return _shown(value, {field.name: field for field in kind.__attrs_attrs__})
    return _of_library(value, kind, most)


def _of_library(value: Any, kind: Any, most: int) -> object:
    """pydantic's secret types match nothing here, so they stay masked."""
    if hasattr(kind, "__pydantic_root_model__"):
        if kind.__pydantic_root_model__:
            return _field(value, "root")
        return _shown(value, kind.model_fields) | (_field(value, "__pydantic_extra__") or {})
    library = kind.__module__.partition(".")[0]
    if library in ("pydantic", "pydantic_core") and hasattr(kind, "unicode_string"):
        return value.unicode_string()
    if library == "numpy" and value.size <= most:
        return value.tolist()
    return _placeholder(value)


def _shown(value: object, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields that are set, except those that their class keeps out of its own `repr` or dumps."""
    shown = {}
    for name, field in fields.items():
        if field.repr and not getattr(field, "exclude", False):
            try:
                shown[name] = _field(value, name)
            except AttributeError:
                pass
    return shown
