"""The private folder through which a program's processes hand their telemetry to `genaitrace run`.

Each record is appended with one write as it happens, so nothing waits in memory when a process is killed. Records are
OTLP protobuf, which is cheap for the program; the conversion to JSON waits until it has ended.
"""

import base64
import struct
import time
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import Any

import orjson
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from ._steps import UNFINISHED

# `sitecustomize` writes to this file too, when it cannot import us.
_NOTES = "notes"
_RECORDS = "records"
_HEADER = struct.Struct("<BI")
_ID_FIELDS = ("traceId", "spanId", "parentSpanId")


class Kind(IntEnum):
    RECORDER_STARTED = 0
    SPAN_STARTED = 1
    SPAN_ENDED = 2
    EVENT = 3


class Writer:
    def __init__(self, folder: str) -> None:
        self._records = Path(folder, _RECORDS)
        self._notes = Path(folder, _NOTES)

    def record(self, kind: Kind, payload: bytes = b"") -> None:
        _append(self._records, _HEADER.pack(kind, len(payload)) + payload)

    def note(self, message: str) -> None:
        """Tell the user something, without touching the program's own standard error."""
        _append(self._notes, f"{message}\n".encode(errors="replace"))


def _append(path: Path, data: bytes) -> None:
    # Opened anew each time, since a daemon closes the descriptors it inherits and reuses their numbers.
    try:
        with path.open("ab", buffering=0) as file:
            file.write(data)
    except OSError:
        pass  # This process has outlived the run.


class Reader:
    def __init__(self, folder: Path) -> None:
        self._records = folder / _RECORDS
        self._notes = folder / _NOTES
        self._records.touch()
        self._notes.touch()
        self._seen: set[str] = set()

    @property
    def has_recorder(self) -> bool:
        return self._records.stat().st_size > 0

    def new_notes(self) -> Iterator[str]:
        for note in self._notes.read_text("utf-8", "replace").splitlines() if self._notes.exists() else ():
            if note not in self._seen:
                self._seen.add(note)
                yield note

    def json_lines(self) -> Iterator[bytes]:
        now = time.time_ns()
        running: dict[tuple[bytes, bytes], TracesData] = {}
        for kind, payload in self._payloads():
            if kind == Kind.EVENT:
                yield _json_line(LogsData.FromString(payload))
            elif kind != Kind.RECORDER_STARTED:
                export = TracesData.FromString(payload)
                span = export.resource_spans[0].scope_spans[0].spans[0]
                if kind == Kind.SPAN_STARTED:
                    running[span.trace_id, span.span_id] = export
                else:
                    running.pop((span.trace_id, span.span_id), None)
                    yield _json_line(export)
        for export in running.values():
            span = export.resource_spans[0].scope_spans[0].spans[0]
            span.end_time_unix_nano = now
            span.attributes.add(key=UNFINISHED).value.bool_value = True
            yield _json_line(export)

    def _payloads(self) -> Iterator[tuple[int, bytes]]:
        with self._records.open("rb") as file:
            while len(header := file.read(_HEADER.size)) == _HEADER.size:
                kind, size = _HEADER.unpack(header)
                if len(payload := file.read(size)) == size:
                    yield kind, payload


def _json_line(message: Message) -> bytes:
    export = MessageToDict(message, use_integers_for_enums=True)
    _ids_to_hex(export)
    return orjson.dumps(export, option=orjson.OPT_APPEND_NEWLINE)


def _ids_to_hex(node: dict[str, Any]) -> None:
    """OTLP JSON differs from protobuf's JSON in writing ids as hex."""
    for field, value in node.items():
        if field in _ID_FIELDS:
            node[field] = base64.b64decode(value).hex()
        elif isinstance(value, list) and field != "attributes":
            for item in value:
                if isinstance(item, dict):
                    _ids_to_hex(item)
