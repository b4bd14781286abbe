import random
import warnings
from datetime import UTC, datetime, timedelta

import pytest

import genaitrace
from genaitrace.records import Reply
from tests.core.model import ask, chunks, start

genai_prices = pytest.importorskip("genai_prices")

COST, INCOMPLETE = "genaitrace.cost.usd", "genaitrace.cost.incomplete"
PROFILE = "global.anthropic.claude-sonnet-4-5-20250929-v1:0"
ARN = "arn:aws:bedrock:us-east-1:123456789012:"


@pytest.fixture(autouse=True)
def priced(genai):
    genaitrace.configure(cost=True)
    with warnings.catch_warnings(action="error"):
        yield


def listed(model, seller, context=None, **usage):
    counts = genai_prices.Usage(**(usage or {"input_tokens": 10, "output_tokens": 5}))
    price = genai_prices.calc_price(counts, model, provider_id=seller, price_context=context)
    return pytest.approx(float(price.total_price))


def cost(genai, name=None):
    attributes = genai.span(name).attributes
    return attributes.get(COST), attributes.get(INCOMPLETE, False)


def test_cost_is_on_calls_totalled_on_agents_and_counted_once(genai):
    genaitrace.configure(prices={"m": {"input": 1000, "output": 2000}})

    with genaitrace.workflow("w"), genaitrace.agent("a"):
        ask(model="m")
        ask(model="m", stream=True)

    assert cost(genai, "invoke_workflow") == cost(genai, "invoke_agent") == (pytest.approx(0.04), False)
    assert [point.value for point in genai.metrics[COST]] == [pytest.approx(0.04)]


def test_there_is_no_cost_unless_it_is_asked_for(genai):
    genaitrace.configure(cost=None)

    with genaitrace.agent("a"):
        ask()

    assert cost(genai, "chat") == cost(genai, "invoke_agent") == (None, False)


@pytest.mark.parametrize(
    ("provider", "host", "requested", "served", "seller", "model"),
    [
        ("openai", "api.openai.com", "gpt-4o", "gpt-4o-2024-05-13", "openai", "gpt-4o-2024-05-13"),
        ("openai", "openrouter.ai", "openai/gpt-4o-mini", None, "openrouter", "openai/gpt-4o-mini"),
        ("azure.ai.openai", "x.openai.azure.com", "my-deployment", "gpt-4.1", "azure", "gpt-4.1"),
        ("x_ai", "api.x.ai", "grok-3", None, "x-ai", "grok-3"),
        ("gcp.gen_ai", "localhost", "models/gemini-2.5-flash", None, "google", "gemini-2.5-flash"),
        ("gcp.vertex_ai", "aiplatform.googleapis.com", "claude-sonnet-4-5@1", None, "google", "claude-sonnet-4-5"),
        ("aws.bedrock", "vpce.internal", PROFILE, "claude-sonnet-4-5-20250929", "aws", PROFILE),
        ("aws.bedrock", "vpce.internal", f"{ARN}inference-profile/{PROFILE}", None, "aws", PROFILE),
        ("aws.bedrock", "vpce.internal", f"{ARN}default-prompt-router/r", PROFILE, "aws", PROFILE),
    ],
)
def test_a_call_is_priced_as_its_seller_lists_it(genai, provider, host, requested, served, seller, model):
    ask(provider=provider, host=host, model=requested, reply={"model": served})

    assert cost(genai) == (listed(model, seller), False)


@pytest.mark.parametrize(
    "call",
    [
        {"model": "no-such-model"},
        {"model": "gpt-4o", "reply": {"model": "no-such-model"}},
        {"host": "localhost"},
        {"host": "api.openai.com.example.net"},
        {"provider": "anthropic", "host": "gateway.internal", "model": "claude-sonnet-4-5"},
        {"provider": "aws.bedrock", "model": f"{ARN}custom-model/amazon.nova-lite-v1:0:300k/abc"},
        {"provider": "aws.bedrock", "model": f"{ARN}application-inference-profile/abc"},
        {"reply": {"service_tier": "scale"}},
        {"model": "whisper-1"},
        {"usage": None},
    ],
    ids=str,
)
def test_an_unknown_price_gives_no_cost_and_the_total_says_so(genai, call):
    with genaitrace.agent("a"):
        ask()
        ask(**call)

    assert COST not in genai.spans[-1].attributes
    assert cost(genai, "invoke_agent") == (listed("gpt-4o-mini", "openai"), True)


def test_a_gateway_is_priced_once_the_user_names_its_provider(genai):
    genaitrace.configure(provider_names={"gateway.internal": "openai"})

    ask(host="gateway.internal")

    assert cost(genai) == (listed("gpt-4o-mini", "openai"), False)


def test_a_model_in_this_process_has_no_list_price(genai):
    with genaitrace.inference("openai", "gpt-4o-mini", in_process=True, input_tokens=10, output_tokens=5):
        pass

    assert cost(genai) == (None, False)


@pytest.mark.parametrize("tier", ["priority", "default"])
def test_the_service_tier_picks_the_price(genai, tier):
    ask(reply={"service_tier": tier})

    assert cost(genai) == (listed("gpt-4o-mini", "openai", {"service_tier": tier}), False)


def test_cached_and_audio_tokens_have_their_own_prices(genai):
    for model, details, unit in (
        ("gpt-4o", "cached_tokens", "cache_read_tokens"),
        ("gpt-audio", "audio_tokens", "input_audio_tokens"),
    ):
        ask(model=model, usage={"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": {details: 60}})

        assert cost(genai, f"chat {model}")[0] == listed(
            model, "openai", input_tokens=100, output_tokens=5, **{unit: 60}
        )


