"""Swaps a contender's patches in and out, so that one process makes both bare and instrumented calls.

Patches are found by comparing the SDKs before and after `instrument()`. That works wherever a contender hooks, and
even if its `uninstrument()` does not.
"""

import sys
from types import ModuleType
from typing import Any, NamedTuple

_SDKS = ("openai", "anthropic", "boto", "aiobotocore", "google.genai", "httpx2", "mcp", "benchmarks.workloads.app")


class _Patch(NamedTuple):
    owner: object
    name: str
    original: object
    replacement: object


class Patches:
    """Make it before `instrument()`, and call `find` afterwards."""

    def __init__(self) -> None:
        modules = [module for name, module in sys.modules.items() if name.startswith(_SDKS) and module]
        classes = {
            id(value): value
            for module in modules
            for value in vars(module).values()
            if issubclass(type(value), type) and value.__module__.startswith(_SDKS)
        }
        owners: list[Any] = [*modules, *classes.values()]
        if tracing := sys.modules.get("mcp.shared._otel"):
            owners.append(tracing._tracer)  # The MCP SDK's own spans can only be replaced on this object.
        self._before = [(owner, dict(vars(owner))) for owner in owners]
        self.found: list[_Patch] = []

    def find(self) -> None:
        for owner, before in self._before:
            for name, value in vars(owner).items():
                is_new_import = name not in before and isinstance(owner, ModuleType)
                if value is not before.get(name) and callable(value) and not is_new_import:
                    self.found.append(_Patch(owner, name, before.get(name), value))

    def switch(self, on: bool) -> None:
        for owner, name, original, replacement in self.found:
            if on or original is not None:
                setattr(owner, name, replacement if on else original)
            elif name in vars(owner):
                delattr(owner, name)
