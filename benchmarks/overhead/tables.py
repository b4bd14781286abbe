"""A run as Markdown tables, padded so that they also read well in a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median

from benchmarks.overhead.contenders import CONTENDERS
from benchmarks.overhead.results import Figure, Run, unit
from benchmarks.overhead.targets import judge

_WIDEST_PADDING = 70


def table(heading: Sequence[str], rows: Iterable[Sequence[str]], *, numeric: bool = False) -> str:
    """With `numeric`, all columns but the first are aligned right."""
    lines = [heading, *rows]
    widths = [min(max(3, *map(len, column)), _WIDEST_PADDING) for column in zip(*lines, strict=True)]
    right = [numeric and index > 0 for index in range(len(widths))]
    lines.insert(1, ["-" * (width - 1) + (":" if flag else "-") for width, flag in zip(widths, right, strict=True)])

    def padded(line: Sequence[str]) -> str:
        columns = zip(line, widths, right, strict=True)
        return " | ".join(cell.rjust(width) if flag else cell.ljust(width) for cell, width, flag in columns)

    return "\n".join(f"| {padded(line)} |" for line in lines)


def verdicts(run: Run) -> str:
    rows = [(verdict.target, verdict.limit, verdict.outcome, verdict.measured) for verdict in judge(run)]
    return table(("Target", "At most", "Result", "Measured"), rows)


def figures(run: Run, scenarios: Sequence[str]) -> str:
    shown = [figure for figure in run.figures if figure.scenario in scenarios]
    names = [name for name in CONTENDERS if any(figure.contender == name for figure in shown)]
    rows = []
    for scenario in scenarios:
        bare = [figure.bare for figure in shown if figure.scenario == scenario and figure.bare is not None]
        label = scenario if unit(scenario) == "µs" else f"{scenario} ({unit(scenario)})"
        cells = [_cell(run.figure(name, scenario)) for name in names]
        rows.append((label, f"{median(bare):.0f}" if bare else "", *cells))
    return table(("Scenario (µs)", "bare SDK", *names), rows, numeric=True)


def remarks(run: Run) -> str:
    """What is behind each `broken` and each dagger."""
    found: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for figure in run.figures:
        for remark in filter(None, [figure.broken, *figure.notes]):
            found[figure.contender, remark].append(figure.scenario)
    return "\n".join(
        f"- {contender}, `{remark}`: {', '.join(scenarios) if len(scenarios) <= 8 else f'{len(scenarios)} scenarios'}"
        for (contender, remark), scenarios in sorted(found.items())
    )


def _cell(figure: Figure | None) -> str:
    if figure is None:
        return ""
    if figure.broken:
        return "broken"
    error = f" ±{figure.error:.0f}" if figure.pairs else ""
    return f"{figure.value:.0f}{error}{'†' if figure.notes else ''}"
