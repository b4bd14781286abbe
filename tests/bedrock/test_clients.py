import asyncio
import io
import subprocess
import sys

import pytest
from botocore.exceptions import ClientError, ConnectionClosedError, HTTPClientError, ParamValidationError
from botocore.response import StreamingBody
from botocore.stub import Stubber
from opentelemetry.trace import StatusCode, get_current_span

import genaitrace
from tests.bedrock.service import MODEL, QUESTION, REQUEST_ID, answer, refusal
from tests.kit.replies import HANG_UP, STALL, raw_reply

every_client = pytest.mark.parametrize(
    ("mode", "back_end"), [("sync", "urllib3"), ("async", "aiohttp"), ("async", "httpx")], indirect=["mode"]
)


@pytest.fixture(autouse=True)
def _retry_at_once(monkeypatch):
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0.001)


@every_client
def test_a_call_that_is_throttled_and_retried_is_one_success(genai, server, mode, connect):
    server.queue(*[refusal("Converse", "ThrottlingException")] * 2, answer())

    response = mode.call(connect(attempts=3).converse(modelId=MODEL, messages=QUESTION))

    assert genai.span().status.status_code is StatusCode.UNSET
    assert genai.span().attributes["genaitrace.retry.count"] == response["ResponseMetadata"]["RetryAttempts"] == 2
    assert genai.tokens.input == 12


@every_client
@pytest.mark.parametrize(("code", "retries"), [("ThrottlingException", 1), ("ValidationException", 0)])
def test_a_refusal_is_named_by_its_code(genai, server, mode, connect, code, retries):
    server.always(refusal("Converse", code, "Bad question: Is it raining in Oslo?"))

    with pytest.raises(ClientError) as caught:
        mode.call(connect(attempts=2).converse(modelId=MODEL, messages=QUESTION))

    span = genai.span()
    assert span.attributes["error.type"] == caught.type.__name__ == code
    assert span.attributes["genaitrace.request.id"] == REQUEST_ID
    assert span.attributes.get("genaitrace.retry.count", 0) == retries
    assert "genaitrace.usage.incomplete" not in span.attributes
    assert "Oslo" not in span.to_json()
    assert genai.metrics["gen_ai.client.operation.duration"][0].attributes["error.type"] == code


def test_retries_are_counted_when_no_attempt_is_answered(genai, server, mode, connect):
    server.always(raw_reply(before=[HANG_UP]))

    with pytest.raises((ConnectionClosedError, HTTPClientError)) as caught:
        mode.call(connect(attempts=3).converse(modelId=MODEL, messages=QUESTION))

    attributes = genai.span().attributes
    assert attributes["error.type"] == f"botocore.exceptions.{caught.type.__name__}"
    assert attributes["genaitrace.retry.count"] == len(server.requests) - 1 == 2
    assert attributes["genaitrace.usage.incomplete"] is True


@pytest.mark.parametrize("method", ["converse", "invoke_model"])
def test_invalid_parameters_raise_the_sdks_own_error(genai, capture, mode, models, method):
    with pytest.raises(ParamValidationError):
        mode.call(getattr(models, method)(modelId=7, messages="hello", body={"prompt": "hello"}))

    assert genai.span("chat").attributes["error.type"] == "botocore.exceptions.ParamValidationError"
    assert "genaitrace.usage.incomplete" not in genai.span().attributes


@pytest.mark.parametrize("mode", ["async"], indirect=True)
def test_cancelling_ends_the_span(genai, server, mode, models):
    async def cancel_once_sent():
        task = asyncio.ensure_future(models.converse(modelId=MODEL, messages=QUESTION))
        server.queue(raw_reply(before=[lambda: mode.loop.call_soon_threadsafe(task.cancel), STALL]))
        await task

    with pytest.raises(asyncio.CancelledError):
        mode.call(cancel_once_sent())

    assert genai.span().attributes["error.type"].endswith("CancelledError")


def test_the_span_is_current_while_the_request_is_sent(genai, server, mode, models):
    server.queue(answer())
    current = []
    models.meta.events.register("before-send", lambda **_: current.append(get_current_span().get_span_context()))

    mode.call(models.converse(modelId=MODEL, messages=QUESTION))

    assert current == [genai.span().context]


def test_other_services_and_suppressed_calls_are_not_traced(genai, server, mode, connect, models):
    server.queue(raw_reply(b"payload"), answer())

    response = mode.call(connect("lambda").invoke(FunctionName="forecast"))
    with genaitrace.suppress():
        mode.call(models.converse(modelId=MODEL, messages=QUESTION))

    assert mode.call(response["Payload"].read()) == b"payload"
    assert not genai.spans


@pytest.mark.parametrize("mode", ["sync"], indirect=True)
@pytest.mark.parametrize("wrap", [lambda file: StreamingBody(file, 2), lambda file: file], ids=["body", "file"])
def test_a_stubbed_response_passes_through(genai, models, wrap):
    body = wrap(io.BytesIO(b"{}"))
    with Stubber(models) as stubber:
        stubber.add_response("invoke_model", {"body": body, "contentType": "application/json"})
        response = models.invoke_model(modelId=MODEL, body="{}")

    assert response["body"] is body
    assert body.read() == b"{}"
    assert genai.span().name == f"chat {MODEL}"


def test_instrumenting_imports_no_sdk():
    program = """
import sys
from genaitrace_bedrock import BedrockInstrumentor
BedrockInstrumentor().instrument()
assert "botocore" not in sys.modules
import botocore.session, botocore.client
assert hasattr(botocore.client.BaseClient._make_api_call, "__wrapped__") and "genaitrace_bedrock._routes" in sys.modules
assert not {"aiobotocore", "anthropic", "openai"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stderr == b""
