import pytest

import genaitrace
from genaitrace.operations import kinds
from tests.core.model import ask, chunks, start

CLASSIC = {"operation.duration", "token.usage", "operation.time_to_first_chunk", "operation.time_per_output_chunk"}
V01 = {
    "inference.duration",
    "inference.time_to_first_chunk",
    "inference.time_per_output_chunk",
    "inference.operation.input_tokens",
    "inference.operation.output_tokens",
    "inference.usage.input_tokens",
    "inference.usage.output_tokens",
    "embeddings.duration",
    "embeddings.operation.input_tokens",
}


@pytest.mark.parametrize(("metrics", "expected"), [("classic", CLASSIC), ("v0.1", V01), ("both", CLASSIC | V01)])
def test_the_setting_picks_the_set_of_metrics(genai, metrics, expected):
    genaitrace.configure(metrics=metrics, chunk_timing=True)

    ask(("id", "tool", {}), stream=True)
    ask(kind=kinds.EMBEDDINGS)

    assert {name.removeprefix("gen_ai.client.") for name in genai.metrics} == expected


def test_histograms_have_the_conventions_buckets(genai):
    with genaitrace.agent("a"):
        ask()

    bounds = {name: tuple(points[0].explicit_bounds) for name, points in genai.metrics.items()}
    seconds = (0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92)
    assert bounds["gen_ai.client.operation.duration"] == seconds
    assert bounds["gen_ai.client.token.usage"][::13] == (1, 67108864)
    assert bounds["gen_ai.invoke_agent.duration"][::4] == (0.1, 1.6, 25.6, 409.6, 7200)
    assert bounds["gen_ai.invoke_agent.tool_calls"] == (1, 2, 4, 8, 16, 32, 64, 128)


def test_usage_counters_split_the_total_by_modality(genai):
    genaitrace.configure(metrics="v0.1")

    ask(usage={"prompt_tokens": 50, "completion_tokens": 0, "prompt_tokens_details": {"audio_tokens": 20}})

    points = genai.metrics["gen_ai.client.inference.usage.input_tokens"]
    assert {point.attributes["gen_ai.token.modality"]: point.value for point in points} == {"audio": 20, "unknown": 30}
    assert "gen_ai.client.inference.usage.output_tokens" not in genai.metrics


def test_a_failed_call_is_a_zero_in_the_new_token_histograms_and_absent_from_the_classic_one(genai):
    genaitrace.configure(metrics="both")

    start().end(TimeoutError())

    (point,) = genai.metrics["gen_ai.client.inference.operation.input_tokens"]
    assert (point.count, point.sum, point.attributes["error.type"]) == (1, 0, "TimeoutError")
    assert "gen_ai.client.token.usage" not in genai.metrics


def test_every_gap_of_a_long_stream_is_recorded_in_one_series(genai):
    genaitrace.configure(chunk_timing=True)
    call = start(stream=True)

    for _ in range(600):
        call.chunk({"model": "m-1", **next(chunks())})
    call.end()

    assert [point.count for point in genai.metrics["gen_ai.client.operation.time_per_output_chunk"]] == [599]


def test_the_number_of_series_does_not_grow_with_traffic(genai):
    genaitrace.configure(metrics="both")

    def series_after(numbers):
        for number in numbers:
            with genaitrace.conversation(number), genaitrace.attributes({"user": number}), genaitrace.agent("a"):
                ask((f"call-{number}", "t", {}), reply={"id": f"reply-{number}"})
                genaitrace.tool("t")(lambda: None)()
        return sum(map(len, genai.metrics.values()))

    assert series_after([0]) == series_after(range(1, 20))
