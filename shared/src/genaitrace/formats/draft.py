"""Holds a stream's output until it ends, in bounded memory."""

from collections.abc import Hashable
from typing import Any

_PIECE_COST = 1  # So that endless empty pieces run out of room too.
_BLOCK_COST = 64


class Clipped(str):
    """Text whose end did not fit."""

    __slots__ = ()


class Draft:
    """Blocks, and text that arrives in pieces, each under a key of the mapper's choosing.

    Without `keeps_text`, only tool calls are wanted, and the mapper adds nothing else.
    """

    __slots__ = ("_clipped", "_pieces", "_room", "blocks", "keeps_text")

    def __init__(self, room: int, keeps_text: bool) -> None:
        self.keeps_text = keeps_text
        self.blocks: dict[Any, dict[str, Any]] = {}
        """In the order in which they were opened."""
        self._room = room
        self._pieces: dict[Hashable, list[str]] = {}
        self._clipped: set[Hashable] = set()

    def open(self, key: Hashable, block: dict[str, Any]) -> None:
        """Keep `block`, in place of any other under `key`, if there is room."""
        if self._room > 0 or key in self.blocks:
            self._room -= _BLOCK_COST
            self.blocks[key] = block

    def add(self, key: Hashable, piece: str) -> None:
        room = self._room
        self._room = room - len(piece) - _PIECE_COST
        if self._room < 0:
            if room <= 0 and key not in self._pieces:
                return
            self._clipped.add(key)
            if room <= 0:
                return
            piece = piece[:room]
        try:
            self._pieces[key].append(piece)
        except KeyError:
            self._pieces[key] = [piece]

    def text(self, key: Hashable) -> str:
        joined = "".join(self._pieces.get(key, ()))
        return Clipped(joined) if key in self._clipped else joined
