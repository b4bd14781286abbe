"""Chooses the worker processes of a run, and starts them."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import offline
from benchmarks.overhead.contenders import CONTENDERS, PEERS, Variables
from benchmarks.overhead.results import Figure
from benchmarks.overhead.scenarios import GROUPS, MODES, Group

# Run as a script: `-m` adds frozen frames, which would make a peer that calls `inspect.stack()` seven times slower.
_WORKER = Path(__file__).with_name("worker") / "__main__.py"
_LONGEST_JOB_SECONDS = 900
_VARIABLES = {
    "PYTHONPATH": str(Path(__file__).parents[2]),
    "PYTHONHASHSEED": "0",
    **offline.VARIABLES,
    "ANTHROPIC_OPEN_TELEMETRY": "false",
    # glibc keeps freed pages, so that page faults are not timed.
    "MALLOC_TRIM_THRESHOLD_": str(256 * 2**20),
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
}


class Job(NamedTuple):
    contender: str
    group: Group
    variables: Variables


def select(contenders: Sequence[str], patterns: Sequence[re.Pattern[str]]) -> Iterator[Job]:
    """The jobs for the scenarios that match any of `patterns`. Those of one group follow each other."""
    for group in GROUPS:
        shapes = tuple(s for s in group.shapes if any(pattern.search(group.scenario(s)) for pattern in patterns))
        for name in contenders:
            contender = CONTENDERS[name]
            variables = contender.content_on if MODES[group.mode].content else contender.content_off
            takes_part = group.provider in contender.instrumentors and (group.with_peers or name not in PEERS)
            if shapes and takes_part and variables is not None:
                yield Job(name, group._replace(shapes=shapes), variables)


def run(job: Job, python: Path, seconds: float) -> list[Figure]:
    """The worker inherits no environment variables, so no real key or exporter endpoint reaches it."""
    task = json.dumps({"contender": job.contender, "group": job.group, "seconds": seconds})
    with tempfile.TemporaryDirectory() as home:
        try:
            done = subprocess.run(
                [python, "-P", _WORKER, task],
                env={**_VARIABLES, "HOME": home, **job.variables},
                cwd=home,
                capture_output=True,
                text=True,
                timeout=_LONGEST_JOB_SECONDS + 2 * seconds * len(job.group.shapes),
            )
        except subprocess.TimeoutExpired:
            failure = "timed out"
        else:
            if done.returncode == 0:
                return [Figure(**figure) for figure in json.loads(done.stdout.splitlines()[-1])]
            failure = f"exited with {done.returncode}: " + done.stderr.strip().rpartition("\n")[2][:200]
    return [Figure(job.contender, job.group.scenario(shape), broken=failure) for shape in job.group.shapes]