def finish(model="claude-sonnet-4-5", provider="anthropic", **fields):
    call = start(model, provider=provider, host=f"api.{provider}.com")
    for name, value in fields.items():
        setattr(call.record, name, value)
    call.end()


def test_billed_units_are_priced(genai):
    counts = {"input_tokens": 300_000, "output_tokens": 5, "cache_write_tokens": 50}
    units = {"cache_write_1h_tokens": 20, "web_searches": 2}

    finish(**counts, billed_units=units)

    assert cost(genai) == (listed("claude-sonnet-4-5", "anthropic", **counts, **units), False)


def test_a_call_that_is_billed_by_time_is_complete_without_tokens(genai):
    finish("whisper-1", "openai", billed_units={"input_audio_seconds": 60})

    assert cost(genai) == (listed("whisper-1", "openai", audio_seconds=60, input_audio_seconds=60), False)


def test_each_model_in_one_reply_is_priced_for_its_share(genai):
    genaitrace.configure(prices={"main": {"input": 1e6, "output": 1e6}, "advisor": {"input": 1e7, "output": 1e7}})

    finish("main", input_tokens=10, output_tokens=5, other_models=[Reply(model="advisor", input_tokens=4)])

    assert cost(genai) == (pytest.approx(6 + 5 + 40), False)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [({"unbilled": True}, 0), ({"surcharged": True}, None), ({"price_terms": {"speed": "fast"}}, None)],
)
def test_list_prices_are_not_used_where_they_do_not_apply(genai, fields, expected):
    finish(input_tokens=10, output_tokens=0, **fields)

    assert cost(genai) == (expected, False)


def test_a_cost_that_leaves_something_out_does_not_look_exact(genai):
    with genaitrace.agent("a"):
        cut_off = start(stream=True)
        cut_off.chunk({**next(chunks()), "usage": {"prompt_tokens": 10, "completion_tokens": 1}})
        cut_off.end(interrupted=True)
        finish(input_tokens=10, output_tokens=5, billed_units={"code_executions": 1})

    assert [(span.attributes[COST] > 0, span.attributes[INCOMPLETE]) for span in genai.spans] == [(True, True)] * 3


def test_an_open_stream_makes_the_total_incomplete(genai):
    with genaitrace.agent("a"):
        call = start(stream=True)
    call.end()

    assert cost(genai, "invoke_agent") == (None, True)


@pytest.mark.parametrize(
    ("host", "model", "dollars"),
    [("a", "llama-8b", 1), ("a", "Llama-70B", 2), ("b", "llama-70b", 3), ("api.openai.com", "gpt-4o", 4)],
)
def test_the_users_most_specific_price_wins(genai, host, model, dollars):
    patterns = {"llama-*": 1, "llama-70b": 2, "b/llama-70b": 3, "openai/gpt-4o": 4}
    genaitrace.configure(prices={pattern: {"input": price * 1e5, "output": 0} for pattern, price in patterns.items()})

    ask(host=host, model=model)

    assert cost(genai) == (pytest.approx(dollars), False)


@pytest.mark.parametrize(
    ("prices", "message"),
    [
        ([1], "model names with their dollars"),
        ({"m": 1}, "model names with their dollars"),
        ({"m": {"inptu": 1}}, "'inptu' is none"),
        ({"m": {"input": -1}}, "-1 is none"),
        ({"m": {"input": "cheap"}}, "'cheap' is none"),
    ],
)
def test_bad_prices_are_refused_with_the_reason(prices, message):
    with pytest.raises(ValueError, match=message):
        genaitrace.configure(prices=prices)


def random_usage(chance):
    """Counts that are mostly consistent, with a few that contradict each other or leave an overlap out."""
    usage = {"input_tokens": chance.choice([900, 128_000, 200_000, 200_001, 600_000]), "output_tokens": 700}
    for units, most in (
        (["cache_read_tokens", "cache_write_tokens", "input_audio_tokens", "input_image_tokens"], 300),
        (["input_video_tokens", "output_audio_tokens", "output_image_tokens", "output_reasoning_tokens"], 200),
        (["cache_audio_read_tokens", "cache_image_read_tokens", "cache_write_1h_tokens"], 40),
        (["web_searches", "storage_searches", "input_characters", "input_document_pages"], 9),
    ):
        usage |= {unit: chance.randint(0, most) for unit in units if chance.random() < 0.7}
    return usage | dict.fromkeys(["audio_seconds", "input_audio_seconds"], chance.randint(0, 20))


def test_the_answers_are_those_of_genai_prices_for_every_model():
    from genai_prices.data import providers

    from genaitrace.pricing.listed import listed_rates

    chance, compared = random.Random(5), 0
    for seller in providers:
        for model in seller.models:
            for terms in [{}, *(variant.when for variant in model.price_variants or ())]:
                when = datetime(2024, 6, 1, tzinfo=UTC) + timedelta(seconds=chance.randrange(3 * 365 * 86400))
                usage, at = random_usage(chance), int(when.timestamp()) * 10**9
                rates = listed_rates(seller.id, None, model.id, None, tuple(terms.items()), at)
                if rates is None:
                    continue
                options = {"provider_id": seller.id, "genai_request_timestamp": when, "price_context": terms}
                try:
                    expected = genai_prices.calc_price(genai_prices.Usage(**usage), model.id, **options).total_price
                except ValueError:
                    expected = None
                ours = rates.cost({**usage, "requests": 1})
                assert (ours or None) == (pytest.approx(float(expected), rel=1e-12) if expected else None), model.id
                compared += 1

    assert compared > 2000
