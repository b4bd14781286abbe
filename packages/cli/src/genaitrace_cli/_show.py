"""`genaitrace show`: print the traces in files, or write them as a page."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn

from ._files import Contents
from ._page import write_page
from ._terminal import CommandError, print_traces, say
from ._traces import assemble
from ._wording import plural

LIMIT_MIB = 512
_MIB = 2**20
_LONG_LOAD = 32 * _MIB
_STDIN = "-"


def show(names: list[str], page: Path | None) -> None:
    if not names and sys.stdin.isatty():
        raise CommandError("name a file to show, or pipe one in", status=2)
    # Nearly all that is allocated stays to the end, and looking through it for cycles would double the time.
    gc.disable()
    contents = _load(names or [_STDIN])
    traces = assemble(contents.steps, contents.events)
    _never_free(contents, traces)
    if orphans := sum(bool(step.detached) for trace in traces for step in trace.steps):
        contents.warnings.append(f"{plural(orphans, 'span')} with a missing parent, shown at the top level")
    if page:
        write_page(traces, contents.warnings, page)
        say(f"wrote {plural(len(traces), 'trace')} to {page}")
    else:
        print_traces(traces, sys.stdout)
    for warning in contents.warnings:
        say(warning)


def refuse_if_too_large(size: int) -> None:
    if size > LIMIT_MIB * _MIB:
        raise CommandError(f"the traces exceed the limit of {LIMIT_MIB} MiB; split JSON Lines with `split -C 500m`")


def _never_free(*objects: object) -> None:
    """Freeing a large load just before the process ends takes a tenth of the time. Python leaves a frozen cycle."""
    cycle = list(objects)
    cycle.append(cycle)
    gc.freeze()


def _load(names: list[str]) -> Contents:
    refuse_if_too_large(sum(Path(name).stat().st_size for name in names if name != _STDIN))
    contents = Contents()
    size = 0
    for name in names:
        # A pipe has no size to check beforehand.
        with nullcontext(sys.stdin.buffer) if name == _STDIN else Path(name).open("rb") as file:
            data = file.read(LIMIT_MIB * _MIB - size + 1)
        size += len(data)
        refuse_if_too_large(size)
        label = "<stdin>" if name == _STDIN else name
        if size < _LONG_LOAD:
            contents.read(label, data)
        else:
            say(f"reading {label} ({len(data) / _MIB:,.0f} MiB)")
            with _progress_bar() as progress:
                contents.read(label, data, progress)
    return contents


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], None]]:
    console = Console(stderr=True)
    with Progress(
        BarColumn(), TaskProgressColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=100)
        shown = 0

        def advance(fraction: float) -> None:
            nonlocal shown
            if (percent := int(fraction * 100)) > shown:
                shown = percent
                bar.update(task, completed=percent)

        yield advance
