"""Measure the CPU time that genaitrace and its peers add to an SDK call. docs/overhead.md has the method."""

import argparse
import os
import platform
import re
import shlex
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

from benchmarks.overhead import environments, jobs, page, tables
from benchmarks.overhead.contenders import CONTENDERS, FLOOR, OURS
from benchmarks.overhead.results import SCENARIOS, Figure, Run

_LAST_RUN = environments.ROOT / "benchmarks" / ".results" / "last.json"
_PAGE = environments.ROOT / "docs" / "overhead.md"
_SHARE_OF_FURTHER_SCENARIOS = 0.5


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.overhead", description=__doc__)
    add = parser.add_argument
    add("only", nargs="*", type=_pattern, metavar="REGEX", help="measure the scenarios that any of these is found in")
    add("--quick", action="store_true", help="leave the peers out")
    add("--peer", action="append", choices=[n for n in CONTENDERS if n not in (FLOOR, OURS)], help="only this peer")
    add("--seconds", type=float, default=1.5, help="CPU time for a headline figure; others get half (default: 1.5)")
    add("--jobs", type=int, default=2, help="workers that run at once (default: 2)")
    add("--json", type=Path, default=_LAST_RUN, metavar="FILE", help="where to save the run")
    add("--load", type=Path, metavar="FILE", help="report a saved run, and measure nothing")
    add("--docs", action="store_true", help="rewrite the tables and the chart of docs/overhead.md")
    add("--list", action="store_true", help="print the scenarios' names")
    return parser


def _machine() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    processor = model[1] if model else platform.processor() or platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def _measure(selected: list[jobs.Job], seconds: float, workers: int) -> Run:
    needed = dict.fromkeys(CONTENDERS[job.contender].environment for job in selected)
    pythons = {name: environments.prepare(name) for name in needed}

    def work(job: jobs.Job) -> list[Figure]:
        share = 1 if job.group.headline else _SHARE_OF_FURTHER_SCENARIOS
        return jobs.run(job, pythons[CONTENDERS[job.contender].environment], seconds * share)

    started, figures = time.monotonic(), []
    with ThreadPoolExecutor(workers) as pool:
        for done, measured in enumerate(pool.map(work, selected), 1):
            figures += measured
            if sys.stderr.isatty():
                print(f"{done} of {len(selected)} jobs done", end="\r", file=sys.stderr)
    return Run(
        figures,
        command=shlex.join(["python", "-m", "benchmarks.overhead", *sys.argv[1:]]),
        date=date.today().isoformat(),
        machine=_machine(),
        minutes=(time.monotonic() - started) / 60,
        versions={name: environments.versions(python) for name, python in pythons.items()},
    )


def main() -> int:
    parser = _parser()
    options = parser.parse_intermixed_args()
    patterns = options.only or [re.compile("")]
    if options.seconds <= 0 or options.jobs < 1:
        parser.error("--seconds and --jobs must be positive")
    if options.docs and (options.only or options.quick or options.peer):
        parser.error("--docs needs a full run, without REGEX, --quick or --peer")
    for pattern in patterns:
        if not any(map(pattern.search, SCENARIOS)):
            parser.error(f"no scenario matches {pattern.pattern!r}; --list prints their names")
    if options.list:
        print(*(name for name in SCENARIOS if any(pattern.search(name) for pattern in patterns)), sep="\n")
        return 0

    if options.load:
        try:
            run = Run.load(options.load)
        except (OSError, ValueError, TypeError, KeyError) as error:
            parser.error(f"{options.load} is not a saved run: {error}")
        if options.docs and run.scenarios() != list(SCENARIOS):
            parser.error(f"--docs needs a full run, and {options.load} has only some scenarios")
    else:
        contenders = [FLOOR, OURS, *(options.peer or ())] if options.quick or options.peer else list(CONTENDERS)
        run = _measure(list(jobs.select(contenders, patterns)), options.seconds, options.jobs)
        run.save(options.json)
    print(*filter(None, [tables.figures(run, run.scenarios()), tables.remarks(run), tables.verdicts(run)]), sep="\n\n")
    if options.docs:
        page.rewrite(_PAGE, run)
    return int(any(figure.broken for figure in run.figures if figure.contender in (FLOOR, OURS)))


if __name__ == "__main__":
    sys.exit(main())
