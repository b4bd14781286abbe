"""Split a file into JSON documents: one a line, or spread over many."""

import codecs
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec

from ._otlp import events_of, steps_of
from ._otlp_schema import Document
from ._steps import Event, Step
from ._terminal import CommandError

# Joining files with `cat` leaves byte order marks between documents.
_BETWEEN_DOCUMENTS = re.compile(r"[\s\ufeff]*")
_CUT_TOKEN = re.compile(r"[\w.+\\-]*")
# Not strict, because OTLP writes 64-bit integers as strings.
_FAST_DECODER = msgspec.json.Decoder(Document, strict=False)
# In protobuf's JSON, null stands for a field's default.
_DECODER = json.JSONDecoder(object_pairs_hook=lambda pairs: {key: value for key, value in pairs if value is not None})


@dataclass(slots=True)
class Contents:
    steps: list[Step] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def read(self, name: str, data: bytes, progress: Callable[[float], None] = lambda fraction: None) -> None:
        text = _text(name, data)
        position = 0
        while (start := _skip_space(text, position)) < len(text):
            try:
                document, position = _document(text, start)
                for export in document if isinstance(document, list) else [document]:
                    self.steps += steps_of(export)
                    if export.resource_logs:
                        self.events += events_of(export.resource_logs)
            except json.JSONDecodeError as error:
                if not _is_cut(text, start):
                    # A broken line of JSON Lines may only show in the line after it.
                    line = _line(text, start if text.startswith('{"resource', start) else error.pos)
                    raise CommandError(f"{name}:{line}: not valid JSON: {error.msg.removesuffix(' at')}") from None
                self.warnings.append(f"{name}:{_line(text, start)}: the last line is cut short, and is left out")
                return
            except RecursionError:
                raise CommandError(f"{name}:{_line(text, start)}: a value is nested too deeply") from None
            except ValueError as error:
                raise CommandError(f"{name}:{_line(text, start)}: not OTLP JSON (resourceSpans): {error}") from None
            progress(position / len(text))


def _text(name: str, data: bytes) -> str:
    try:
        # An incremental decoder lets the file end in the middle of a character.
        return codecs.getincrementaldecoder("utf-8-sig")().decode(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CommandError(f"{name}:{line}: not UTF-8 text; convert UTF-16, gzip or protobuf first") from None


def _document(text: str, start: int) -> tuple[Document, int]:
    # msgspec is offered a whole line, then the whole file. Any other piece could make the time quadratic.
    ends = []
    if start == 0 or text[start - 1] == "\n":
        ends.append(line_end if (line_end := text.find("\n", start)) >= 0 else len(text))
    if start == 0:
        ends.append(len(text))
    for end in ends:
        try:
            return _FAST_DECODER.decode(text[start:end]), end
        except ValueError:
            pass
    # Slower, but finds where a document ends, and takes lone surrogates, NaN and null.
    value, end = _DECODER.raw_decode(text, start)
    return msgspec.convert(value, Document, strict=False), end


def _is_cut(text: str, start: int) -> bool:
    """Whether the rest of the text is one line that starts a document and stops before its end."""
    rest = text[start:].rstrip()
    if "\n" in rest or not rest.startswith("{"):
        return False
    try:
        _DECODER.decode(rest)
    except json.JSONDecodeError as error:
        return error.msg.startswith("Unterminated string") or bool(_CUT_TOKEN.fullmatch(rest, error.pos))
    return False


def _skip_space(text: str, position: int) -> int:
    space = _BETWEEN_DOCUMENTS.match(text, position)
    return space.end() if space else position


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
