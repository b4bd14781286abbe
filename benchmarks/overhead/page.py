"""Rewrites the measured parts of docs/overhead.md, and its chart, from a run."""

import re
from pathlib import Path

from benchmarks.overhead import chart, tables
from benchmarks.overhead.contenders import CONTENDERS
from benchmarks.overhead.results import SCENARIOS, Run

_SHARED = ("opentelemetry-sdk", "openai", "anthropic", "boto3", "aiobotocore", "google-genai", "mcp")
_INSTRUMENTATION = re.compile(r"genaitrace$|logfire$|(opentelemetry|openinference)-instrumentation-")


def rewrite(page: Path, run: Run) -> None:
    """Each part replaces what stands between `<!-- name -->` and `<!-- /name -->`."""
    image, scenarios = page.with_suffix(".svg"), run.scenarios()
    parts = {
        "targets": f"![CPU time added to one call, by scenario and contender]({image.name})\n\n{tables.verdicts(run)}",
        "headline": tables.figures(run, [scenario for scenario in scenarios if SCENARIOS[scenario].headline]),
        "further": tables.figures(run, [scenario for scenario in scenarios if not SCENARIOS[scenario].headline]),
        "remarks": tables.remarks(run),
        "setup": _setup(run),
    }
    text = page.read_text(encoding="utf-8")
    for name, part in parts.items():
        before, opening, rest = text.partition(f"<!-- {name} -->")
        _, closing, after = rest.partition(f"<!-- /{name} -->")
        if not closing:
            raise ValueError(f"{page} lacks the markers <!-- {name} --> and <!-- /{name} -->.")
        text = f"{before}{opening}\n\n{part}\n\n{closing}{after}"
    image.write_text(chart.svg(run), encoding="utf-8")
    page.write_text(text, encoding="utf-8")


def _setup(run: Run) -> str:
    everything = {name: version for packages in run.versions.values() for name, version in packages.items()}
    rows = [
        ("Command", f"`{run.command}`, on {run.date}, in {run.minutes:.1f} minutes"),
        ("Machine", run.machine),
        ("SDKs", ", ".join(f"{name} {everything[name]}" for name in _SHARED if name in everything)),
    ]
    for name in CONTENDERS:
        if packages := run.versions.get(name):
            rows.append((name, ", ".join(f"{p} {v}" for p, v in packages.items() if _INSTRUMENTATION.match(p))))
    return tables.table(("", "This run"), rows)
