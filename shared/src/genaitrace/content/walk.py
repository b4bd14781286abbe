"""Copies anything into plain JSON data, in bounded time and size."""

import math
from typing import Any

from genaitrace.content import credentials, media
from genaitrace.content.marks import MARK, UNFINISHED, Clipped, mended, room_for
from genaitrace.content.objects import data_of

_DEEPEST = 64
_INT64 = range(-(2**63), 2**63)
_MOST_BITS = 4096
_FEWEST_NODES, _MOST_NODES = 16_384, 262_144
_TEXTS = 4  # No text is charged for more than this part of the room, so a huge one does not crowd out its neighbours.
_SCAN_DISCOUNT = 256  # Searching text for media costs far less than keeping it.
_LEFT_OUT = Clipped(MARK)


class Walk:
    """One copy, which keeps somewhat more than `limit` bytes. With `masks`, credentials are left out."""

    __slots__ = ("_ancestors", "_characters", "_longest", "_masks", "_nodes")

    def __init__(self, limit: int, masks: bool = False) -> None:
        self._longest = room_for(limit)
        self._characters = self._longest + self._longest // _TEXTS
        self._nodes = min(max(limit // 4, _FEWEST_NODES), _MOST_NODES)
        self._masks = masks
        self._ancestors: set[int] = set()

    def newest_first(self, value: object) -> Any:
        """Like `copy`, but it is a list's first items that are left out when the room is used up."""
        if type(value) is list or type(value) is tuple:
            return self._list(reversed(value))[::-1]
        return self.copy(value)

    def copy(self, value: Any) -> Any:
        self._nodes -= 1
        kind = type(value)
        if kind is str:
            return self._text(value)
        if value is None or kind is bool:
            return value
        if kind is int:
            return value if value in _INT64 else str(value) if value.bit_length() < _MOST_BITS else "<int>"
        if kind is float:
            return value if math.isfinite(value) else None
        if id(value) in self._ancestors:
            return "<cycle>"
        if len(self._ancestors) >= _DEEPEST:
            return _LEFT_OUT
        self._ancestors.add(id(value))
        try:
            if kind is dict:
                return self._dict(media.without_payload(value))
            if kind is list:
                return self._list(value)
            return self.copy(data_of(value, max(self._nodes, 0) + 1))
        except RuntimeError:  # Another thread changed it, or the application's stack was nearly full.
            return _LEFT_OUT
        finally:
            self._ancestors.discard(id(value))

    def _list(self, items: Any) -> list[Any]:
        copied: list[Any] = []
        for item in items:
            if self._nodes <= 0 or self._characters <= 0:
                copied.append(_LEFT_OUT)
                break
            copied.append(self.copy(item))
        return copied

    def _dict(self, fields: dict[Any, Any]) -> dict[str, Any]:
        copied: dict[str, Any] = {}
        for key, value in fields.items():
            if self._nodes <= 0 or self._characters <= 0:
                copied[MARK] = None
                break
            name = self.copy(key)
            if type(name) is not str:
                name = MARK if type(name) is Clipped else str(name)
            if self._masks and value is not None and type(value) is not bool and credentials.is_credential(name):
                value = credentials.MASK
            copied[name] = self.copy(value)
        return copied

    def _text(self, text: str) -> str:
        reach = self._longest * _SCAN_DISCOUNT
        scanned = min(len(text), reach) // _SCAN_DISCOUNT
        clipped = len(text) > reach
        text = media.without_data_urls(text[:reach])
        if len(text) > self._longest:
            text, clipped = text[: self._longest], True
        if not text.isascii():
            text, unfinished, _ = text.partition(UNFINISHED)
            text, clipped = mended(text), clipped or bool(unfinished)
        if self._masks:
            text = credentials.masked_urls(text)
        self._characters -= min(max(len(text), scanned), self._longest // _TEXTS)
        return Clipped(text + MARK) if clipped else text
