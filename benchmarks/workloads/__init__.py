"""Real SDK clients on in-process transports.

Each module has `reply(shape, usage)`, which is what the server sends, and `caller(shape, server)`, which gives a
function that makes one call. A module imports its SDK, so load only the one that is needed.
"""

from importlib import import_module
from typing import Protocol, cast

from benchmarks.workloads.shapes import Call, Shape, Usage
from benchmarks.workloads.transports import Body, Server

PROVIDERS = ("openai", "anthropic", "bedrock", "google")


class Workload(Protocol):
    def reply(self, shape: Shape, usage: Usage) -> Body: ...

    def caller(self, shape: Shape, server: Server) -> Call: ...


def load(provider: str) -> Workload:
    return cast(Workload, import_module(f"{__name__}.{provider}"))
