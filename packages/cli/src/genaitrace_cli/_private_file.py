"""Open the files that we write. They may hold prompts, so only their owner can read them."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from ._terminal import CommandError

_OWNER_ONLY = 0o600


def open_private(path: Path, *, append: bool, what: str, is_ours: Callable[[BinaryIO], bool]) -> BinaryIO:
    """A file that has contents is left alone, unless `is_ours` finds it to be `what` we write."""
    if path.is_file():
        with path.open("rb") as existing:
            if path.stat().st_size and not is_ours(existing):
                raise CommandError(f"{path} exists and is not {what}; remove it or choose another name")
        path.chmod(_OWNER_ONLY)
    return open(path, "ab" if append else "wb", opener=lambda name, flags: os.open(name, flags, _OWNER_ONLY))
