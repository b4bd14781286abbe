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
        if isinstance(value, str):
            return value if value in shape.words else self._text(value)
        inner = shape if shape.kind == "schema" else FREE
        if type(value) is list:
            return [self.apply(item, shape.item or inner) for item in value]
        if type(value) is not dict:
            return value
        fields: dict[str, Any] = {}
        for name, item in value.items():
            key = name if name in shape.fields else self.apply(name, inner)
            if key in fields or (key != name and key in shape.fields):
                key = f"{key} ({len(fields) + 1})"
            fields[key] = self.apply(item, shape.fields.get(name, inner))
        if shape.kind == "schema" and type(fields.get("required")) is list:
            fields["required"] = list(dict.fromkeys(map(str, fields["required"])))  # JSON Schema allows no repeats.
        return fields

    def _text(self, text: str) -> str:
        if text not in self._known:
            clipped = type(text) is Clipped
            result = self._redact(text.removesuffix(MARK) if clipped else text)
            if not isinstance(result, str):
                raise TypeError
            self._known[text] = mended(result[:-LONGEST_SECRET] + MARK if clipped else result)
        return self._known[text]
