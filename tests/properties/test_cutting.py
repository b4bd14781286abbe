"""However a reply is cut, into deltas or into bytes, the telemetry is that of the whole reply."""

import json
import random
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise

import pytest

import genaitrace
from genaitrace import names
from genaitrace.hooks.raw_body import ServerSentEvents
from tests.properties import samples
from tests.properties.playing import Traffic, start, through_call, through_mapper
from tests.together import conversation

SAMPLES = samples.load()
STREAMS = [name for name, sample in SAMPLES.items() if sample.events]
CUTTINGS = 6
pytestmark = pytest.mark.filterwarnings("ignore:.*(experimental|aiohttp)")


def cutters(seed):
    """Not at all, at every place, and at random places, with some empty pieces."""
    chance = random.Random(seed)

    def at_random(text):
        cuts = sorted(chance.choices(range(len(text) + 1), k=chance.randint(1, 12)))
        return [text[begin:end] for begin, end in pairwise([0, *cuts, len(text)])]

    return [lambda text: [text], lambda text: [text[at : at + 1] for at in range(len(text))], *[at_random] * CUTTINGS]


@pytest.fixture
def taken(genai):
    """Takes what was recorded, less what only says that it was a stream."""
    genaitrace.configure(capture="SPAN_ONLY")

    def take():
        span = genai.span()
        genai.clear()
        attributes = {
            key: genai.content(key, span)
            for key in span.attributes
            if key not in (names.REQUEST_STREAM, names.RESPONSE_TIME_TO_FIRST_CHUNK)
        }
        return span.name, span.status.status_code, attributes

    return take


@pytest.mark.parametrize("capture", ["SPAN_ONLY", "NO_CONTENT"])
@pytest.mark.parametrize("name", STREAMS)
def test_any_deltas_give_the_telemetry_of_the_whole_reply(taken, name, capture):
    genaitrace.configure(capture=capture)
    sample = SAMPLES[name]
    streams = [Traffic(sample.request, events=sample.events(cut)) for cut in cutters(name)]
    whole = streams[0] if sample.reply is None else Traffic(sample.request, sample.reply)
    through_call(sample, whole)
    expected = taken()

    for stream in streams:
        through_call(sample, stream)

        assert taken() == expected
        assert through_mapper(sample, stream)[0].billed_units == through_mapper(sample, whole)[0].billed_units


@pytest.mark.parametrize("name", [name for name in STREAMS if not SAMPLES[name].aws])
def test_any_bytes_give_the_telemetry_of_their_events(taken, name):
    sample, chance = SAMPLES[name], random.Random(name)
    events = sample.events(lambda text: [text])
    through_call(sample, Traffic(sample.request, events=events))
    expected = taken()

    for cut in cutters(name):
        # An event may have several lines of data, a name, comments, and any of three line endings.
        lines = [json.dumps(event, ensure_ascii=False, indent=chance.choice([None, 0])).split("\n") for event in events]
        field = chance.choice(["data: ", "data:"])
        text = "".join(": ping\n\nevent: a\n" + "".join(f"{field}{line}\n" for line in each) + "\n" for each in lines)
        call = start(sample, sample.request, stream=True)
        reader = ServerSentEvents(call.chunk)
        for piece in cut(f"{text}data: [DONE]\n\n".replace("\n", chance.choice(["\n", "\r\n", "\r"])).encode()):
            reader.feed(piece)
            reader.feed(b"")
        call.end()

        assert taken() == expected


@pytest.mark.parametrize("name", [name for name, sample in SAMPLES.items() if "InvokeModel" in sample.aws])
def test_a_body_may_be_read_in_pieces_of_any_size(taken, name):
    sample, found = SAMPLES[name], []
    for size in (None, 1, 7, 10_000):
        through_call(sample, Traffic(sample.request, sample.reply), size)
        found.append(taken())

    assert found == found[:1] * 4


class CutLine(conversation.Line):
    """Its server sends each reply in pieces."""

    cut = None

    def queue(self, reply):
        pieces = [piece for piece in self.cut(b"".join(reply.steps)) if piece]
        super().queue(replace(reply, steps=pieces, chunked=True))


class BytesRead(Exception):
    """Ends a conversation whose reply the SDK never got to parse."""


def read_raw(line, client, resource):
    """Make `create` on this resource read its reply as bytes."""
    for name in resource.split("."):
        client = getattr(client, name)
    open_response = client.with_streaming_response.create

    def create(**request):
        with line.mode.enter(open_response(**request)) as response:
            assert b"".join(line.mode.iterate(response.iter_bytes()))
        raise BytesRead

    client.create = create


RAW = {
    conversation.openai_chat: (("openai", "OpenAI"), {}, "chat.completions"),
    conversation.openai_responses: (("openai", "OpenAI"), {}, "responses"),
    conversation.anthropic_messages: (("anthropic", "Anthropic"), {}, "messages"),
    conversation.anthropic_on_bedrock: (("anthropic", "AnthropicBedrock"), conversation.AWS, "messages"),
}


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("send", conversation.PROVIDERS)
def test_the_sdk_may_get_the_bytes_in_any_pieces(taken, server, mode, send, stream):
    uncut, _, *cuts = cutters(send.__name__)[:4]
    with ExitStack() as exits:
        line = CutLine(server, mode, exits)
        line.cut = uncut
        send(line, stream)
        expected = taken()

        line.cut = cuts[0]
        assert send(line, stream) == conversation.ANSWER
        assert taken() == expected

        if send in RAW:
            client, options, resource = RAW[send]
            read_raw(line, line.stainless(*client, **options), resource)
            line.cut = cuts[1]
            with pytest.raises(BytesRead):
                send(line, stream)
            assert taken() == expected
