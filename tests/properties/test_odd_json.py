"""No JSON value in any position makes a mapper raise, lose the fields beside it, or spoil the span."""

import asyncio
import copy
import random
from dataclasses import fields

import pytest
from opentelemetry.context import get_current

import genaitrace
from genaitrace import names
from genaitrace.formats.mapper import Mapper
from genaitrace.telemetry import DEFAULT
from tests.content.recorded import otlp_size
from tests.kit.schema import check_content
from tests.properties import samples
from tests.properties.playing import Traffic, through_call, through_mapper
from tests.properties.spoiling import ABSENT, ODD, ONE_OF_EACH_TYPE, json_type, positions, replaced, sought, with_fields

SAMPLES = samples.load()
SPANS_EACH = 16
MESSAGES = (names.INPUT_MESSAGES, names.OUTPUT_MESSAGES, names.SYSTEM_INSTRUCTIONS, names.TOOL_DEFINITIONS)


def halves(text):
    return [text[:3], text[3:]]


def bodies(sample):
    found = {"request": sample.request, "reply": sample.reply, "events": sample.events and sample.events(halves)}
    return {side: body for side, body in found.items() if body}


every_body = pytest.mark.parametrize(
    ("name", "side"), [(name, side) for name, sample in SAMPLES.items() for side in bodies(sample)]
)


def words(value, found):
    if type(value) is str:
        found.add(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            words(item, found)
    return found


def facts(outcome):
    """What was learnt: each attribute and field of the record with its value, and each string of the content."""
    record, content = outcome
    known = {field: getattr(record, field) for field in FIELDS} | record.attributes
    return {(key, repr(value)) for key, value in known.items() if value} | words(content, set())


FIELDS = [field.name for field in fields(Mapper().reply) if field.name != "attributes"]


def is_read_as_code(odd, found):
    """A code, such as a role or a tier, may be a string or a number."""
    return type(odd) in (int, str) and any(str(odd) == fact or fact[1:] == (repr(str(odd)),) for fact in found)


def places(sample, side, body):
    """Where a value can stand. Of those that a stream repeats, one is enough."""
    absent = sought(body, lambda watched: through_mapper(sample, Traffic(**{side: watched})))
    return [*positions(body), *{path[side == "events" :]: (path, value) for path, value in absent}.values()]


@every_body
def test_an_odd_value_raises_nothing_and_loses_nothing_beside_it(name, side):
    sample = SAMPLES[name]
    body = with_fields(sample.request, sample.mapper.PARAMETERS) if side == "request" else bodies(sample)[side]
    before, lost = copy.deepcopy(body), {}

    def learnt(path, value):
        try:
            return facts(through_mapper(sample, Traffic(**{side: replaced(body, path, value)})))
        except Exception as error:
            error.add_note(f"With {value!r} at {path}")
            raise

    usual = facts(through_mapper(sample, Traffic(**{side: body})))
    for path, value in places(sample, side, body):
        beside = usual if value is ABSENT else usual & learnt(path, ABSENT)
        for odd in ONE_OF_EACH_TYPE if value is ABSENT else ODD:
            found = learnt(path, odd)
            # A value of the right type may well mean something else, and so may any value of an absent field.
            meaningless = odd is None or (value not in (ABSENT, None) and json_type(odd) is not json_type(value))
            if meaningless and not beside <= found and not is_read_as_code(odd, found):
                lost.setdefault(path, (odd, beside - found))

    assert not lost, "\n".join(f"{odd!r} at {path} loses {what}" for path, (odd, what) in lost.items())
    assert body == before


def check_spans(genai, count):
    assert len(genai.spans) == count
    assert otlp_size(genai)
    for span in genai.spans:
        if any(key in span.attributes for key in MESSAGES):
            check_content(span)
        for key, value in span.attributes.items():
            assert not key.startswith("gen_ai.usage.") or (type(value) is int and value >= 0)


@every_body
def test_odd_values_leave_a_span_that_can_be_exported(genai, caplog, name, side):
    genaitrace.configure(capture="SPAN_AND_EVENT")
    sample, chance = SAMPLES[name], random.Random(f"{name} {side}")
    whole = bodies(sample)
    usual = Traffic(sample.request, **{side: whole[side]} if side != "request" else {})
    choices = places(sample, side, whole[side])

    for _ in range(SPANS_EACH):
        body = whole[side]
        # The deepest go first, so that each path still leads somewhere.
        for path, _ in sorted(chance.choices(choices, k=chance.randint(1, 6)), key=lambda place: -len(place[0])):
            body = replaced(body, path, chance.choice(ODD))
        through_call(sample, usual._replace(**{side: body}))

    check_spans(genai, SPANS_EACH)
    assert caplog.records == []


def subclasses(base):
    return {found for child in base.__subclasses__() for found in (child, *subclasses(child))}


def test_every_mapper_has_a_sample():
    sampled = {base for sample in SAMPLES.values() for base in sample.mapper.__mro__}
    packages = tuple({f"genaitrace_{name.partition(':')[0]}" for name in SAMPLES})

    assert {mapper for mapper in subclasses(Mapper) if mapper.__module__.startswith(packages)} <= sampled


MCP_META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "traceparent": f"00-{'1' * 32}-{'2' * 16}-01"}
MCP = {
    "tools/call": ({"name": "find", "arguments": {"city": "Oslo"}}, {"content": [{"type": "text", "text": "Wet."}]}),
    "tools/call failed": ({"name": "find"}, {"isError": True, "content": [{"type": "text", "text": "Lost."}]}),
    "prompts/get": ({"name": "greet", "arguments": {"name": "Ada"}}, {}),
    "resources/read": ({"uri": "https://ada:secret@a.test/notes"}, {}),
    "initialize": ({}, {"protocolVersion": "2025-11-25"}),
}


@pytest.mark.parametrize("case", MCP)
def test_an_odd_value_in_an_mcp_message_loses_nothing_beside_it(genai, caplog, case):
    pytest.importorskip("mcp")
    from genaitrace_mcp._messages import SENT, Message, describe

    genaitrace.configure(capture="SPAN_ONLY")
    method, exchange = case.split()[0], {"params": MCP[case][0] | {"_meta": MCP_META}, "result": MCP[case][1]}
    inside = [(path, value) for path, value in positions(exchange) if path != ("params",)]

    async def keys(path, value):
        changed = replaced(exchange, path, value)
        message = Message(DEFAULT, get_current(), SENT, describe(method, changed["params"]), changed["params"])
        await message.cover(asyncio.sleep, 0, changed.get("result"))
        return message.span.attributes.keys()

    async def spoil():
        for path, _ in inside:
            beside = set(await keys(path, ABSENT)) & set(await keys(("spare",), None))
            for odd in ODD:
                assert beside <= set(await keys(path, odd)), (path, odd)

    asyncio.run(spoil())

    check_spans(genai, len(inside) * (len(ODD) + 2))
    assert caplog.records == []
