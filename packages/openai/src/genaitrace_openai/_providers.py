"""Who serves a client's requests."""

from typing import Any

from genaitrace.hooks.vendors import BEDROCK, VERTEX, by_class, by_domain, by_host

OPENAI, AZURE, MISTRAL = "openai", "azure.ai.openai", "mistral"

_RUNTIMES = {"bedrock": BEDROCK, "vertex": VERTEX}
_CLASSES = {"BaseAzureClient": AZURE, "BedrockOpenAI": BEDROCK, "AsyncBedrockOpenAI": BEDROCK}
# Azure hosts other makers' APIs under these names too, so they tell the provider only to this SDK.
_AZURE_DOMAINS = {
    "openai.azure.com": AZURE,
    "openai.azure.us": AZURE,
    "openai.azure.cn": AZURE,
    "cognitiveservices.azure.com": AZURE,
    "api.cognitive.microsoft.com": AZURE,
    "services.ai.azure.com": AZURE,
    "models.ai.azure.com": "azure.ai.inference",
    "inference.ai.azure.com": "azure.ai.inference",
}


def provider_of(client: Any, host: str) -> str:
    """A host that we do not know counts as `openai`, and `server.address` tells it apart."""
    # `OpenAI(provider=...)` shows only in this private attribute, since its base URL may be a proxy's.
    if name := _RUNTIMES.get(getattr(getattr(client, "_provider_runtime", None), "name", "")):
        return name
    return by_class(client, _CLASSES) or by_domain(host, _AZURE_DOMAINS) or by_host(host) or OPENAI
