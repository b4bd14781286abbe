"""What is learnt about an operation while it runs. Mappers fill these in, and only the core emits them."""

from dataclasses import dataclass, field
from typing import Any

Attributes = dict[str, Any]


@dataclass(slots=True, eq=False, repr=False)
class Record:
    """The record of any operation."""

    attributes: Attributes = field(default_factory=dict)
    """Span attributes under their names in `genaitrace.names`. Never content, never `None`."""
    error_type: str | None = None
    """Set it to fail the operation without an exception, or to name a failure better than its class does."""
    error_message: str | None = None
    """The provider's words for a failure that raised nothing. They count as content."""


@dataclass(slots=True)
class Reply(Record):
    """The record of a call to a model or another hosted service. `None` means not reported."""

    id: str | None = None
    model: str | None = None
    finish_reasons: list[str | None] = field(default_factory=list)
    """One for each choice, normalised; `None` for a choice that has not finished."""
    input_tokens: int | None = None
    """The total, with cache reads and writes."""
    output_tokens: int | None = None
    """The total, with reasoning."""
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None
    billed_units: dict[str, int] | None = None
    """Counts that only the price depends on, under genai-prices' usage keys, such as `web_searches`."""
    other_models: "list[Reply] | None" = None
    """The shares of the counts above that were billed at other models' prices."""
    price_terms: dict[str, str] | None = None
    """What selects a variant of the price besides the service tier, as genai-prices names it: `{"speed": "fast"}`."""
    surcharged: bool = False
    """List prices do not apply, for a reason that the price list does not know."""
    unbilled: bool = False
    """The request was refused or never sent, so it cost nothing and a total lacks nothing without it."""
