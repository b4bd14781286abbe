"""What a call cost. These modules import genai-prices, so they are loaded only when the `cost` setting is on."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any


def parse_prices(value: object) -> Mapping[str, Any]:
    """Check the `prices` setting. The text of a `ValueError` says what it must be."""
    if find_spec("genai_prices") is None:
        raise ValueError("left out unless genaitrace[cost] is installed")
    from genaitrace.pricing.own import OwnPrices

    return OwnPrices(value)
