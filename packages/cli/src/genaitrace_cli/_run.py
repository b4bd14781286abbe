"""`genaitrace run`: start a program with tracing switched on, and print its traces when it ends."""

import gc
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from . import _child, _spool
from ._files import Contents
from ._private_file import open_private
from ._process import die_like, supervise
from ._show import refuse_if_too_large
from ._terminal import CommandError, print_traces, say
from ._traces import assemble

_OTLP_LINE = re.compile(rb'(\xef\xbb\xbf)?\s*\{ ?"resource(Spans|Logs|Metrics)"')


def run(command: list[str], save: Path | None) -> int:
    if command[:1] == ["--"]:
        command = command[1:]
    if not command:
        raise CommandError("name a command to run, as in: genaitrace run -- python app.py", status=2)

    # Opened first, so that a bad path is reported before the program has spent anything.
    saved = open_private(save, append=True, what="complete OTLP JSON Lines", is_ours=_can_append) if save else None
    with TemporaryDirectory(prefix="genaitrace-", ignore_cleanup_errors=True) as folder:
        spool = _spool.Reader(Path(folder))
        # Saved inside the block, where a second Ctrl-C cannot lose the recording.
        with supervise(command, _environment(folder), lambda: _pass_on_notes(spool)) as status:
            recording = b"".join(spool.json_lines())
            outcome = ""
            try:
                outcome = _save(recording, saved) if saved else ""
            except OSError as error:
                outcome = f"could not save to {save}: {error.strerror}"
                status = status or 1
        was_traced = spool.has_recorder

    try:
        _print(recording, was_traced)
    except (CommandError, OSError) as error:
        _say_if_heard(f"could not print the traces: {error}")
    if outcome:
        _say_if_heard(outcome)
    return die_like(status)


def _can_append(file: BinaryIO) -> bool:
    if not _OTLP_LINE.match(file.read(64)):
        return False
    file.seek(-1, os.SEEK_END)
    return file.read() == b"\n"


def _environment(spool: str) -> dict[str, str]:
    site = Path(_child.__file__).with_name("site")
    path = os.pathsep.join(filter(None, (str(site), os.environ.get("PYTHONPATH"))))
    return {**os.environ, "PYTHONPATH": path, _child.SPOOL_VARIABLE: spool}


def _pass_on_notes(spool: _spool.Reader) -> None:
    for note in spool.new_notes():
        _say_if_heard(note)


def _say_if_heard(message: str) -> None:
    try:
        say(message)
    except OSError:
        # Nobody reads standard error any more. Python would fail again at exit, and replace the program's status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def _save(recording: bytes, file: BinaryIO) -> str:
    with file:
        after = ", after those already there" if file.seekable() and file.tell() else ""
        file.write(recording)
    return f"saved the traces to {file.name}{after}" if recording else ""


def _print(recording: bytes, was_traced: bool) -> None:
    refuse_if_too_large(len(recording))
    gc.disable()
    contents = Contents()
    contents.read("the recording", recording)
    if contents.steps:
        print(file=sys.stderr)
        print_traces(assemble(contents.steps, contents.events), sys.stderr)
    elif not was_traced:
        say("no process was traced: Python must have genaitrace-cli installed, and run without -E, -I or -S")
    elif os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        say("no spans, because OTEL_SDK_DISABLED is true")
    else:
        say("no spans: the program made no call that an installed genaitrace package traces")
