"""Every span of the conventions, with its name, its kind and exactly these attributes."""

import pytest
from opentelemetry.trace import SpanKind

import genaitrace
from genaitrace import names

CLIENT, INTERNAL = SpanKind.CLIENT, SpanKind.INTERNAL

# From a keyword of the API to its attribute, with `gen_ai` left off, and a value for it.
SERVICE = {
    "provider": (".provider.name", "acme"),
    "server_address": ("server.address", "acme.test"),
    "server_port": ("server.port", 443),
}
MODEL = {"model": (".request.model", "m")}
AGENT = {"name": (".agent.name", "a"), "description": (".agent.description", "Helps.")}
HOSTED = {"id": (".agent.id", "agent-7"), "version": (".agent.version", "2")}
CONVERSATION = {"conversation_id": (".conversation.id", "c-1")}
SOURCE = {"data_source": (".data_source.id", "faq")}
GENERATING = {
    **MODEL,
    **CONVERSATION,
    "output_type": (".output.type", "json"),
    "seed": (".request.seed", 7),
    "choice_count": (".request.choice.count", 2),
    "max_tokens": (".request.max_tokens", 64),
    "temperature": (".request.temperature", 0.5),
    "top_p": (".request.top_p", 0.9),
    "frequency_penalty": (".request.frequency_penalty", 0.1),
    "presence_penalty": (".request.presence_penalty", 0.2),
    "stop_sequences": (".request.stop_sequences", ("END",)),
    "finish_reasons": (".response.finish_reasons", ("stop", "length")),
    "input_tokens": (".usage.input_tokens", 12),
    "output_tokens": (".usage.output_tokens", 9),
}
INFERENCE = {
    **SERVICE,
    **GENERATING,
    "stream": (".request.stream", True),
    "top_k": (".request.top_k", 40),
    "reasoning_level": (".request.reasoning.level", "low"),
    "prompt_name": (".prompt.name", "greet"),
    "prompt_version": (".prompt.version", "3"),
    "response_id": (".response.id", "r-1"),
    "response_model": (".response.model", "m-1"),
    "time_to_first_chunk": (".response.time_to_first_chunk", 0.25),
    "cache_read_tokens": (".usage.cache_read.input_tokens", 4),
    "cache_write_tokens": (".usage.cache_write.input_tokens", 2),
    "reasoning_tokens": (".usage.reasoning.output_tokens", 3),
}
EMBEDDINGS = {
    **SERVICE,
    **MODEL,
    "encoding_formats": (".request.encoding_formats", ("float",)),
    "dimensions": (".embeddings.dimension.count", 8),
    "response_model": (".response.model", "m-1"),
    "input_tokens": (".usage.input_tokens", 12),
}
TOP_K = {"top_k": (".retrieval.top_k", 5)}
STORE = {
    "store_id": (".memory.store.id", "s-1"),
    "record_id": (".memory.record.id", "n-1"),
    "count": (".memory.record.count", 1),
}
TOOL = {"name": (".tool.name", "find"), "call_id": (".tool.call.id", "c1"), "type": (".tool.type", "datastore")}
MEMORY = (
    *("create_memory_store", "delete_memory_store", "search_memory"),
    *("create_memory", "update_memory", "upsert_memory", "delete_memory"),
)

# The span's name and kind, the function that makes it, its options, and its fields.
BY_HAND = [
    *(
        (f"{operation} m", kind, "inference", {"operation": operation, "in_process": kind is INTERNAL}, INFERENCE)
        for operation in ("chat", "generate_content", "text_completion")
        for kind in (CLIENT, INTERNAL)
    ),
    ("embeddings m", CLIENT, "embeddings", {}, EMBEDDINGS),
    ("retrieval", INTERNAL, "retrieval", {}, TOP_K),
    ("retrieval faq", CLIENT, "retrieval", {}, TOP_K | SOURCE | SERVICE | MODEL),
    *((operation, CLIENT, "memory", {"operation": operation}, STORE | SERVICE) for operation in MEMORY),
    ("search_memory", INTERNAL, "memory", {"operation": "search_memory", "in_process": True}, STORE),
    ("create_agent a", CLIENT, "create_agent", {}, AGENT | HOSTED | SERVICE | MODEL),
    ("invoke_agent a", CLIENT, "agent", {}, AGENT | HOSTED | SERVICE | SOURCE | GENERATING),
    ("invoke_agent a", INTERNAL, "agent", {}, AGENT | SOURCE | GENERATING),
    ("invoke_workflow a", INTERNAL, "workflow", {}, AGENT | CONVERSATION | SOURCE),
    ("invoke_runner a", INTERNAL, "workflow", {"operation": "invoke_runner"}, AGENT | CONVERSATION | SOURCE),
    ("plan a", INTERNAL, "plan", {}, {"name": AGENT["name"]}),
    ("execute_tool find", INTERNAL, "tool", {}, TOOL),
]


def check(span, name, kind, attributes):
    expected = {".operation.name": name.split()[0], **attributes}
    standard = {key: value for key, value in span.attributes.items() if not key.startswith(("genaitrace.", "openai."))}

    assert (span.name, span.kind) == (name, kind)
    assert {key.removeprefix("gen_ai"): value for key, value in standard.items()} == expected


@pytest.mark.parametrize(
    ("name", "kind", "function", "options", "fields"), BY_HAND, ids=[f"{row[0]}, {row[1].name}" for row in BY_HAND]
)
def test_an_operation_of_the_application(genai, name, kind, function, options, fields):
    with getattr(genaitrace, function)(**options, **{keyword: value for keyword, (_, value) in fields.items()}):
        pass

    check(genai.span(), name, kind, dict(fields.values()))


def test_a_plan_and_a_tool_name_the_agent_around_them(genai):
    with genaitrace.conversation("c-1"), genaitrace.agent("a"), genaitrace.plan(), genaitrace.tool("find"):
        pass

    check(genai.span("plan"), "plan a", INTERNAL, {".agent.name": "a"})
    tool = {".tool.name": "find", ".tool.type": "function", ".agent.name": "a", ".conversation.id": "c-1"}
    check(genai.span("execute_tool"), "execute_tool find", INTERNAL, tool)


def fetch_from_openai(line):
    line.stainless("openai", "OpenAI").responses.retrieve("r-1")


def fetch_from_google(line):
    if not hasattr(type(client := line.google()), "interactions"):
        pytest.skip("This SDK has no interactions.")
    client.interactions.get("r-1")


@pytest.mark.filterwarnings("ignore:.*(experimental|aiohttp)")
@pytest.mark.parametrize("mode", ["sync"], indirect=True)
@pytest.mark.parametrize(("fetch", "provider"), [(fetch_from_openai, "openai"), (fetch_from_google, "gcp.gemini")])
def test_fetching_a_stored_response(genai, line, fetch, provider):
    usage = {"input_tokens": 12, "total_input_tokens": 12}
    line.server.queue({"id": "r-1", "model": "m-1", "status": "completed", "usage": usage})

    fetch(line)

    attributes = {
        ".provider.name": provider,
        ".response.id": "r-1",
        ".response.model": "m-1",
        ".response.status": "completed",
        ".response.finish_reasons": ("stop",),
        names.SERVER_ADDRESS: line.server.host,
        names.SERVER_PORT: line.server.port,
    }
    check(genai.span(), "fetch_response", CLIENT, attributes)
