"""JSON text, read with orjson, and with the standard library for what orjson refuses."""

import json
from typing import Any

import orjson


def loads(text: str | bytes | bytearray) -> Any:
    """Parse JSON, NaN and lone surrogates included. Raises `ValueError` if it is not JSON."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        try:
            return json.loads(text)
        except RecursionError:
            raise ValueError("JSON is nested too deeply") from None


def value_or_text(text: str) -> Any:
    """The value that `text` spells, or `text` itself when it is not JSON, as with arguments that were cut off."""
    try:
        return loads(text)
    except ValueError:
        return text
