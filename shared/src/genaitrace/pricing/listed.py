"""Finds a call's model in genai-prices' list, under the seller that sends the bill."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from genai_prices.data_snapshot import get_snapshot
from genai_prices.types import ModelInfo, Provider

from genaitrace.pricing.rates import Rates

Terms = tuple[tuple[str, str], ...]
"""What selects a variant of a price, such as the service tier."""

# The library matches provider names loosely, and would price `azure.ai.openai` as OpenAI.
_SELLERS = {
    "aws.bedrock": "aws",
    "azure.ai.inference": "azure",
    "azure.ai.openai": "azure",
    "gcp.gemini": "google",
    "gcp.gen_ai": "google",
    "gcp.vertex_ai": "google",
    "mistral_ai": "mistral",
    "moonshot_ai": "moonshotai",
    "x_ai": "x-ai",
}
# These also stand for any server that speaks the same API, so only the host tells who is behind them.
_WIRE_FORMATS = ("openai", "anthropic")
_BEDROCK_ARN = re.compile(r"arn:[^:]*:[^:]*:[^:]*:[^:]*:([^/]*)/(.*)")
_GROQ_LEAST_SECONDS = 10  # The library has this minimum charge in its code rather than its data.
_NANOSECONDS_A_MINUTE = 60 * 10**9


def listed_rates(
    provider: str | None, host: str | None, requested: str | None, served: str | None, terms: Terms, at: int
) -> Rates | None:
    # No price changes in mid-minute. The timestamp changes when the application installs a newer list.
    return _rates(provider, host, requested, served, terms, at // _NANOSECONDS_A_MINUTE, get_snapshot().timestamp)


@lru_cache(maxsize=512)
def _rates(
    provider: str | None,
    host: str | None,
    requested: str | None,
    served: str | None,
    terms: Terms,
    minute: int,
    edition: datetime,
) -> Rates | None:
    if (found := _model(provider, host, requested, served, edition)) is None:
        return None
    (seller, model), when = found, datetime.fromtimestamp(minute * 60, UTC)
    if terms:
        # A reseller takes the maker's standard prices from the list, and not their variants.
        variants = model.price_variants or () if any(model is own for own in seller.models) else ()
        active = [variant for variant in variants if variant.constraint is None or variant.constraint.active(when)]
        if not all(any(term in variant.when.items() for variant in active) for term in terms):
            return None
    least_seconds = _GROQ_LEAST_SECONDS if seller.id == "groq" and model.id.startswith("whisper-large-v3") else 0
    return Rates(vars(model.get_prices(when, dict(terms))), least_seconds)


@lru_cache(maxsize=512)
def _model(
    provider: str | None, host: str | None, requested: str | None, served: str | None, edition: datetime
) -> tuple[Provider, ModelInfo] | None:
    sellers = get_snapshot().providers
    name = _SELLERS.get(provider or "", provider)
    seller = next((each for each in sellers if each.id == name), None)
    if host and (seller is None or provider in _WIRE_FORMATS):
        seller = next((each for each in sellers if _serves(each, host)), None)
    if seller is None:
        return None
    reference = _on_bedrock(requested, served) if seller.id == "aws" else served or requested
    if reference and seller.id == "google":
        reference = reference.rpartition("models/")[2]
    model = seller.find_model(reference, all_providers=sellers) if reference else None
    return None if model is None else (seller, model)


def _serves(seller: Provider, host: str) -> bool:
    """The patterns match a URL's start, which `api.openai.com.example.net` shares."""
    match = re.match(seller.api_pattern, url := f"https://{host}")
    return match is not None and (match.end() == len(url) or (match[0].endswith(".") and url[match.end() :].isalpha()))


def _on_bedrock(requested: str | None, served: str | None) -> str | None:
    """Only the requested id says whether a profile is global or regional, and those differ in price."""
    if not (arn := _BEDROCK_ARN.fullmatch(requested or "")):
        return requested or served
    if arn[1].endswith("prompt-router"):
        return _on_bedrock(served, None)
    # Application profiles hide their model's region, and custom and provisioned models are not sold by the token.
    return arn[2] if arn[1] in ("foundation-model", "inference-profile") else None
