"""Shortens plain data to a number of bytes of JSON, keeping its shape and showing where it was cut.

An item that does not fit may take half of the room that is left, or all that the items after it do not need. So one
huge text never pushes out its small neighbours, and each byte is measured only once for each level of nesting.
"""

from collections.abc import Sequence
from typing import Any

import orjson

from genaitrace.content.marks import MARK
from genaitrace.content.shapes import FREE, Shape

_NO_FIT: Any = object()
_MOST_LARGE_ITEMS = 16
_CUT_SCHEMA = {"description": MARK}


def fitted(data: bytes, shape: Shape, limit: int) -> bytes | None:
    """The JSON `data` within `limit` bytes, or `None` if not even an empty value fits."""
    if len(data) <= limit:
        return data
    return shortened(orjson.loads(data), shape, limit)


def shortened(value: object, shape: Shape, limit: int) -> bytes | None:
    """The same for a value that is known to be too large. It is not changed."""
    if isinstance(value, str):
        return orjson.dumps(cut_text(value, limit))
    if (short := _shortened(value, shape, limit)) is _NO_FIT:
        short = [] if shape.kind == "list" else {} if shape.kind == "record" else MARK[: max(limit - 2, 0)]
    data = orjson.dumps(short)
    return data if len(data) <= limit else None


def cut_text(text: str, limit: int) -> str:
    """Text that is recorded as it is, not as JSON, within `limit` bytes."""
    encoded = text.encode()
    if len(encoded) <= limit:
        return text
    return encoded[: max(limit - len(MARK), 0)].decode(errors="ignore") + MARK[:limit]


def _size(value: object) -> int:
    return len(orjson.dumps(value))


def _shortened(value: Any, shape: Shape, room: int) -> Any:
    """`value`, which is larger than `room`, made to fit with a mark in it."""
    if shape.kind == "schema":  # Part of a schema would describe another tool.
        return _CUT_SCHEMA if _size(_CUT_SCHEMA) <= room else _NO_FIT
    if isinstance(value, str):
        return _NO_FIT if value in shape.words else _string(value, room)
    if isinstance(value, list | tuple):
        short = _list(value, shape, room)
    else:
        short = _record(value, shape, room) if isinstance(value, dict) else _NO_FIT
    return _string("", room) if short is _NO_FIT and shape.kind == "free" else short


def _string(text: str, room: int) -> Any:
    keep = room - len(MARK) - 1
    if keep < 1:
        return _NO_FIT
    start = orjson.dumps(text[:keep])[:-1][:keep]
    while True:
        try:
            return orjson.loads(start + b'"') + MARK
        except orjson.JSONDecodeError:  # The cut fell inside a character or an escape.
            start = start[:-1]


def _shared(items: list[tuple[Any, Shape, int, int]], room: int, favour_first: bool = False) -> list[Any]:
    """As many of the first items as get a share of `room`. Each is a value, its shape, its size and its overhead."""
    kept: list[Any] = []
    rest = sum(size + overhead for _, _, size, overhead in items)
    for value, shape, size, overhead in items:
        rest -= size + overhead
        room -= overhead
        if size * 2 > room and size + (0 if favour_first and not kept else rest) > room:
            share = max(room // 2, room - rest)
            short = _shortened(value, shape, share)
            if short is _NO_FIT and share < room:
                short = value if size <= room else _shortened(value, shape, room)
            if short is _NO_FIT:
                break
            value, size = short, _size(short)
        kept.append(value)
        room -= size
    return kept


def _list(values: Sequence[Any], shape: Shape, room: int) -> Any:
    step, item = -1 if shape.newest_first else 1, shape.item or FREE
    items, reach, least = [], room, room // _MOST_LARGE_ITEMS + 1
    for value in values[::step]:
        size = len(orjson.dumps(value))
        items.append((value, item, size, 1))
        if (reach := reach - (size if size < least else least)) < 0:
            break  # No room can be left for the rest, so they need not be measured.
    mark = _size(shape.mark) + 1
    kept = _shared(items, room - 1 - (mark if len(values) > 1 else 0), shape.newest_first)
    if not kept and items:
        # There is no room for both the first item and the mark, so the cut is shown inside the item.
        alone = _shortened(items[0][0], item, min(room - 2, items[0][2] - 1))
        if alone is not _NO_FIT:
            return [alone]
    if len(kept) < len(values):
        kept.append(shape.mark)
    return kept[::step] if kept != [shape.mark] or mark < room else _NO_FIT


def _record(fields: dict[str, Any], shape: Shape, room: int) -> Any:
    sizes = {name: _size(value) for name, value in fields.items()}
    order = sorted(fields, key=lambda name: (name not in shape.fields, sizes[name] + len(name)))
    items = [(fields[name], shape.fields.get(name, FREE), sizes[name], _size(name) + 2) for name in order]
    needs = shape.needs if shape.needs is not None else fields.keys() & shape.fields.keys()
    room -= 1 if len(needs) == len(fields) else _size({MARK: None})
    kept = dict(zip(order, _shared(items, room), strict=False))
    if room < 0 or not needs <= kept.keys():
        return _NO_FIT
    short = {name: kept[name] for name in fields if name in kept}
    return short if len(short) == len(fields) else short | {MARK: None}
