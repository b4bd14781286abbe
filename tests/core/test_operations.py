from decimal import Decimal

import pytest
from opentelemetry.trace import SpanKind, StatusCode

import genaitrace
from genaitrace import names

CLIENT, INTERNAL = SpanKind.CLIENT, SpanKind.INTERNAL
SERVICE = "gen_ai.client.operation.duration", "gen_ai.client.operation.exception"
MODEL = "gen_ai.client.operation.duration", "gen_ai.client.inference.exception"
RUN = "gen_ai.invoke_agent.duration", "gen_ai.invoke_agent.exception"

OPERATIONS = [
    (genaitrace.inference("acme", "m"), "chat m", CLIENT, *MODEL),
    (genaitrace.inference("acme", in_process=True), "chat", INTERNAL, *MODEL),
    (genaitrace.inference("acme", "m", operation="generate_content"), "generate_content m", CLIENT, *MODEL),
    (genaitrace.inference("acme", "m", operation="text_completion"), "text_completion m", CLIENT, *MODEL),
    (genaitrace.embeddings("acme", "m"), "embeddings m", CLIENT, MODEL[0], "gen_ai.client.embeddings.exception"),
    (genaitrace.retrieval(), "retrieval", INTERNAL, "gen_ai.retrieval.duration", None),
    (genaitrace.retrieval(data_source="kb"), "retrieval kb", CLIENT, "gen_ai.retrieval.duration", SERVICE[1]),
    *[(genaitrace.memory(operation), operation, CLIENT, *SERVICE) for operation in names.MEMORY_OPERATIONS],
    (genaitrace.memory("search_memory", in_process=True), "search_memory", INTERNAL, *SERVICE),
    (genaitrace.create_agent("a", provider="acme"), "create_agent a", CLIENT, *SERVICE),
    (genaitrace.agent("a"), "invoke_agent a", INTERNAL, *RUN),
    (genaitrace.agent(), "invoke_agent", INTERNAL, *RUN),
    (
        genaitrace.agent("a", provider="acme"),
        "invoke_agent a",
        CLIENT,
        "gen_ai.client.invoke_agent.duration",
        "gen_ai.client.invoke_agent.exception",
    ),
    (genaitrace.workflow("w"), "invoke_workflow w", INTERNAL, *RUN),
    (genaitrace.workflow("w", operation="invoke_runner"), "invoke_runner w", INTERNAL, *RUN),
    (genaitrace.plan("a"), "plan a", INTERNAL, None, None),
    (genaitrace.tool("t"), "execute_tool t", INTERNAL, "gen_ai.execute_tool.duration", "gen_ai.execute_tool.exception"),
]
every_operation = pytest.mark.parametrize(
    ("block", "name", "kind", "metric", "event"), OPERATIONS, ids=[each[1] for each in OPERATIONS]
)


@every_operation
def test_an_operation_has_its_name_kind_and_duration(genai, mode, block, name, kind, metric, event):
    with mode.enter(block) as record:
        assert record.span.is_recording()

    span = genai.span()
    assert (span.name, span.kind, span.status.status_code) == (name, kind, StatusCode.UNSET)
    assert span.attributes["gen_ai.operation.name"] == name.split()[0]
    assert genai.events == []
    if metric is None:
        assert genai.metrics == {}
    else:
        assert genai.metrics[metric][0].sum == pytest.approx((span.end_time - span.start_time) / 1e9)


@every_operation
def test_a_failure_is_recorded_by_type_alone(genai, block, name, kind, metric, event):
    with pytest.raises(LookupError), block:
        raise LookupError("secret")

    span = genai.span()
    assert (span.attributes["error.type"], span.status.description, span.events) == ("LookupError", None, ())
    emitted = [(each.event_name, each.severity_number.value, dict(each.attributes)) for each in genai.events]
    assert emitted == ([(event, 13, {"exception.type": "LookupError"})] if event else [])
    assert metric is None or genai.metrics[metric][0].attributes["error.type"] == "LookupError"


def test_a_hand_made_model_call_records_what_is_filled_in(genai):
    with genaitrace.inference("acme", "m", temperature=0, seed=-1, stop_sequences="END", choice_count=1) as call:
        call.response_id, call.response_model, call.finish_reasons = "r-1", "m-2", ["stop"]
        call.input_tokens, call.output_tokens, call.cache_read_tokens, call.reasoning_tokens = 10, 5, 4, 0

    assert dict(genai.span().attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "acme",
        "gen_ai.request.model": "m",
        "gen_ai.request.temperature": 0.0,
        "gen_ai.request.seed": -1,
        "gen_ai.request.stop_sequences": ("END",),
        "gen_ai.response.id": "r-1",
        "gen_ai.response.model": "m-2",
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": 10,
        "gen_ai.usage.output_tokens": 5,
        "gen_ai.usage.cache_read.input_tokens": 4,
    }
    assert sorted(point.sum for point in genai.metrics["gen_ai.client.token.usage"]) == [5, 10]


