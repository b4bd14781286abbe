"""`genaitrace run`: start a program with tracing switched on, and print its traces when it ends."""

import gc
import os
import re
import sys
from contextlib import nullcontext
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
from ._wording import plural

_OTLP_LINE = re.compile(rb'(\xef\xbb\xbf)?\s*\{ ?"resource(Spans|Logs|Metrics)"')


def run(command: list[str], save: Path | None) -> int:
    if command[:1] == ["--"]:
        command = command[1:]
    if not command:
        raise CommandError("name a command to run, as in: genaitrace run -- python app.py", status=2)

    with (
        # Opened first, so that a bad path is reported before the program has spent anything.
        open_private(save, append=True, what="complete OTLP JSON Lines", is_ours=_can_append)
        if save
        else nullcontext() as saved,
        TemporaryDirectory(prefix="genaitrace-", ignore_cleanup_errors=True) as folder,
    ):
        spool = _spool.Reader(Path(folder))
        status = supervise(command, _environment(folder), lambda: _pass_on_notes(spool))
        try:
            _report(spool, saved)
        except (CommandError, OSError) as error:
            _say_if_heard(f"could not finish the report: {error}")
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


def _report(spool: _spool.Reader, saved: BinaryIO | None) -> None:
    gc.disable()
    data = b"".join(spool.json_lines())
    if saved and data:
        earlier = saved.seekable() and saved.tell()
        saved.write(data)
        saved.flush()
    refuse_if_too_large(len(data))
    contents = Contents()
    contents.read("the recording", data)
    if not contents.steps:
        say(f"no spans: {_why_no_spans(spool)}")
        return
    traces = assemble(contents.steps, contents.events)
    print(file=sys.stderr)
    print_traces(traces, sys.stderr)
    if saved:
        after = ", after those already there" if earlier else ""
        say(f"saved {plural(len(traces), 'trace')} to {saved.name}{after}")


def _why_no_spans(spool: _spool.Reader) -> str:
    if not spool.has_recorder:
        return "no Python process was traced. Python must have genaitrace-cli installed, and run without -E, -I or -S"
    if os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return "OTEL_SDK_DISABLED is true"
    return "the program made no call that an installed genaitrace package traces"
