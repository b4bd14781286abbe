"""The figures of a run, and their form on disk."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from benchmarks.overhead.contenders import PEERS
from benchmarks.overhead.scenarios import GROUPS, UNITS

SCENARIOS = {group.scenario(shape): group for group in GROUPS for shape in group.shapes}


@dataclass(slots=True)
class Figure:
    contender: str
    scenario: str
    value: float | None = None
    """What the contender adds, in `unit(scenario)`."""
    error: float = 0.0
    """Half the 95% interval of `value`."""
    bare: float | None = None
    unsubtracted: float | None = None
    pairs: int = 0
    spans: int = 0
    logs: int = 0
    records: int = 0
    bytes: int = 0
    broken: str | None = None
    """Why the figure does not count."""
    notes: list[str] = field(default_factory=list)


def unit(scenario: str) -> str:
    return UNITS.get(scenario.split("/")[1], "µs")


@dataclass(slots=True)
class Run:
    figures: list[Figure]
    command: str = ""
    date: str = ""
    machine: str = ""
    minutes: float = 0.0
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    """The packages of each environment."""

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = json.loads(path.read_text())
        return cls(**saved | {"figures": [Figure(**figure) for figure in saved["figures"]]})

    def scenarios(self) -> list[str]:
        measured = {figure.scenario for figure in self.figures}
        return [scenario for scenario in SCENARIOS if scenario in measured]

    def figure(self, contender: str, scenario: str) -> Figure | None:
        return next((f for f in self.figures if (f.contender, f.scenario) == (contender, scenario)), None)

    def value(self, contender: str, scenario: str) -> float | None:
        figure = self.figure(contender, scenario)
        return None if figure is None or figure.broken else figure.value

    def best_peer(self, scenario: str) -> Figure | None:
        values = {peer: value for peer in PEERS if (value := self.value(peer, scenario)) is not None}
        return self.figure(min(values, key=values.__getitem__), scenario) if values else None
