"""Judges a run against the project's targets."""

from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.overhead.contenders import FLOOR, OFFICIAL, OURS
from benchmarks.overhead.results import SCENARIOS, Figure, Run, unit
from benchmarks.workloads.shapes import SHAPES


class _Unmeasured(Exception):
    """The run lacks a figure that a reading needs."""


class Verdict(NamedTuple):
    target: str
    limit: str
    measured: str
    outcome: str


class _Target(NamedTuple):
    title: str
    patterns: str
    read: Callable[[Run, str], float]
    limit: float
    unit: str


def _value(run: Run, contender: str, scenario: str) -> float:
    if (value := run.value(contender, scenario)) is None:
        raise _Unmeasured
    return value


def _best_peer(run: Run, scenario: str) -> Figure:
    if (figure := run.best_peer(scenario)) is None:
        raise _Unmeasured
    return figure


def _ratio(ours: float, theirs: float) -> float:
    if ours <= 0 or theirs <= 0:  # Only noise can do that.
        raise _Unmeasured
    return ours / theirs


def _noise(*figures: Figure | None) -> float:
    """Their intervals, and the 1% of a bare call by which two processes differ anyway."""
    found = [figure for figure in figures if figure]
    return sum(figure.error for figure in found) + 0.01 * min(figure.bare or 0 for figure in found)


def _own(run: Run, scenario: str) -> float:
    return _value(run, OURS, scenario)


def _to_floor(run: Run, scenario: str) -> float:
    return _ratio(_own(run, scenario), _value(run, FLOOR, scenario))


def _over_floor(run: Run, scenario: str) -> float:
    return _own(run, scenario) - _value(run, FLOOR, scenario)


def _per_chunk(run: Run, scenario: str) -> float:
    return _over_floor(run, scenario) / SHAPES["stream"].chunks


def _behind_peer(run: Run, scenario: str) -> float:
    if unit(scenario) != "µs":
        raise _Unmeasured
    peer = _best_peer(run, scenario)
    gap = _own(run, scenario) - _value(run, peer.contender, scenario)
    return gap - _noise(run.figure(OURS, scenario), peer)


def _growth_with_history(run: Run, scenario: str) -> float:
    """A long call leaves the CPU's caches colder, which slows the floor too. That part is not counted."""
    small = scenario.replace("/history/", "/chat/")
    growth = _over_floor(run, scenario) - _over_floor(run, small)
    return growth - _noise(run.figure(OURS, scenario), run.figure(FLOOR, scenario))


def _timing_to_official(run: Run, scenario: str) -> float:
    """The official packages always time chunks."""
    return _ratio(_own(run, scenario), _value(run, OFFICIAL, scenario.replace("/chunk-timing", "/off")))


def _import_gap(run: Run, scenario: str) -> float:
    """The Anthropic SDK's own tracing is no package, and has nothing to import."""
    packages = Run([figure for figure in run.figures if figure.contender != "native"])
    return _own(run, scenario) - _value(run, _best_peer(packages, scenario).contender, scenario)


def _scaling(run: Run, scenario: str) -> float:
    return _ratio(_own(run, scenario), _own(run, scenario.replace("-10x", "")))


_TARGETS = (
    _Target("Behind the best peer, beyond noise", "*", _behind_peer, 0, "µs"),
    _Target("Small call, capture off, against the floor", "*/chat/off openai/async/off", _to_floor, 1.2, "times"),
    _Target("Stream, capture off, over the floor", "*/stream/off", _per_chunk, 1, "µs a chunk"),
    _Target("Stream, capture on, over the floor", "*/stream/on", _per_chunk, 2, "µs a chunk"),
    _Target(
        "History, capture off or sampled out: growth with size, beyond noise",
        "*/history/off */history/unsampled",
        _growth_with_history,
        0,
        "µs",
    ),
    _Target("History, capture on, against the floor", "*/history/on", _to_floor, 1, "times"),
    _Target("No OpenTelemetry SDK, or suppressed", "*/nosdk */suppressed", _own, 25, "µs"),
    _Target("`chunk_timing` on, against official", "*/chunk-timing", _timing_to_official, 0.35, "times"),
    _Target("Import and `instrument()`, over the fastest peer package", "*/import/off", _import_gap, 10, "ms"),
    _Target("Decorators, against a bare span with its metrics", "app/*/off", _to_floor, 1.3, "times"),
    _Target("Ten times the messages, chunks or tools", "*-10x/*", _scaling, 10, "times"),
)


def headline_scenarios() -> list[str]:
    return [scenario for scenario, group in SCENARIOS.items() if group.headline and unit(scenario) == "µs"]


def judge(run: Run) -> list[Verdict]:
    return [
        _mean(run, "the best peer in each", lambda s: _value(run, _best_peer(run, s).contender, s), 0.5),
        _mean(run, "the official packages", lambda s: _value(run, OFFICIAL, s), 0.25),
        *(_worst(run, target) for target in _TARGETS),
    ]


def _readings(scenarios: Iterable[str], read: Callable[[str], float]) -> Iterator[tuple[str, float]]:
    for scenario in scenarios:
        try:
            yield scenario, read(scenario)
        except _Unmeasured:
            continue


def _broken(run: Run, scenarios: Iterable[str]) -> list[str]:
    return [scenario for scenario in scenarios if (figure := run.figure(OURS, scenario)) and figure.broken]


def _mean(run: Run, against: str, theirs: Callable[[str], float], limit: float) -> Verdict:
    scenarios, title, shown_limit = headline_scenarios(), f"Geometric mean against {against}", f"{limit:.2f} times"
    if broken := _broken(run, scenarios):
        return Verdict(title, shown_limit, f"broken in {broken[0]}", "MISSED")
    ours = dict(_readings(scenarios, lambda s: _ratio(_own(run, s), theirs(s))))
    if not ours:
        return Verdict(title, shown_limit, "", "not measured")
    mean = geometric_mean(ours.values())
    measured = f"{mean:.2f} over {len(ours)} of {len(scenarios)} scenarios"
    if floor := dict(_readings(ours, lambda s: _ratio(_value(run, FLOOR, s), theirs(s)))):
        measured += f"; the floor is {geometric_mean(floor.values()):.2f}"
    return Verdict(title, shown_limit, measured, "met" if mean <= limit else "MISSED")


def _worst(run: Run, target: _Target) -> Verdict:
    scenarios = [s for s in run.scenarios() if any(fnmatchcase(s, pattern) for pattern in target.patterns.split())]
    limit = f"{target.limit:g} {target.unit}"
    if broken := _broken(run, scenarios):
        return Verdict(target.title, limit, f"broken in {broken[0]}", "MISSED")
    readings = dict(_readings(scenarios, lambda scenario: target.read(run, scenario)))
    if not readings:
        return Verdict(target.title, limit, "", "not measured")
    ranked = sorted(readings, key=readings.__getitem__, reverse=True)
    misses = [scenario for scenario in ranked if readings[scenario] > target.limit]
    digits = 0 if target.unit == "µs" else 2
    listed = ", ".join(f"{readings[scenario]:.{digits}f} in {scenario}" for scenario in misses or ranked[:1])
    if misses:
        return Verdict(target.title, limit, listed, f"MISSED in {len(misses)} of {len(readings)}")
    return Verdict(target.title, limit, f"at worst {listed}", "met")