def test_the_other_records_have_their_attributes(genai):
    with genaitrace.embeddings("acme", "m", encoding_formats=["float"]) as call:
        call.dimensions, call.input_tokens = 8, 3
    with genaitrace.memory("search_memory", store_id="s", server_address="db", server_port=1) as search:
        search.records = ["likes tea", "lives in Oslo"]
    with genaitrace.create_agent("a", provider="acme", version=2) as created:
        created.id = "agent-7"
    with genaitrace.retrieval(top_k=5):
        pass

    expected = [
        {"gen_ai.embeddings.dimension.count": 8, "gen_ai.usage.input_tokens": 3},
        {"gen_ai.memory.store.id": "s", "gen_ai.memory.record.count": 2, "server.address": "db", "server.port": 1},
        {"gen_ai.agent.id": "agent-7", "gen_ai.agent.version": "2", "gen_ai.provider.name": "acme"},
        {"gen_ai.retrieval.top_k": 5},
    ]
    for span, attributes in zip(genai.spans, expected, strict=True):
        assert attributes.items() <= dict(span.attributes).items()


def use_every_content_field():
    with genaitrace.agent("a", input="MARK", instructions="MARK") as run:
        run.output = "MARK"
    with genaitrace.workflow("w", input=[{"role": "user", "content": "MARK"}]):
        pass
    with genaitrace.inference("p", prompt_variables={"city": "MARK"}):
        pass
    with genaitrace.create_agent(provider="p", instructions="MARK"):
        pass
    with genaitrace.retrieval("MARK") as search:
        search.documents = [{"id": "MARK"}]
    with genaitrace.memory("create_memory", query="MARK", records=[{"content": "MARK"}]):
        pass
    with genaitrace.tool("t", description="MARK", arguments={"city": "MARK"}) as call:
        call.result = "MARK"


@pytest.mark.parametrize(("capture", "count"), [("NO_CONTENT", 0), ("EVENT_ONLY", 0), ("SPAN_ONLY", 13)])
def test_content_fields_follow_the_capture_mode(genai, capture, count):
    genaitrace.configure(capture=capture)

    use_every_content_field()

    assert sum("MARK" in str(value) for span in genai.spans for value in span.attributes.values()) == count


def test_input_is_recorded_as_it_was_given_and_output_as_it_ended(genai):
    genaitrace.configure(capture="SPAN_ONLY")
    history, answers = [{"role": "user", "content": "Hello"}], []

    with genaitrace.agent("a", input=history, output=answers):
        history.append({"role": "assistant", "content": "Hi"})
        answers.append(history[-1])

    for key, role, text in (("input", "user", "Hello"), ("output", "assistant", "Hi")):
        assert genai.content(f"gen_ai.{key}.messages") == [{"role": role, "parts": [{"type": "text", "content": text}]}]


def test_a_failure_can_be_marked_without_an_exception(genai):
    with genaitrace.tool("t") as call:
        call.error_type = "no_flights"

    assert (genai.span().status.status_code, genai.span().attributes["error.type"]) == (StatusCode.ERROR, "no_flights")


def misspell_a_field():
    with genaitrace.retrieval() as search:
        search.docs = []


@pytest.mark.parametrize("recording", [True, False])
@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (misspell_a_field, AttributeError, "docs"),
        (lambda: genaitrace.agent("a", modle="m"), TypeError, "modle"),
        (lambda: genaitrace.memory("forget"), ValueError, "search_memory.*not 'forget'"),
        (lambda: genaitrace.inference("p", operation="talk"), ValueError, "chat.*not 'talk'"),
        (lambda: genaitrace.workflow("w", operation="run"), ValueError, "invoke_runner, not 'run'"),
        (lambda: genaitrace.capture("everything"), ValueError, "SPAN_ONLY.*not 'everything'"),
        (lambda: genaitrace.tool().__enter__(), TypeError, "needs a name"),
        (lambda: genaitrace.attributes({"user": 1}, metrics=["tenant"]), ValueError, "'tenant' is not one"),
        (lambda: genaitrace.attributes("user"), TypeError, "takes a mapping"),
        (lambda: genaitrace.evaluation("e", span="nonsense"), ValueError, "traceparent, not 'nonsense'"),
        (lambda: genaitrace.evaluation("e", trace_id="ab"), ValueError, "span_id must be"),
        (lambda: genaitrace.evaluation(""), ValueError, "needs a name"),
    ],
)
def test_a_mistake_in_the_code_raises_whether_or_not_anything_is_recorded(genai, recording, mistake, error, message):
    with genaitrace.conversation("c") if recording else genaitrace.suppress(), pytest.raises(error, match=message):
        mistake()


def test_odd_values_are_converted_or_left_out(genai, caplog):
    with genaitrace.inference("acme", "m\ud800", temperature=Decimal("0.5"), top_p=float("nan"), seed=2**70) as call:
        call.input_tokens, call.output_tokens, call.max_tokens = Decimal(7), 10**30, "many"

    span = genai.span("chat m?")
    numbers = {key: value for key, value in span.attributes.items() if type(value) in (int, float)}
    assert numbers == {"gen_ai.request.temperature": 0.5, "gen_ai.usage.input_tokens": 7}
    assert "no valid value of gen_ai.usage.output_tokens" in caplog.text
