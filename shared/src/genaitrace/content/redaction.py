"""Shows the application's `redact` function every string that could be somebody's data."""

from collections.abc import Callable
from typing import Any

from genaitrace.content.callbacks import calling_out
from genaitrace.content.marks import LONGEST_SECRET, MARK, Clipped, mended
from genaitrace.content.shapes import FREE, Shape
from genaitrace.guard import warn_once


def redacted(value: Any, shape: Shape, redact: Callable[[str], str]) -> Any:
    """A redacted copy of plain data, or `None` if `redact` failed on any of it."""
    try:
        with calling_out():
            return _Redaction(redact).apply(value, shape)
    except Exception as error:
        warn_once("Content was dropped, since the redact function failed with %s.", type(error).__name__)
        return None


class _Redaction:
    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._known = {"": "", MARK: MARK}

    def apply(self, value: Any, shape: Shape) -> Any:
        if type(value) is dict:
            return self._record(value, shape)
        if type(value) is list:
            inner = shape if shape.kind == "schema" else shape.item or FREE
            return [self.apply(item, inner) for item in value]
        return self._text(value) if isinstance(value, str) and value not in shape.words else value

    def _record(self, record: dict[str, Any], shape: Shape) -> dict[str, Any]:
        named, other = shape.fields, shape if shape.kind == "schema" else FREE
        fields: dict[str, Any] = {}
        for name, item in record.items():
            key = name if name in named or name in other.words else self._text(name)
            if key in fields or (key != name and key in named):
                key = f"{key} ({len(fields) + 1})"
            inner = named.get(name, other)
            if type(item) is str:  # Most fields are, and are spared a call.
                fields[key] = item if item in inner.words else self._text(item)
            else:
                fields[key] = self.apply(item, inner)
        if shape.kind == "schema" and type(fields.get("required")) is list:
            fields["required"] = list(dict.fromkeys(map(str, fields["required"])))  # JSON Schema allows no repeats.
        return fields

    def _text(self, text: str) -> str:
        if (known := self._known.get(text)) is None:
            clipped = type(text) is Clipped
            result = self._redact(text.removesuffix(MARK) if clipped else text)
            if not isinstance(result, str):
                raise TypeError
            if result is not text:  # Most text holds nothing to hide, and was sound already.
                result = mended(result[:-LONGEST_SECRET] + MARK if clipped else result)
            known = self._known[text] = result
        return known
