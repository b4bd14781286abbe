"""Times bare and instrumented calls in alternating blocks, and takes the median of the paired differences."""

import gc
import pkgutil
from bisect import insort
from collections import deque
from collections.abc import Callable
from statistics import median
from time import process_time, process_time_ns
from typing import Any, NamedTuple

from benchmarks.overhead.results import Figure
from benchmarks.overhead.worker.sink import SINK
from benchmarks.workloads.shapes import Call

_BLOCK_MICROSECONDS, _MOST_CALLS_IN_BLOCK = 3000, 30
_ORDERS = ((False, True), (True, False)) * 2
_QUIET_MARGIN = 1.04
# google-genai spends tens of milliseconds a call in these pure converters, whose jitter would bury the figure.
_CONVERTERS = (
    "google.genai.types._GenerateContentParameters.__init__",
    "google.genai.models._GenerateContentParameters_to_mldev",
    "google.genai.models._GenerateContentResponse_from_mldev",
    "google.genai.types.GenerateContentResponse._from_response",
)
_laps: deque[int] = deque(maxlen=5000)


class _Time(NamedTuple):
    net: float
    """Microseconds outside the converters."""
    whole: float
    laps: int


class _Pair(NamedTuple):
    bare: _Time
    instrumented: _Time


def subtract_google_converters() -> None:
    """They still run, and their time is taken off both sides."""
    for path in _CONVERTERS:
        owner, _, name = path.rpartition(".")
        setattr(pkgutil.resolve_name(owner), name, _with_laps(pkgutil.resolve_name(path)))


def _with_laps(original: Callable[..., Any]) -> Callable[..., Any]:
    def timed(*args: Any, **kwargs: Any) -> Any:
        start = process_time_ns()
        result = original(*args, **kwargs)
        _laps.append(process_time_ns() - start)
        return result

    return timed


def _time(call: Call) -> _Time:
    _laps.clear()
    start = process_time_ns()
    call()
    gc.collect(0)  # Automatic collection is off, so each call pays for its own garbage.
    whole = process_time_ns() - start
    return _Time((whole - sum(_laps)) / 1e3, whole / 1e3, len(_laps))


class Comparison:
    """Fills in one figure, a batch of pairs at a time."""

    def __init__(self, bare: Call, instrumented: Call, switch: Callable[[bool], None], figure: Figure) -> None:
        self._calls, self._switch, self._figure = {False: bare, True: instrumented}, switch, figure
        switch(False)
        fitting = round(_BLOCK_MICROSECONDS / min(_time(bare).whole for _ in range(2)))
        self._block = min(max(fitting, 1), _MOST_CALLS_IN_BLOCK)
        self._batches: list[tuple[float, list[_Pair]]] = []
        self.spent = 0.0
        self.priority = 0.0

    def sample(self) -> None:
        started, spans_before, figure = process_time(), SINK.spans, self._figure
        pairs = []
        for order in _ORDERS:
            times = {on: self._time_block(on) for on in order}
            pairs.append(_Pair(times[False], times[True]))
        if SINK.spans - spans_before != len(_ORDERS) * self._block * figure.spans:
            figure.broken = "span count differs between calls"
        total = median(pair.bare.whole + pair.instrumented.whole for pair in pairs)
        insort(self._batches, (total, pairs), key=lambda batch: batch[0])
        vagueness = self._estimate()
        self.spent += process_time() - started
        self.priority = self.spent / min(max(vagueness, 0.03), 0.1)  # A vague figure gets more turns.

    def _time_block(self, on: bool) -> _Time:
        self._switch(on)
        return sorted(_time(self._calls[on]) for _ in range(self._block))[(self._block - 1) // 2]

    def _estimate(self) -> float:
        """Update the figure, and give its relative error."""
        # A busy neighbour inflates the difference too, so keep the batches near the quietest, or the quietest fifth.
        limit = max(_QUIET_MARGIN * self._batches[0][0], self._batches[len(self._batches) // 5][0])
        pairs = [pair for total, batch in self._batches if total <= limit for pair in batch]
        whole = sorted(pair.instrumented.whole - pair.bare.whole for pair in pairs)
        net = sorted(pair.instrumented.net - pair.bare.net for pair in pairs)
        # A contender that runs the converters itself pays for them.
        differences = net if pairs[0].bare.laps == pairs[0].instrumented.laps else whole
        rank = max(0, int(len(pairs) / 2 - 0.98 * len(pairs) ** 0.5))  # Bounds a median's 95% interval.
        figure = self._figure
        figure.value, figure.error = median(differences), (differences[-1 - rank] - differences[rank]) / 2
        figure.bare, figure.unsubtracted = median(pair.bare.whole for pair in pairs), median(whole)
        figure.pairs = len(pairs)
        return figure.error / max(abs(figure.value), 1)


def take_turns(comparisons: list[Comparison], seconds_each: float) -> None:
    """Sample each comparison at least once, and all of them over the whole life of the process."""
    for comparison in comparisons:
        comparison.sample()
    while sum(comparison.spent for comparison in comparisons) < seconds_each * len(comparisons):
        min(comparisons, key=lambda comparison: comparison.priority).sample()
