"""OpenTelemetry tracing for programs that call language models.

PYTEST_DONT_REWRITE, or pytest warns when this was imported before it started, as under `genaitrace run`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from genaitrace.setup import configure, flush_uploads, instrument, uninstrument
from genaitrace.version import __version__

if TYPE_CHECKING:
    from genaitrace.api.agents import Agent, CreateAgent, Plan, Workflow, agent, create_agent, plan, workflow
    from genaitrace.api.evaluations import evaluation
    from genaitrace.api.models import Embeddings, Inference, embeddings, inference
    from genaitrace.api.scopes import attributes, capture, conversation, in_current_context, suppress
    from genaitrace.api.stores import Memory, Retrieval, memory, retrieval
    from genaitrace.api.tools import Tool, tool
else:

    def __getattr__(name):
        # Loaded on first use, so that a program which only instruments its SDKs does not pay for them.
        if name in __all__:
            for module in ("scopes", "tools", "evaluations", "models", "agents", "stores"):
                if found := getattr(import_module(f"genaitrace.api.{module}"), name, None):
                    globals()[name] = found
                    return found
        raise AttributeError(f"module 'genaitrace' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Agent",
    "CreateAgent",
    "Embeddings",
    "Inference",
    "Memory",
    "Plan",
    "Retrieval",
    "Tool",
    "Workflow",
    "__version__",
    "agent",
    "attributes",
    "capture",
    "configure",
    "conversation",
    "create_agent",
    "embeddings",
    "evaluation",
    "flush_uploads",
    "in_current_context",
    "inference",
    "instrument",
    "memory",
    "plan",
    "retrieval",
    "suppress",
    "tool",
    "uninstrument",
    "workflow",
]
