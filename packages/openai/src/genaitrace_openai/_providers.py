"""Who serves a client's requests."""

import re
from typing import Any

OPENAI, AZURE, BEDROCK, VERTEX = "openai", "azure.ai.openai", "aws.bedrock", "gcp.vertex_ai"
MISTRAL = "mistral"

_RUNTIMES = {"bedrock": BEDROCK, "vertex": VERTEX}
_CLASSES = {"BaseAzureClient": AZURE, "BedrockOpenAI": BEDROCK, "AsyncBedrockOpenAI": BEDROCK}
_DOMAINS = {
    "openai.azure.com": AZURE,
    "openai.azure.us": AZURE,
    "openai.azure.cn": AZURE,
    "cognitiveservices.azure.com": AZURE,
    "api.cognitive.microsoft.com": AZURE,
    "services.ai.azure.com": AZURE,
    "models.ai.azure.com": "azure.ai.inference",
    "inference.ai.azure.com": "azure.ai.inference",
    "generativelanguage.googleapis.com": "gcp.gemini",
    "anthropic.com": "anthropic",
    "cohere.ai": "cohere",
    "cohere.com": "cohere",
    "deepseek.com": "deepseek",
    "groq.com": "groq",
    "ml.cloud.ibm.com": "ibm.watsonx.ai",
    "mistral.ai": MISTRAL,
    "moonshot.ai": "moonshot_ai",
    "moonshot.cn": "moonshot_ai",
    "ollama.com": "ollama",
    "perplexity.ai": "perplexity",
    "x.ai": "x_ai",
}
# These put a region inside a name that they share with other services.
_REGIONAL = {
    re.compile(r"(.+\.)?bedrock-(runtime|mantle)(-fips)?\.[\w-]+\.(vpce\.)?(amazonaws\.com(\.cn)?|api\.aws)"): BEDROCK,
    re.compile(r"([\w-]+-)?aiplatform\.(\w+\.rep\.)?googleapis\.com"): VERTEX,
}


def _by_host(host: str) -> str | None:
    dotted = "." + host
    by_domain = (name for domain, name in _DOMAINS.items() if dotted.endswith("." + domain))
    by_pattern = (name for pattern, name in _REGIONAL.items() if pattern.fullmatch(host))
    return next(by_domain, None) or next(by_pattern, None)


def provider_of(client: Any, host: str) -> str:
    """A host that we do not know counts as `openai`, and `server.address` tells it apart."""
    # `OpenAI(provider=...)` shows only in this private attribute, since its base URL may be a proxy's.
    if name := _RUNTIMES.get(getattr(getattr(client, "_provider_runtime", None), "name", "")):
        return name
    by_class = (_CLASSES[kind.__name__] for kind in type(client).__mro__ if kind.__name__ in _CLASSES)
    return next(by_class, None) or _by_host(host.rstrip(".")) or OPENAI
