"""Azure and compatible vendors: their names, and their ways to report usage."""

import openai
import pytest

import genaitrace
from genaitrace.formats.openai_chat import ChatMapper
from genaitrace_openai._providers import provider_of
from tests.kit.replies import sse_reply
from tests.openai.bodies import CHAT_USAGE, MODEL, QUESTION, chunk, completion, needs, response, said, under


@pytest.mark.parametrize(
    ("host", "provider"),
    [
        ("api.openai.com", "openai"),
        ("shop.openai.azure.com", "azure.ai.openai"),
        ("api.groq.com", "groq"),
        ("api.groq.com.", "groq"),
        ("api.x.ai", "x_ai"),
        ("api.deepseek.com", "deepseek"),
        ("api.mistral.ai", "mistral"),
        ("generativelanguage.googleapis.com", "gcp.gemini"),
        ("europe-west4-aiplatform.googleapis.com", "gcp.vertex_ai"),
        ("bedrock-mantle.us-east-1.api.aws", "aws.bedrock"),
        ("bedrock-runtime.eu-west-1.amazonaws.com", "aws.bedrock"),
        ("api.minimax.ai", "openai"),
        ("api.groq.com.example.org", "openai"),
        ("gateway.eu-west-1.amazonaws.com", "openai"),
    ],
)
def test_a_host_names_its_provider(host, provider):
    assert provider_of(object(), host) == provider


def test_an_azure_client_is_azure_behind_any_address(genai, connect, server, mode):
    server.queue(completion())
    client = connect("AzureOpenAI", azure_endpoint=server.url, api_version="2024-10-21", api_key="test")
    mode.call(client.chat.completions.create(model="support", messages=QUESTION))

    assert "/deployments/support/" in server.requests[0].path
    assert genai.span("chat support").attributes["gen_ai.provider.name"] == "azure.ai.openai"
    assert under("server.", genai.span()) == {"address": server.host, "port": server.port}


@pytest.mark.parametrize("by", ["class", "runtime"])
def test_a_bedrock_client_is_bedrock_without_openais_attributes(genai, connect, server, mode, by):
    server.queue(completion(system_fingerprint="fp_1"))
    if by == "class":
        needs(openai, "BedrockOpenAI")
        client = connect("BedrockOpenAI", base_url=server.url, api_key="test")
    else:
        providers = pytest.importorskip("openai.providers", reason="This SDK has no providers.")
        client = connect(provider=providers.bedrock(base_url=server.url, api_key="test"))
    mode.call(client.chat.completions.create(model=MODEL, messages=QUESTION))

    assert genai.span().attributes["gen_ai.provider.name"] == "aws.bedrock"
    assert under("openai.", genai.span()) == {}


def test_a_vertex_client_is_vertex_behind_any_address(genai, connect, server, mode):
    providers = pytest.importorskip("openai.providers", reason="This SDK has no providers.")
    vertex = needs(providers, "vertex")(base_url=server.url, token_provider=lambda: "test")
    server.queue(response(said("Oslo.")))
    mode.call(connect(provider=vertex).responses.create(model=MODEL, input=QUESTION))

    assert (genai.span().attributes["gen_ai.provider.name"], genai.tokens.total) == ("gcp.vertex_ai", 17)
    assert under("server.", genai.span()) == {"address": server.host, "port": server.port}
    assert under("openai.", genai.span()) == {}


def test_the_application_can_name_a_host(genai, client, server, mode):
    genaitrace.configure(provider_names={server.host: "ollama"})
    server.queue(completion())
    mode.call(client.chat.completions.create(model=MODEL, messages=QUESTION))

    assert (genai.span().attributes["gen_ai.provider.name"], under("openai.", genai.span())) == ("ollama", {})


def reasoning(count):
    return {"completion_tokens_details": {"reasoning_tokens": count}}


READ, WRITE, REASONING = "cache_read.input_tokens", "cache_write.input_tokens", "reasoning.output_tokens"
USAGES = {
    "openai": (
        {"prompt_tokens_details": {"cached_tokens": 8, "cache_write_tokens": 1, "audio_tokens": 2}, **reasoning(3)},
        {READ: 8, WRITE: 1, "audio.input_tokens": 2, REASONING: 3},
    ),
    "deepseek": ({"prompt_tokens_details": {"cached_tokens": 0}, "prompt_cache_hit_tokens": 8}, {READ: 8}),
    "mistral": ({"num_cached_tokens": 8}, {READ: 8}),
    "xai": ({"total_tokens": 20, **reasoning(3)}, {"output_tokens": 8, REASONING: 3}),
    "gemini": ({"total_tokens": 47}, {"output_tokens": 35, REASONING: 30}),
    "reasoning apart, no total": ({"total_tokens": None, **reasoning(30)}, {"output_tokens": 35, REASONING: 30}),
    "cache apart": ({"total_tokens": 25, "cache_read_input_tokens": 8}, {"input_tokens": 20, READ: 8}),
    "cache above the input": ({"cache_read_input_tokens": 100}, {"input_tokens": 112, READ: 100}),
    "no details": ({"prompt_tokens_details": None, "completion_tokens_details": None}, {}),
    "a real zero": ({"completion_tokens": 0, "total_tokens": 12}, {"output_tokens": 0}),
}


@pytest.mark.parametrize("case", USAGES)
def test_usage_matches_the_bill(genai, client, server, mode, case):
    reported, recorded = USAGES[case]
    server.queue(completion(usage=CHAT_USAGE | reported))
    mode.call(client.chat.completions.create(model=MODEL, messages=QUESTION))

    assert under("gen_ai.usage.", genai.span()) == {"input_tokens": 12, "output_tokens": 5} | recorded


@pytest.mark.parametrize(
    "last",
    [
        chunk(finish="stop", id="stub", x_groq={"usage": CHAT_USAGE}),
        chunk(choices=[{"index": 0, "delta": {}, "finish_reason": "stop", "usage": CHAT_USAGE}]),
        chunk({"content": "."}, usage=CHAT_USAGE),
    ],
    ids=["groq", "moonshot", "running totals"],
)
def test_a_streams_usage_is_found_wherever_the_vendor_puts_it(genai, client, server, mode, last):
    first = chunk({"content": "Oslo"}, usage={"prompt_tokens": 12, "completion_tokens": 1})
    server.queue(sse_reply(chunk(id="", model="", choices=[]), first, last, "[DONE]"))
    list(mode.iterate(mode.call(client.chat.completions.create(model=MODEL, messages=QUESTION, stream=True))))

    assert (genai.tokens.total, genai.span().attributes["gen_ai.response.id"]) == (17, first["id"])


def test_zeros_after_a_streams_usage_do_not_erase_it(genai, client, server, mode):
    padding = chunk(usage=dict.fromkeys(CHAT_USAGE, 0))
    server.queue(sse_reply(padding, chunk(finish="stop", usage=CHAT_USAGE), padding, "[DONE]"))
    list(mode.iterate(mode.call(client.chat.completions.create(model=MODEL, messages=QUESTION, stream=True))))

    assert (genai.tokens.input, genai.tokens.output) == (12, 5)


def test_searches_are_noted_for_the_price():
    mapper = ChatMapper()
    mapper.read_reply(completion(usage={**CHAT_USAGE, "server_tool_use": {"web_search_requests": 2}}))

    assert mapper.reply.billed_units == {"web_searches": 2}
