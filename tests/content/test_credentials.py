from types import SimpleNamespace

import pytest

import genaitrace
from tests.content.recorded import chat, everything

KEY = "Zq81hunter2Xk40"


@pytest.fixture(autouse=True)
def _capture(genai):
    genaitrace.configure(capture="SPAN_AND_EVENT")


@pytest.mark.parametrize(
    "text",
    [
        "Client error for url 'https://ada:{}@llm.example.org/v1'",
        "Client error for url 'https://llm.example.org/v1?alt=sse&code={}'",
        "Max retries exceeded with url: /v1/models?key={} (Caused by a timeout)",
        "Incorrect API key provided: {}. You can find yours online.",
        "The key sk-proj-****{} is not valid",
        "Consumer 'api_key:AIza{}' has been suspended",
        "Illegal header value b'{}\\n'",
        "Rejected Bearer {}",
        "{{'headers': {{'Authorization': 'Basic {}'}}}}",
        '{{\\"authorization_token\\": \\"{}\\"}}',
        "The canonical string should have been\nx-amz-security-token:{}\n",
    ],
)
def test_what_looks_like_a_credential_in_an_error_is_masked(genai, text):
    chat(error=ValueError(text.format(KEY)))

    assert "[credential]" in genai.span().status.description
    assert "hunter2" not in everything(genai)


@pytest.mark.parametrize(
    "text",
    ["Is it raining? No.", "max_tokens: 9000 is too large", "Basic plans lack this model", "Write to ada@example.org"],
)
def test_an_ordinary_error_is_left_as_it_is(genai, text):
    chat(error=ValueError(text))
    assert genai.span().status.description == text


@pytest.mark.parametrize("headers", [{"Authorization": f"Bearer {KEY}"}, {"X-Gateway-Token": KEY}])
def test_a_key_that_the_request_sent_is_masked_in_any_wording(genai, headers):
    refusal = ValueError("Refused")
    refusal.request = SimpleNamespace(url="https://llm.example.org", headers=headers)
    error = RuntimeError(f"We know nobody called {KEY} here")
    error.__cause__ = refusal

    chat(error=error)

    assert genai.span().status.description == "We know nobody called [credential] here"
    assert "hunter2" not in everything(genai)


def test_credentials_in_the_applications_own_values_are_masked(genai):
    remote_tool = {"type": "mcp", "name": "crm", "authorization": KEY, "headers": {"X-Team": KEY}}
    link = {"type": "uri", "modality": "image", "uri": f"https://example.org/a.png?X-Signed={KEY}"}

    with genaitrace.inference("acme", input=[{"parts": [link]}], tool_definitions=[remote_tool]):
        pass
    with genaitrace.tool("get", arguments={"headers": {"x-api-key": KEY}, "db": f"postgres://app:{KEY}@db/main"}):
        pass

    assert "https://example.org/a.png" in everything(genai)
    assert "hunter2" not in everything(genai)
