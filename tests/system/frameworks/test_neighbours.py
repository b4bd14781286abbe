"""Beside OpenTelemetry's own instrumentation of HTTP libraries and of botocore."""

from contextlib import ExitStack

import pytest
from opentelemetry.instrumentation.aiohttp_client import AioHttpClientInstrumentor
from opentelemetry.instrumentation.botocore import AiobotocoreInstrumentor, BotocoreInstrumentor
from opentelemetry.instrumentation.httpx import HTTPX2ClientInstrumentor
from opentelemetry.instrumentation.urllib3 import URLLib3Instrumentor

import genaitrace
from tests.harmless.apis import APIS, BEDROCK
from tests.harmless.apis.api import INPUT_TOKENS, OUTPUT_TOKENS
from tests.harmless.observing import described

HTTP = (HTTPX2ClientInstrumentor, AioHttpClientInstrumentor, URLLib3Instrumentor)


@pytest.fixture(params=["ours first", "theirs first"])
def ask_beside(request, genai, server, mode, stream):
    """Make a call with only these instrumentors and again with ours too, and give our span and theirs."""

    def ask(name, instrumentors, traced):
        with ExitStack() as exits:
            steps = [(each().instrument, each().uninstrument) for each in instrumentors]
            if traced:
                position = 0 if request.param == "ours first" else len(steps)
                steps.insert(position, (genaitrace.instrument, genaitrace.uninstrument))
            for enable, disable in steps:
                enable(**genai.providers)
                exits.callback(disable)
            api = APIS[name](mode, server, exits)
            server.queue(api.reply(stream))
            return described(api.ask(stream)), server.requests[-1].body, sorted(server.requests[-1].headers)

    def ask_beside(name, instrumentors):
        genaitrace.uninstrument()
        expected = ask(name, instrumentors, traced=False)
        before = [span.name for span in genai.spans]
        genai.clear()
        assert ask(name, instrumentors, traced=True) == expected
        [ours] = [span for span in genai.spans if span.instrumentation_scope.name.startswith("genaitrace")]
        assert ours.attributes["gen_ai.usage.input_tokens"] == INPUT_TOKENS
        assert ours.attributes["gen_ai.usage.output_tokens"] == OUTPUT_TOKENS
        [theirs] = [span for span in genai.spans if span is not ours and span.name in before]
        return ours, theirs

    return ask_beside


@pytest.mark.parametrize("name", APIS)
def test_the_http_span_is_a_child_of_ours(server, ask_beside, name):
    ours, http = ask_beside(name, HTTP)

    assert http.name == "POST"
    assert http.parent == ours.context
    assert f"{http.context.span_id:016x}" in server.requests[-1].headers["traceparent"]


@pytest.mark.parametrize("name", BEDROCK)
def test_botocores_span_and_ours_are_nested(mode, ask_beside, name):
    ours, theirs = ask_beside(name, [mode.pick(BotocoreInstrumentor, AiobotocoreInstrumentor)])

    assert theirs.attributes["rpc.system"] == "aws-api"
    assert theirs.parent == ours.context or ours.parent == theirs.context
