"""Holds a stream's output until it ends, in bounded memory."""

from collections.abc import Hashable
from typing import Any

import orjson

from genaitrace.content.marks import UNFINISHED

_BLOCK_COST = 64
_ROOM_INSIDE_BLOCKS = 4 * 1024 * 1024  # Apart from the room for text, so that large search results do not cost a reply.
_JOIN_EVERY = 8192  # Characters. A piece of a few letters takes ten times their size until it is joined.
_MOST_CLIPPED = 1024


class Reduced(dict[str, Any]):
    """A finished part among a draft's blocks. Media and ciphertext are reduced at once, so that they are not held."""


class Draft:
    """Blocks, and text that arrives in pieces, each under a key of the mapper's choosing.

    Without `keeps_text`, only tool calls are wanted, and the mapper adds nothing else.
    """

    __slots__ = ("_block_room", "_clipped", "_join_at", "_joined", "_pieces", "_room", "_sizes", "blocks", "keeps_text")

    def __init__(self, room: int, keeps_text: bool) -> None:
        self.keeps_text = keeps_text
        self.blocks: dict[Any, dict[str, Any]] = {}
        """In the order in which they were opened."""
        self._room = room
        self._join_at = max(room - _JOIN_EVERY, 0)
        self._block_room = room + _ROOM_INSIDE_BLOCKS
        self._sizes: dict[Hashable, int] = {}
        self._pieces: dict[Hashable, list[str]] = {}
        self._joined: dict[Hashable, list[str]] = {}
        self._clipped: set[Hashable] = set()

    def open(self, key: Hashable, block: dict[str, Any]) -> None:
        """Keep `block`, in place of any other under `key`, if there is room."""
        if key not in self.blocks:
            if self._room <= 0 or self._block_room <= 0:
                return
            self._room -= _BLOCK_COST
        size = _size(block)
        self._block_room -= size - self._sizes.get(key, 0)
        self.blocks[key], self._sizes[key] = block, size

    def add(self, key: Hashable, piece: str) -> None:
        self._room = room = self._room - (len(piece) or 1)  # Endless empty pieces must run out of room too.
        if room < self._join_at:
            self._add_and_join(key, piece)
            return
        try:
            self._pieces[key].append(piece)
        except KeyError:
            self._pieces[key] = [piece]

    def _add_and_join(self, key: Hashable, piece: str) -> None:
        if self._room < 0:
            if piece and len(self._clipped) < _MOST_CLIPPED:
                self._clipped.add(key)
            piece = piece[: self._room]
        if piece:
            self._pieces.setdefault(key, []).append(piece)
        for owner, pieces in self._pieces.items():
            self._joined.setdefault(owner, []).append("".join(pieces))
        self._pieces.clear()
        self._join_at = max(self._room - _JOIN_EVERY, 0)

    def text(self, key: Hashable) -> str:
        """The pieces under `key`, joined. If some did not fit, it ends with a sentinel that the gate looks for."""
        joined = "".join((*self._joined.get(key, ()), *self._pieces.get(key, ())))
        return joined + UNFINISHED if key in self._clipped else joined


def _size(block: dict[str, Any]) -> int:
    try:
        return len(orjson.dumps(block))
    except TypeError:  # It holds bytes, a lone surrogate or the like.
        return len(repr(block))
