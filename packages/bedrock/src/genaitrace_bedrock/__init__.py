"""OpenTelemetry tracing for Amazon Bedrock through boto3 and aiobotocore.

PYTEST_DONT_REWRITE, or pytest warns when this was imported before it started, as under `genaitrace run`.
"""

from functools import partial

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["BedrockInstrumentor"]


class BedrockInstrumentor(Instrumentor):
    """Traces Bedrock's models, agents and knowledge bases. Calls to other AWS services pass through."""

    requirement = "botocore>=1.35"

    def install(self, hooks: Hooks) -> None:
        hooks.when_imported("botocore.client", partial(_install, hooks, is_async=False))
        hooks.when_imported("aiobotocore.client", partial(_install, hooks, is_async=True))


def _install(hooks: Hooks, is_async: bool) -> None:
    from genaitrace_bedrock import _bodies, _clients  # These import botocore.

    _clients.install(hooks, is_async)
    _bodies.install(hooks, is_async)
