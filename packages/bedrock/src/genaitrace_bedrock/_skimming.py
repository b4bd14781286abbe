"""Shortens JSON text before it is parsed, for when only its shape and numbers are wanted."""

from typing import Any

_LONG = 4096
# A mark that opens a string follows one of these, and an escaped mark follows a backslash. Any other closes a string.
_NOT_AN_END = "\\,:[{ \t\r\n"
_TEXT = ('"', "...", tuple(_NOT_AN_END))
_BYTES = (b'"', b"...", tuple(character.encode() for character in _NOT_AN_END))


def without_long_strings(text: Any) -> Any:
    """`text` with its long strings, such as base64 media, cut short; or `text` itself if it has none.

    It hops from one quotation mark to a later one, which is many times faster than parsing.
    """
    if len(text) < 2 * _LONG:
        return text
    quote, stand_in, not_an_end = _TEXT if isinstance(text, str) else _BYTES
    kept: list[Any] = []
    start = position = 0
    while (end := text.find(quote, position)) >= 0:
        if end - position >= _LONG and not text.endswith(not_an_end, 0, end):
            kept += [text[start : text.rfind(quote, 0, position) + 1], stand_in]
            start = end
        position = end + _LONG
    return text[:0].join([*kept, text[start:]]) if kept else text
