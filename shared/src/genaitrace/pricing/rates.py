"""One model's prices, laid out so that a call is priced in microseconds.

The arithmetic is that of genai-prices, which checks the prices again and works in `Decimal` on every call. Counts
overlap: cached audio is part of both cached and audio tokens, which are part of input tokens. Each token is charged
once, at the price of the narrowest unit that has one.
"""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, NamedTuple

from genai_prices.data_units import unit_data
from genai_prices.types import TieredPrices

UNITS: Mapping[str, Any] = unit_data
UNIT_OF_PRICE = {unit.get("price_key", key): key for key, unit in UNITS.items()}
_TRAITS = {key: frozenset(unit["dimensions"].items()) for key, unit in UNITS.items()}
_NARROWER = {key: frozenset(other for other in UNITS if _TRAITS[other] > _TRAITS[key]) for key in UNITS}
_SECONDS = ("audio_seconds", "input_audio_seconds")
_EXTRAS = frozenset(key for key, traits in _TRAITS.items() if ("family", "tool_calls") in traits)


class _Rate(NamedTuple):
    unit: str
    base: float
    tiers: list[tuple[int, float]]
    """The price from each number of input tokens on, rising."""
    wider: list[str]
    overlap_of: list[tuple[str, str]]


class Rates:
    def __init__(self, prices: Mapping[str, Any], least_seconds: int = 0) -> None:
        """`prices` are under genai-prices' price keys, such as `input_mtok`."""
        priced = {UNIT_OF_PRICE[key]: prices[key] for key in UNIT_OF_PRICE.keys() & prices if prices[key] is not None}
        self._least_seconds = least_seconds
        self._rates = []
        for unit in sorted(priced, key=lambda unit: (-len(_TRAITS[unit]), unit)):
            price, per = priced[unit], UNITS[unit]["per"]
            base, tiers = (price.base, price.tiers) if isinstance(price, TieredPrices) else (price, [])
            wider = [other for other in priced if _TRAITS[other] < _TRAITS[unit]]
            pairs = [(a, b) for a, b in combinations(wider, 2) if _TRAITS[a] | _TRAITS[b] == _TRAITS[unit]]
            steps = [(tier.start, float(tier.price) / per) for tier in tiers]
            self._rates.append(_Rate(unit, float(base) / per, steps, wider, pairs))
        self._main = priced.keys() - _EXTRAS
        self._unpriced = (_EXTRAS | {"output_tokens"}) - priced.keys() if priced else frozenset()

    def cost(self, usage: Mapping[str, float]) -> float | None:
        """`None` if the counts contradict each other, or lack one that the price depends on."""
        if self._main and self._main.isdisjoint(usage):
            return None
        if self._least_seconds and (seconds := usage.get("audio_seconds") or usage.get("input_audio_seconds")):
            usage = {**usage, **dict.fromkeys(_SECONDS, max(seconds, self._least_seconds))}
        total, rest, input_tokens = 0.0, dict(usage), usage.get("input_tokens", 0)
        for unit, price, tiers, wider, overlap_of in self._rates:
            if unit not in usage:
                if not _NARROWER[unit].isdisjoint(usage) and any(map(usage.get, _NARROWER[unit])):
                    return None
                for one, other in overlap_of:
                    if usage.get(one) and usage.get(other):
                        return None
            if count := rest.get(unit):
                if count < 0:
                    return None
                for other in wider:
                    rest[other] = rest.get(other, 0) - count
                for start, higher in tiers:
                    if input_tokens > start:
                        price = higher
                total += count * price
        return total

    def covers(self, usage: Mapping[str, float]) -> bool:
        """Whether there is a price for everything that was used, web searches and the like included."""
        return not any(map(usage.get, self._unpriced))
