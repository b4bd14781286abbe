"""Works out what a Messages request is billed for."""

from itertools import groupby

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.wire import Json
from genaitrace.records import Reply

Counts = dict[str, int]

_INPUT = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_COUNTS = (*_INPUT, "output_tokens")
_NESTED_COUNTS = (
    ("cache_creation", "ephemeral_1h_input_tokens"),
    ("output_tokens_details", "thinking_tokens"),
    ("server_tool_use", "web_search_requests"),
)
_BILLED_UNITS = (("ephemeral_1h_input_tokens", "cache_write_1h_tokens"), ("web_search_requests", "web_searches"))
_PREMIUMS = (("speed", "fast"), ("inference_geo", "us"))
_ATTEMPTS = ("message", "fallback_message")
# A refusal that comes before any output reports its tokens either way, but is charged only in these categories.
_BILLED_REFUSALS = ("bio", "frontier_llm", "reasoning_extraction")
_MOST_FALLBACKS = 32


class Bill:
    """Keeps a reply's counts up to date. A stream reports running totals, and may leave out those that stand."""

    __slots__ = ("_counts", "_extras", "_refusals_billed", "_reply")

    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self._counts: Counts = {}
        self._extras: list[Json] = []
        self._refusals_billed: list[bool] = []

    def note_fallback(self, block: Json) -> None:
        """One model has declined, and the next takes over."""
        if len(self._refusals_billed) < _MOST_FALLBACKS:
            self._refusals_billed.append(wire.obj(block.get("trigger")).get("category") in _BILLED_REFUSALS)

    def note_refusal(self, details: object) -> None:
        """The last model has declined. Call it after `read`."""
        if self._counts.get("output_tokens") == 0 and not self._extras and isinstance(details, dict):
            self._reply.unbilled = details.get("category") not in _BILLED_REFUSALS

    def read(self, usage: Json) -> None:
        reply, counts, iterations = self._reply, _counts(usage), usage.get("iterations")
        if iterations:
            self._extras = self._beyond_top_level(wire.objects(iterations))
        elif self._counts and not any(map(counts.get, _INPUT)):
            # Some gateways fill the input counts of a stream's last event with zeros.
            counts |= {key: self._counts[key] for key in _INPUT if key in self._counts}
        self._counts.update(counts)
        if tier := usage.get("service_tier"):
            self._note(names.RESPONSE_SERVICE_TIER, wire.code(tier))
        for field, premium in _PREMIUMS:
            if usage.get(field) == premium:
                reply.price_terms = {**(reply.price_terms or {}), field: premium}
        if extras := self._extras:
            _fill(reply, _sum([self._counts, *map(_counts, extras)]))
            reply.other_models = [_share(entry) for entry in extras if wire.text(entry.get("model"))] or None
        else:
            _fill(reply, self._counts)

    def _note(self, attribute: str, value: object) -> None:
        if value:
            self._reply.attributes[attribute] = value

    def _beyond_top_level(self, iterations: list[Json]) -> list[Json]:
        """The top-level counts cover only the model that answered: not compaction, advisors or models that declined."""
        extras = [entry for entry in iterations if entry.get("type") not in _ATTEMPTS]
        self._note(names.CONVERSATION_COMPACTED, any(entry.get("type") == "compaction" for entry in extras))
        attempts = [entry for entry in iterations if entry.get("type") in _ATTEMPTS and wire.text(entry.get("model"))]
        by_model = [list(entries) for _, entries in groupby(attempts, lambda entry: entry["model"])]
        billed = iter(self._refusals_billed)
        for declined in by_model[:-1]:
            if next(billed, False) or any(wire.count(entry.get("output_tokens")) for entry in declined):
                extras += declined
        return extras


def _counts(usage: Json) -> Counts:
    counts = {}
    for key in _COUNTS:
        if key in usage and (count := wire.count(usage[key])) is not None:
            counts[key] = count
    for group, key in _NESTED_COUNTS:
        if (nested := usage.get(group)) and (count := wire.count(wire.obj(nested).get(key))) is not None:
            counts[key] = count
    return counts


def _sum(shares: list[Counts]) -> Counts:
    return {key: sum(counts.get(key, 0) for counts in shares) for key in set().union(*shares)}


def _share(iteration: Json) -> Reply:
    share = Reply(model=iteration["model"])
    _fill(share, _counts(iteration))
    return share


def _fill(reply: Reply, counts: Counts) -> None:
    reply.cache_read_tokens = read = counts.get("cache_read_input_tokens")
    reply.cache_write_tokens = written = counts.get("cache_creation_input_tokens")
    reply.input_tokens = wire.total(counts.get("input_tokens"), read, written)
    reply.output_tokens = counts.get("output_tokens")
    reply.reasoning_tokens = counts.get("thinking_tokens")
    reply.billed_units = {unit: counts[key] for key, unit in _BILLED_UNITS if counts.get(key)} or None
