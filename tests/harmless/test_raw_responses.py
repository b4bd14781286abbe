"""The helpers and raw responses of the openai and anthropic SDKs."""

import pytest

from tests.harmless.apis import STAINLESS
from tests.harmless.checks import REASONS, check_complete, check_cut_short, only, outcome
from tests.kit.replies import STALL


@only(*STAINLESS)
def test_a_raw_response_parses_to_the_usual_object_however_often(api, compare, genai, server, mode, stream):
    @compare
    def _():
        server.queue(api.reply(stream))
        raw = mode.call(api.resource.with_raw_response.create(**api.arguments(), stream=stream))
        first, second = mode.call(raw.parse()), mode.call(raw.parse())
        return raw, dict(raw.headers), first is second, api.read(second) if stream else second

    check_complete(genai.span())


READS = {
    "parse": lambda api, response, stream: (api.read if stream else lambda it: it)(api.mode.call(response.parse())),
    "iter_lines": lambda api, response, stream: api.read(response.iter_lines()),
    "iter_bytes": lambda api, response, stream: api.read(response.iter_bytes(64)),
    "read": lambda api, response, stream: [api.mode.call(response.read()), api.mode.call(response.text())],
    "iter_raw": lambda api, response, stream: b"".join(
        api.read(getattr(response.http_response, api.mode.pick("iter_raw", "aiter_raw"))())
    ),
}


@only("chat", "messages")
@pytest.mark.parametrize("read", READS)
def test_a_streaming_response_gives_the_same_bytes_and_its_usage(api, compare, genai, server, mode, stream, read):
    @compare
    def _():
        server.queue(api.reply(stream))
        with mode.enter(api.resource.with_streaming_response.create(**api.arguments(), stream=stream)) as response:
            return response, READS[read](api, response, stream)

    check_complete(genai.span())


@only(*STAINLESS)
def test_a_streaming_response_that_is_not_read_ends_with_its_block(api, compare, genai, server, mode):
    @compare
    def _():
        server.queue(api.streamed(STALL))
        with mode.enter(api.resource.with_streaming_response.create(**api.arguments(), stream=True)) as response:
            is_consumed = response.http_response.is_stream_consumed
        return is_consumed, genai.open_spans, sorted(vars(response.http_response)), outcome(mode.call, response.parse)

    assert genai.span().attributes[REASONS] == ("interrupted",)


@pytest.fixture
def helper(api, mode):
    if not hasattr(api.resource, "stream"):
        pytest.skip("This SDK has the helper only in beta.")
    return lambda: mode.enter(api.resource.stream(**api.arguments()))


@only(*STAINLESS)
def test_the_stream_helper_gives_the_same_events(api, compare, genai, server, mode, helper):
    @compare
    def _():
        server.queue(api.streamed())
        with helper() as stream:
            return stream, api.read(stream), mode.call(stream.until_done()) is stream

    check_complete(genai.span())


@only(*STAINLESS)
def test_leaving_the_stream_helper_ends_the_span(api, compare, genai, server, helper):
    @compare
    def _():
        server.queue(api.streamed(STALL))
        with helper() as stream:
            events = api.read(stream, api.opening)
        return events, genai.open_spans

    check_cut_short(api, genai.span(), "interrupted")
