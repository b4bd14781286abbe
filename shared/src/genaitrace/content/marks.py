"""How a cut is shown, and how text that was cut before redaction is told from the rest."""

MARK = "...[truncated]"

UNFINISHED = "\udbff\udbfe\udbff"
"""Ends text whose rest was not kept. Real text cannot hold it, and it survives a mapper's joins as no flag would."""

LONGEST_SECRET = 4096
"""Redaction cannot recognise a secret whose end is missing, so this much before an early cut is given up."""

_LEAST_ROOM = 64 * 1024


class Clipped(str):
    """Text that was cut before redaction, and ends with `MARK`."""

    __slots__ = ()


def room_for(limit: int) -> int:
    """How many characters of a text to keep, so that redaction sees well beyond what will be recorded."""
    return max(limit, _LEAST_ROOM) + LONGEST_SECRET


def mended(text: str) -> str:
    """`text` as a plain string that UTF-8 can hold. Halves of a pair are joined, and lone ones replaced."""
    if type(text) is str and text.isascii():
        return text
    return str.encode(text, "utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
