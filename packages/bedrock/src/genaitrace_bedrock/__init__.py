"""OpenTelemetry tracing for Amazon Bedrock through boto3 and aiobotocore."""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["BedrockInstrumentor"]


class BedrockInstrumentor(Instrumentor):
    requirement = "botocore>=1.35"

    def install(self, hooks: Hooks) -> None:
        pass
