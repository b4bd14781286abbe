"""Checks each span against its plan as it starts and ends, and keeps nothing of it but totals."""

import logging
from collections import Counter
from threading import RLock

from opentelemetry.context import Context
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor
from opentelemetry.trace import SpanKind, StatusCode

from benchmarks.soak.plans import CURRENT, Plan
from benchmarks.workloads.shapes import Usage


class Audit(SpanProcessor):
    def __init__(self) -> None:
        self.reader = InMemoryMetricReader()
        self.open: dict[int, Plan] = {}
        self.totals: Counter[str] = Counter()
        self.fates: Counter[str] = Counter()
        self.problems: Counter[str] = Counter()
        self._lock = RLock()  # A dropped stream's span may end in a finaliser, while this thread holds the lock.

    def problem(self, text: str) -> None:
        with self._lock:
            self.problems[text] += 1

    def called(self, plan: Plan) -> None:
        """The application is done with a call."""
        self._add(calls=1, server_input=plan.reported.input, server_output=plan.reported.output)
        with self._lock:
            self.fates[plan.fate] += 1
        if plan.spans != 1:
            self.problem(f"{plan.spans} spans started: {plan}")

    def disown_open_calls(self) -> None:
        """In a forked child, the calls that are still open belong to the parent."""
        for plan in self.open.values():
            self._add(calls=-1, server_input=-plan.reported.input, server_output=-plan.reported.output)
            self.fates[plan.fate] -= 1
        self.open.clear()

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        if span.kind is SpanKind.CLIENT:
            plan = self.open[span.context.span_id] = CURRENT.get()
            plan.spans += 1
            if (span.parent.span_id if span.parent else None) != plan.parent_id:
                self._add(wrong_parents=1)
                self.problem(f"wrong parent: {plan}")

    def on_end(self, span: ReadableSpan) -> None:
        if span.kind is not SpanKind.CLIENT:
            return
        attributes, plan = span.attributes or {}, self.open.pop(span.context.span_id, None)
        usage = Usage(*(int(str(attributes.get(f"gen_ai.usage.{side}_tokens", 0))) for side in ("input", "output")))
        self._add(spans=1, span_input=usage.input, span_output=usage.output)
        if plan is None:
            self.problem("a span ended that this process did not start")
        elif usage != plan.reported:
            self.problem(f"token counts differ from the server's: {plan}")
        elif (span.status.status_code is StatusCode.ERROR) != plan.fails:
            self.problem(f"status {span.status.status_code.name}: {plan}")

    def metric_totals(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        data = self.reader.get_metrics_data()
        scopes = [scope for resource in (data.resource_metrics if data else ()) for scope in resource.scope_metrics]
        for metric in (metric for scope in scopes for metric in scope.metrics):
            for point in metric.data.data_points:
                if metric.name == "gen_ai.client.token.usage":
                    totals[str((point.attributes or {})["gen_ai.token.type"])] += int(getattr(point, "sum", 0))
                elif metric.name == "gen_ai.client.operation.duration":
                    totals["calls"] += getattr(point, "count", 0)
        return totals

    def _add(self, **amounts: int) -> None:
        with self._lock:
            for name, amount in amounts.items():
                self.totals[name] += amount


class LoggedProblems(logging.Handler):
    """Any warning counts, whether it is a swallowed fault of ours, a failed detach or the event loop's complaint."""

    def __init__(self, audit: Audit) -> None:
        super().__init__(logging.WARNING)
        self._audit = audit

    def emit(self, record: logging.LogRecord) -> None:
        if record.name.startswith(("genaitrace", "opentelemetry", "asyncio")):
            first_line = record.getMessage().partition("\n")[0]
            self._audit.problem(f"{record.name} logged {first_line[:80]!r}")
