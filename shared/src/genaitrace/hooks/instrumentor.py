"""The base of every package's instrumentor."""

from abc import abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar

from opentelemetry.instrumentation.instrumentor import BaseInstrumentor

from genaitrace import settings
from genaitrace.hooks.patching import Hooks
from genaitrace.hooks.rivals import warn_of_rivals
from genaitrace.telemetry import DEFAULT, PROVIDER_KEYWORDS, Telemetry


class Instrumentor(BaseInstrumentor):
    """`instrument()` takes `tracer_provider`, `meter_provider`, `logger_provider` and `skip_dep_check`."""

    requirement: ClassVar[str]
    """The SDK, as in the package's `instruments` extra."""
    hooks: Hooks

    @abstractmethod
    def install(self, hooks: Hooks) -> None:
        """Patch the SDK through `hooks.when_imported`, without importing it."""

    def instrumentation_dependencies(self) -> Collection[str]:
        return (self.requirement,)

    def _instrument(self, **kwargs: Any) -> None:
        settings.update()
        providers = {keyword: kwargs[keyword] for keyword in PROVIDER_KEYWORDS if kwargs.get(keyword) is not None}
        telemetry = Telemetry(**providers) if providers else DEFAULT
        self.hooks = Hooks(telemetry, on_first_call=lambda: warn_of_rivals(type(self), called=True))
        self.install(self.hooks)
        warn_of_rivals(type(self), called=False)

    def _uninstrument(self, **kwargs: Any) -> None:
        self.hooks.remove()
