"""Puts a call's cost on its record."""

from typing import TYPE_CHECKING

from opentelemetry.trace import SpanKind

from genaitrace import names
from genaitrace.pricing.listed import Terms, listed_rates
from genaitrace.pricing.own import OwnPrices
from genaitrace.pricing.rates import Rates
from genaitrace.records import Reply

if TYPE_CHECKING:
    from genaitrace.operations.calls import Call

_UNIT_OF_ATTRIBUTE = {
    key: unit.format(modality)
    for by_modality, unit in (
        (names.MODAL_INPUT_TOKENS, "input_{}_tokens"),
        (names.MODAL_OUTPUT_TOKENS, "output_{}_tokens"),
        (names.MODAL_CACHE_READ_TOKENS, "cache_{}_read_tokens"),
    )
    for modality, key in by_modality.items()
}
_CACHED_BY_MODALITY = dict.fromkeys((f"cache_{each}_read_tokens" for each in (*names.MODALITIES, "video")), 0)
_OWN_PRICE = ("flex", "priority", "fast", "ultrafast", "performance", "scale", "reserved", "provisioned_throughput")
# Every other tier (`default`, `standard`, `on_demand`, `auto`) is sold at the standard price.
_TERMS_OF_TIER: dict[str, Terms] = {
    "batch": (("processing", "batch"),),
    **{tier: (("service_tier", tier),) for tier in _OWN_PRICE},
}


def add_cost(call: "Call") -> None:
    """Add nothing when any part of the price is unknown, and mark a cost that leaves something out."""
    reply = call.record
    usage = _usage(reply)
    if not usage:
        return
    if reply.unbilled:
        reply.attributes[names.COST] = 0.0
        return
    shares: list[tuple[str | None, dict[str, float]]] = [(None, usage)]
    for other in reply.other_models or ():
        share = _usage(other)
        usage.update({unit: usage.get(unit, 0) - count for unit, count in share.items()})
        shares.append((other.model, share))
    usage["requests"] = 1
    total, exact = 0.0, not (reply.surcharged or names.USAGE_INCOMPLETE in reply.attributes)
    for model, share in shares:
        if (rates := _rates(call, model)) is None or (cost := rates.cost(share)) is None:
            return
        total, exact = total + cost, exact and rates.covers(share)
    reply.attributes[names.COST] = total
    if not exact:
        reply.attributes[names.COST_INCOMPLETE] = True


def _usage(reply: Reply) -> dict[str, float]:
    usage: dict[str, float] = {}
    for unit, count in (
        ("input_tokens", reply.input_tokens),
        ("output_tokens", reply.output_tokens),
        ("cache_read_tokens", reply.cache_read_tokens),
        ("cache_write_tokens", reply.cache_write_tokens),
        ("output_reasoning_tokens", reply.reasoning_tokens),
    ):
        if count is not None:
            usage[unit] = count
    for key in _UNIT_OF_ATTRIBUTE.keys() & reply.attributes.keys():
        usage[_UNIT_OF_ATTRIBUTE[key]] = reply.attributes[key]
    if reply.billed_units:
        usage.update(reply.billed_units)
        if "input_audio_seconds" in usage:
            usage.setdefault("audio_seconds", usage["input_audio_seconds"] + usage.get("output_audio_seconds", 0))
    # A provider that splits its cached tokens by modality leaves out those of which there were none.
    return usage if _CACHED_BY_MODALITY.keys().isdisjoint(usage) else _CACHED_BY_MODALITY | usage


def _rates(call: "Call", other_model: str | None) -> Rates | None:
    reply, settings, start = call.record, call.settings, call.attributes
    provider, host = start.get(names.PROVIDER_NAME), start.get(names.SERVER_ADDRESS)
    requested = other_model or reply.attributes.get(names.REQUEST_MODEL) or start.get(names.REQUEST_MODEL)
    served = other_model or reply.model
    if isinstance(settings.prices, OwnPrices) and (own := settings.prices.rates(host, provider, served, requested)):
        return own
    if call.kind.span_kind is SpanKind.INTERNAL:
        return None  # The model runs in this process.
    if host in settings.provider_names:
        host = None  # The user has said who is behind it.
    tier = reply.attributes.get(names.RESPONSE_SERVICE_TIER) or reply.attributes.get(names.REQUEST_SERVICE_TIER)
    terms = _TERMS_OF_TIER.get(tier.lower().removeprefix("on_demand_"), ()) if tier else ()
    if reply.price_terms:
        terms += tuple(reply.price_terms.items())
    return None if reply.surcharged else listed_rates(provider, host, requested, served, terms, call.started_at)
