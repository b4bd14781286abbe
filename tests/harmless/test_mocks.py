"""The application's own tests replace parts of the SDK, and must pass with tracing on."""

from unittest import mock

import pytest

from tests.harmless.apis import BEDROCK, STAINLESS
from tests.harmless.checks import check_complete, once_per_sdk, only, only_sync, outcome


@only(*STAINLESS, "gemini")
@pytest.mark.parametrize("pre_read", [True, False], ids=["pre_read", "in_pieces"])
def test_a_mock_transport_is_traced(api, compare, genai, mode, stream, pre_read):
    reply = api.reply(stream)

    async def pieces():
        for step in reply.steps:
            yield step

    def answer(request):
        content = b"".join(reply.steps) if pre_read else mode.pick(reply.steps.__iter__, pieces)()
        return api.httpx.Response(200, headers={"content-type": reply.content_type}, content=content)

    api.client = api.connect_on_httpx(transport=api.httpx.MockTransport(answer))

    @compare
    def _():
        return api.ask(stream)

    check_complete(genai.span())


@only(*STAINLESS, "gemini")
def test_one_canned_response_can_answer_many_calls(api, compare, genai, stream):
    reply = api.reply(stream)
    canned = api.httpx.Response(200, headers={"content-type": reply.content_type}, content=b"".join(reply.steps))
    api.client = api.connect_on_httpx(transport=api.httpx.MockTransport(lambda request: canned))

    @compare
    def _():
        return api.ask(stream), api.ask(stream)

    first, second = genai.spans
    check_complete(first)
    check_complete(second)


@only(*STAINLESS)
def test_a_mock_in_place_of_the_http_response_is_left_as_it_was(api, compare, genai, mode, stream):
    @compare
    def _():
        response = mock.MagicMock(status_code=200, headers=api.httpx.Headers({"content-type": "application/json"}))
        response.json.return_value, response.request.headers = api.body(), {}
        response.iter_bytes.return_value = response.aiter_bytes.return_value.__aiter__.return_value = (
            api.streamed().steps
        )
        response.aclose, response.aread = mock.AsyncMock(), mock.AsyncMock()
        with mock.patch.object(api.client._client, "send", return_value=response):
            result = outcome(api.ask, stream)
        return result, response.close.call_count, response.aclose.await_count

    assert genai.span().status.is_ok


@only_sync
@only(*BEDROCK)
def test_a_mock_of_botocores_endpoint_passes_through(api, compare, genai, stream):
    @compare
    def _():
        parsed = {"stream": iter(api.events()), "body": mock.MagicMock(name="body")}
        with mock.patch.object(api.client, "_make_request", return_value=(mock.Mock(status_code=200), parsed)):
            result = api.send(stream)
        return result is parsed, list(result["stream"]), result["body"].mock_calls

    assert genai.span().status.is_ok


@once_per_sdk
def test_an_autospec_of_a_client_method_checks_calls_as_before(api, compare, stream):
    @compare
    def _():
        method = api.method(stream)
        stand_in = mock.create_autospec(getattr(method, "func", method))
        return type(stand_in).__name__, type(outcome(stand_in, 1, 2, unknown=3)).__name__
