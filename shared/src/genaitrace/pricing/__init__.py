"""What a call cost. The modules here import genai-prices, so they are loaded only when the `cost` setting is on."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from genaitrace.guard import guard


@cache
def preload() -> None:
    """Spend now the half second that the first call would wait for the price list. Never raises."""
    with guard:
        import_module("genaitrace.pricing.bill")
        import_module("genai_prices.data_snapshot").get_snapshot()


def parse_prices(value: object) -> Mapping[str, Any]:
    """Check the `prices` setting. The text of a `ValueError` says what it must be."""
    if find_spec("genai_prices") is None:
        raise ValueError("left out unless genaitrace[cost] is installed")
    from genaitrace.pricing.own import OwnPrices

    return OwnPrices(value)
