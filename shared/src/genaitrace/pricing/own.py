"""The user's own prices."""

import math
from collections.abc import Mapping
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import lru_cache
from numbers import Real

from genaitrace.pricing.rates import UNIT_OF_PRICE, Rates

_SHORT_NAMES = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cache_read": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
    "reasoning": "output_reasoning_mtok",
}
_FORM = 'model names with their dollars per million tokens, such as {"my-model": {"input": 0.5, "output": 1.5}}'


class OwnPrices(dict[str, Mapping[str, float]]):
    """From a pattern for `model`, `provider/model` or `host/model` to prices under genai-prices' keys."""

    def __init__(self, value: object) -> None:
        if not isinstance(value, Mapping):
            raise ValueError(_FORM)
        for pattern, prices in value.items():
            if not (isinstance(pattern, str) and isinstance(prices, Mapping) and prices):
                raise ValueError(_FORM)
            self[pattern.strip().lower()] = {_price_key(key): _amount(price) for key, price in prices.items()}
        self.rates = lru_cache(maxsize=512)(self._find)

    def _find(self, host: str | None, provider: str | None, *models: str | None) -> Rates | None:
        prefixes = [f"{place}/" for place in (host, provider) if place]
        spellings = [f"{prefix}{model}".lower() for prefix in (*prefixes, "") for model in models if model]
        exact = (spelling for spelling in spellings if spelling in self)
        wild = (pattern for pattern in self if any(fnmatchcase(spelling, pattern) for spelling in spellings))
        found = next(exact, None) or next(wild, None)
        return None if found is None else Rates(self[found])


def _price_key(key: str) -> str:
    if (full := _SHORT_NAMES.get(key, key)) not in UNIT_OF_PRICE:
        raise ValueError(f"given as {', '.join(_SHORT_NAMES)} or a price key of genai-prices ({key!r} is none)")
    return full


def _amount(price: object) -> float:
    if isinstance(price, bool) or not isinstance(price, Real | Decimal) or not 0 <= float(price) < math.inf:
        raise ValueError(f"amounts of zero or more dollars ({price!r} is none)")
    return float(price)
