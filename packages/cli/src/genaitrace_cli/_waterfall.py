"""Lay traces out as lines of text.

Lines are joined by hand, with rich only measuring and colouring, because its tables take about a millisecond a row.
"""

from collections.abc import Callable, Iterator

from rich.cells import cell_len, set_cell_size

from . import _wording as wording
from ._steps import Step
from ._traces import Trace
from ._usage import add_up, by_model

Paint = Callable[[str, str], str]

_HEADINGS = ("time", "in", "out", "cost")
_DEEPEST_INDENT = 10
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
        self.cells = {
            step: (wording.duration(step.duration), *wording.usage(step)) for trace in traces for step in trace.steps
        }
        widths = [max(map(len, column)) for column in zip(*self.cells.values(), strict=True)]
        self.numbers = "".join(
            f"  {{{index}:>{max(size, len(_HEADINGS[index]))}}}" for index, size in enumerate(widths) if size
        )
        self.headings = self.numbers.format(*_HEADINGS)
        notes = max(len(" ".join(_notes(step, trace))) for trace in traces for step in trace.steps)
        longest = max(3 * min(step.depth, _DEEPEST_INDENT) + cell_len(step.name) for step in self.cells)
        room = width - len(self.headings) - 1
        self.name_width = min(longest, max(room - min(notes, 24) - 2 - _NARROWEST_BAR, _NARROWEST_NAME))
        self.bar_width = min(max(room - self.name_width - notes - 2, _NARROWEST_BAR), _WIDEST_BAR)
        self.note_width = room - self.name_width - self.bar_width - 2

    def trace(self, trace: Trace) -> Iterator[str]:
        paint = self.paint
        yield from self._heading(trace)
        rails = [""]  # what stands left of a step, by its depth
        for index, step in enumerate(trace.steps, 1):
            depth = min(step.depth, _DEEPEST_INDENT)
            del rails[depth + 1 :]
            branch = rails[depth] + ("└─ " if step.last_child else "├─ ") if depth else ""
            rails.append(rails[depth] + ("   " if step.last_child else "│  ") if depth else "")
            name = wording.printable(step.name if depth == step.depth else f"[{step.depth}] {step.name}")
            name = _fit(name, max(self.name_width - len(branch), 8))
            line = f"{paint(branch, 'quiet')}{name} {self._bar(step, trace)}{self.numbers.format(*self.cells[step])}"

            remarks = list(wording.remarks(step))
            finish, mark = step.finish and wording.printable(step.finish), _mark(step, trace)
            if mark and len(finish) + bool(finish) + len(mark) > self.note_width:
                remarks.append((mark.replace("◀", "▲"), "mark"))
                mark = ""
            yield f"{line}  {paint(finish, 'quiet')}{' ' if finish else ''}{paint(mark, 'mark')}".rstrip()

            for text, tone in remarks:
                has_children = index < len(trace.steps) and trace.steps[index].parent is step
                rail = rails[-1] + ("│  " if has_children else "   ")
                text = _fit(wording.printable(text), max(self.width - len(rail), _NARROWEST_NAME)).rstrip()
                yield paint(rail, "quiet") + paint(text, tone)

    def _heading(self, trace: Trace) -> Iterator[str]:
        root = trace.steps[0]
        facts = [f"Trace {root.trace_id[:8]}", wording.service(root), wording.plural(len(trace.steps), "span")]
        title = _fit(wording.printable(" · ".join(filter(None, facts))), self.name_width + 1 + self.bar_width)
        yield self.paint(title, "heading") + self.paint(self.headings, "quiet")

    def _bar(self, step: Step, trace: Trace) -> str:
        scale = self.bar_width / (trace.duration or 1)
        left = min(round((step.start - trace.start) * scale), self.bar_width - 1)
        right = round((step.start + step.duration - trace.start) * scale)
        bar = "█" * (right - left) or "▏"
        return " " * left + self.paint(bar, wording.tone(step)) + " " * (self.bar_width - left - len(bar))


def _mark(step: Step, trace: Trace) -> str:
    return "◀ " + ", ".join(trace.marks[step]) if step in trace.marks else ""


def _notes(step: Step, trace: Trace) -> Iterator[str]:
    return filter(None, (step.finish, _mark(step, trace)))


def _fit(text: str, width: int) -> str:
    spare = width - (len(text) if text.isascii() else cell_len(text))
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
