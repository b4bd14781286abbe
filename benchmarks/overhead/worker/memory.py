"""The peak memory of one call."""

import signal
import tracemalloc
from typing import NoReturn

from benchmarks.overhead.results import Figure
from benchmarks.workloads.shapes import Call


class _TooSlow(BaseException):
    """Not an `Exception`, which a contender would swallow."""


def _give_up(*_: object) -> NoReturn:
    raise _TooSlow


def measure_peak(call: Call, figure: Figure, cpu_seconds: float = 60) -> None:
    """The time limit is for contenders that take minutes over a long stream."""
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    tracemalloc.start()
    try:
        call()
        figure.value = tracemalloc.get_traced_memory()[1] / 1024
    except _TooSlow:
        figure.broken = f"stopped after {cpu_seconds} s of CPU"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        tracemalloc.stop()
