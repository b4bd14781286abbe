"""An instrumentor's interface for the contenders that have none."""

import os
from importlib import import_module
from typing import Any

from benchmarks.overhead.worker.sink import READER, SINK, sampler


class Logfire:
    """Logfire builds the SDK providers itself, so it is handed the sink and the reader."""

    def instrument(self, provider: str, mode: str) -> None:
        logfire = import_module("logfire")
        logfire.configure(
            send_to_logfire=False,
            console=False,
            additional_span_processors=[SINK],
            sampling=logfire.SamplingOptions(head=sampler(mode)),
            metrics=logfire.MetricsOptions(additional_readers=[READER]),
            advanced=logfire.AdvancedOptions(log_record_processors=[SINK]),
        )
        self._instrumented = getattr(logfire, f"instrument_{provider}")()

    def uninstrument(self) -> None:
        with self._instrumented:
            pass


class AnthropicNative:
    """The Anthropic SDK's own tracing, which is off for every other contender. A client reads this when it is made."""

    def instrument(self) -> None:
        os.environ["ANTHROPIC_OPEN_TELEMETRY"] = "true"

    def uninstrument(self) -> None:
        os.environ["ANTHROPIC_OPEN_TELEMETRY"] = "false"


class Decorators:
    def instrument(self) -> None:
        import genaitrace
        from benchmarks.workloads import app

        decorators: dict[str, Any] = {
            "tool": genaitrace.tool,
            "async_tool": genaitrace.tool,
            "agent": genaitrace.agent,
            "workflow": genaitrace.workflow,
        }
        self._namespace = vars(app)
        self._plain = {name: self._namespace[name] for name in decorators}
        self._namespace.update({name: decorators[name](function) for name, function in self._plain.items()})

    def uninstrument(self) -> None:
        self._namespace.update(self._plain)
