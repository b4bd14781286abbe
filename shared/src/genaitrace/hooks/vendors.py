"""The providers that are known by their hosts, whichever SDK is pointed at them."""

import re
from collections.abc import Mapping

BEDROCK, VERTEX = "aws.bedrock", "gcp.vertex_ai"

_DOMAINS = {
    "generativelanguage.googleapis.com": "gcp.gemini",
    "anthropic.com": "anthropic",
    "cohere.ai": "cohere",
    "cohere.com": "cohere",
    "deepseek.com": "deepseek",
    "groq.com": "groq",
    "ml.cloud.ibm.com": "ibm.watsonx.ai",
    "mistral.ai": "mistral",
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


def by_domain(host: str, providers: Mapping[str, str]) -> str | None:
    dotted = "." + host.rstrip(".")
    return next((name for domain, name in providers.items() if dotted.endswith("." + domain)), None)


def by_host(host: str) -> str | None:
    regional = (name for pattern, name in _REGIONAL.items() if pattern.fullmatch(host.rstrip(".")))
    return by_domain(host, _DOMAINS) or next(regional, None)


def by_class(client: object, providers: Mapping[str, str]) -> str | None:
    """`providers` names the classes, since not every version of an SDK has them all."""
    return next((providers[kind.__name__] for kind in type(client).__mro__ if kind.__name__ in providers), None)
