"""What is billed by something other than tokens."""

import pytest

import genaitrace
from tests.kit.replies import raw_reply
from tests.openai.bodies import MODEL, USAGE, called, response, said

prices = pytest.importorskip("genai_prices")


@pytest.fixture
def priced(genai, client, server):
    genaitrace.configure(cost=True, provider_names={server.host: "openai"})
    return client


def list_price(model, **usage):
    return pytest.approx(float(prices.calc_price(prices.Usage(**usage), model, provider_id="openai").total_price))


@pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")
def test_a_transcription_is_priced_by_its_length(genai, priced, server, mode):
    server.queue({"text": "Hello.", "usage": {"type": "duration", "seconds": 60}})
    mode.call(priced.audio.transcriptions.create(model="whisper-1", file=b"sound"))

    assert genai.cost == list_price("whisper-1", audio_seconds=60, input_audio_seconds=60)


def test_speech_is_priced_by_its_characters(genai, priced, server, mode):
    server.queue(raw_reply(b"sound", content_type="audio/mpeg"))
    mode.call(priced.audio.speech.create(model="tts-1", voice="alloy", input="Hello."))

    assert genai.cost == list_price("tts-1", input_characters=6)


def test_speech_that_is_billed_in_unreported_tokens_has_no_cost(genai, priced, server, mode):
    server.queue(raw_reply(b"sound", content_type="audio/mpeg"))
    mode.call(priced.audio.speech.create(model="gpt-4o-mini-tts", voice="alloy", input="Hello."))

    assert (genai.cost, genai.span().attributes["genaitrace.usage.incomplete"]) == (None, True)


def test_a_response_that_drew_an_image_has_no_cost_rather_than_too_low_a_one(genai, priced, server, mode):
    server.queue(response(said("Here.")), response({"type": "image_generation_call", "id": "ig_1", "result": "AAAA"}))
    for _ in range(2):
        mode.call(priced.responses.create(model=MODEL, input="Draw a fjord."))

    assert ["genaitrace.cost.usd" in span.attributes for span in genai.spans] == [True, False]


@pytest.mark.parametrize(("long_lived", "has_cost"), [(0, True), (8, False)])
def test_a_twelve_hour_cache_write_has_no_cost_rather_than_too_low_a_one(
    genai, priced, server, mode, long_lived, has_cost
):
    lifetimes = {"ttl_12h_tokens": long_lived, "ttl_30m_tokens": 8 - long_lived}
    usage = {**USAGE, "input_tokens_details": {"cache_write_tokens": 8, "cache_write_tokens_details": lifetimes}}
    server.queue(response(called(), usage=usage))
    mode.call(priced.responses.create(model=MODEL, input="Rain in Oslo?"))

    assert ("genaitrace.cost.usd" in genai.span().attributes) is has_cost
    assert genai.span().attributes["gen_ai.usage.cache_write.input_tokens"] == 8


@pytest.mark.parametrize(
    ("item", "hosted"),
    [
        ({"type": "code_interpreter_call", "code": "1 + 1"}, True),
        ({"type": "shell_call", "environment": {"type": "container_reference"}}, True),
        ({"type": "shell_call", "environment": {"type": "local"}}, False),
    ],
)
def test_a_cost_that_leaves_out_a_container_says_so(genai, priced, server, mode, item, hosted):
    server.queue(response(item, said("2")))
    mode.call(priced.responses.create(model=MODEL, input="Add one and one."))

    attributes = genai.span().attributes
    assert attributes["genaitrace.cost.usd"] == list_price(MODEL, input_tokens=12, output_tokens=5)
    assert attributes.get("genaitrace.cost.incomplete", False) is hosted
