"""Lay traces out as lines of text.

Lines are joined by hand, with rich only measuring and colouring, because its tables are too slow for 100,000 rows.
"""

from collections.abc import Callable, Iterator
from functools import cache
from operator import itemgetter

from rich.cells import cell_len, chop_cells, set_cell_size

from . import _wording as wording
from ._traces import Trace
from ._usage import add_up, by_model

Paint = Callable[[str, str], str]

_HEADINGS = ("time", "in", "out", "cost")
_LINES_FOR_A_REMARK = 4
_NAME_AFTER_INDENT = 16
_NARROWEST_NOTE = 9
_NARROWEST_NAME = 28
_NARROWEST_BAR = 8
_WIDEST_BAR = 40


def _unpainted(text: str, tone: str) -> str:
    return text


def lines(traces: list[Trace], width: int, paint: Paint = _unpainted) -> Iterator[str]:
    """`paint` colours a piece of text, given its tone."""
    if not traces:
        yield "No spans."
        return
    layout = _Layout(traces, width, paint)
    for number, trace in enumerate(traces):
        if number:
            yield ""
        yield from layout.trace(trace)
    yield from _model_table(traces, paint)


class _Layout:
    """Columns are measured over all traces, so that they line up from one to the next."""

    def __init__(self, traces: list[Trace], width: int, paint: Paint) -> None:
        self.width = width
        self.paint = paint
        steps = [step for trace in traces for step in trace.steps]
        cells = [(wording.duration(step.duration), *wording.usage(step)) for step in steps]
        self.marks = {step: ", ".join(marks) for trace in traces for step, marks in trace.marks.items()}

        widths = [max(map(len, map(itemgetter(index), cells))) for index in range(len(_HEADINGS))]
        # An empty column takes no room, even for its heading.
        row = "".join(
            f"  %{max(size, len(heading))}s" if size else "%.0s"
            for size, heading in zip(widths, _HEADINGS, strict=True)
        )
        self.numbers = dict(zip(steps, map(row.__mod__, cells), strict=True))
        self.headings = row % _HEADINGS
        room = width - len(self.headings) - 3

        # Names come first, then notes, which can move to the next line; the bar takes what is left.
        names = {(step.depth, step.name) for step in steps}
        longest = max(3 * depth + cell_len(wording.printable(name)) for depth, name in names)
        self.name_width = min(longest, max(room - _NARROWEST_NOTE - _NARROWEST_BAR, _NARROWEST_NAME))
        self.deepest = self.name_width if self.name_width == longest else (self.name_width - _NAME_AFTER_INDENT) // 3
        notes = {(step.note, self.marks.get(step, "")) for step in steps}
        longest = max(len(_marked(note, mark)) for note, mark in notes)
        self.bar_width = min(max(room - self.name_width - longest, _NARROWEST_BAR), _WIDEST_BAR)
        self.note_width = room - self.name_width - self.bar_width

        # A large file repeats the same few names, bars and notes.
        self.name, self.bar, self.notes = cache(self._name), cache(self._bar), cache(self._notes)

    def trace(self, trace: Trace) -> Iterator[str]:
        yield self._heading(trace)
        scale = self.bar_width / (trace.duration or 1)
        rails = [""]  # what stands left of a step, by its depth
        for index, step in enumerate(trace.steps, 1):
            depth = step.depth if step.depth < self.deepest else self.deepest
            del rails[depth + 1 :]
            branch = rails[depth] + ("└─ " if step.last_child else "├─ ") if depth else ""
            rails.append(rails[depth] + ("   " if step.last_child else "│  ") if depth else "")

            name = self.name(branch, step.name if depth == step.depth else f"[{step.depth}] {step.name}")
            offset = step.start - trace.start
            bar = self.bar(round(offset * scale), round((offset + step.duration) * scale), wording.tone(step))
            beside, below = self.notes(step.note, self.marks.get(step, ""))
            yield f"{name} {bar}{self.numbers[step]}  {beside}".rstrip()

            for text, tone in below + wording.remarks(step):
                has_children = index < len(trace.steps) and trace.steps[index].parent is step
                yield from self._remark(rails[-1] + ("│  " if has_children else "   "), text, tone)

    def _heading(self, trace: Trace) -> str:
        root = trace.steps[0]
        facts = [f"Trace {root.trace_id[:8]}", wording.service(root), wording.plural(len(trace.steps), "span")]
        title = _fit(wording.printable(" · ".join(filter(None, facts))), self.name_width + 1 + self.bar_width)
        return self.paint(title, "heading") + self.paint(self.headings, "quiet")

    def _name(self, branch: str, name: str) -> str:
        return self.paint(branch, "quiet") + _fit(wording.printable(name), self.name_width - len(branch))

    def _bar(self, left: int, right: int, tone: str) -> str:
        bar = "█" * (right - left) or "▏"
        left = min(left, self.bar_width - 1)
        return " " * left + self.paint(bar, tone) + " " * (self.bar_width - left - len(bar))

    def _notes(self, note: str, mark: str) -> tuple[str, list[tuple[str, str]]]:
        """What fits beside the numbers, and the remarks that take the rest."""
        note = wording.printable(note)
        below = []
        if cell_len(note) > self.note_width:
            below.append((note, "quiet"))
            note = ""
        if mark and cell_len(_marked(note, mark)) > self.note_width:
            below.append((f"▲ {mark}", "mark"))
            mark = ""
        return self.paint(note, "quiet") + self.paint(_marked(note, mark)[len(note) :], "mark"), below

    def _remark(self, rail: str, text: str, tone: str) -> Iterator[str]:
        width = max(self.width - len(rail), _NARROWEST_NAME)
        text = _fit(wording.printable(text), (width - 1) * _LINES_FOR_A_REMARK).rstrip()
        for line in [text] if cell_len(text) <= width else chop_cells(text, width):
            yield self.paint(rail, "quiet") + self.paint(line, tone)


def _marked(note: str, mark: str) -> str:
    return f"{note}{' ' if note else ''}◀ {mark}" if mark else note


def _fit(text: str, width: int) -> str:
    spare = width - cell_len(text)
    return text + " " * spare if spare >= 0 else set_cell_size(text, width - 1) + "…"


def _model_table(traces: list[Trace], paint: Paint) -> Iterator[str]:
    overall = add_up(trace.totals for trace in traces)
    models = by_model(call for trace in traces for call in trace.calls)
    if models:
        rows = [("Model", "calls", "tokens in", "tokens out", "" if overall.cost is None else "cost")]
        for model, totals in [*models.items(), ("Total", overall)]:
            rows.append((wording.printable(model), f"{totals.calls:,}", *wording.usage(totals)))
        first, *widths = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
        header, *body, footer = (
            "  ".join((_fit(model, min(first, 60)), *map(str.rjust, cells, widths))).rstrip() for model, *cells in rows
        )
        yield from ("", paint(header, "quiet"), *body, paint(footer, "heading"))
    if wording.is_incomplete(overall):
        yield paint(wording.INCOMPLETE, "warning")
