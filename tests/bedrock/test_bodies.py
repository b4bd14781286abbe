"""However the application reads InvokeModel's body, or doesn't, it gets the same bytes and there is one span."""

import inspect
import io
import json
import threading
import time

import pytest
from opentelemetry.trace import StatusCode

import genaitrace
from genaitrace_bedrock import BedrockInstrumentor, _bodies
from tests.bedrock import service
from tests.kit.replies import HANG_UP, raw_reply

BODY = {"generation": "Regn på Østlandet.", "stop_reason": "stop"}
BYTES = json.dumps(BODY).encode()
REQUEST = json.dumps({"prompt": "Weather?", "temperature": 0.5}).encode()

pytestmark = pytest.mark.parametrize(
    ("mode", "back_end"), [("sync", "urllib3"), ("async", "aiohttp"), ("async", "httpx")], indirect=["mode"]
)


@pytest.fixture
def invoke(genai, server, mode, models):
    def invoke(reply=None, body=REQUEST, chunked=False):
        server.queue(reply or service.model_reply(BODY, service.counts(4, 7), chunked=chunked))
        return mode.call(models.invoke_model(modelId="meta.llama3-8b-instruct-v1:0", body=body))["body"]

    return invoke


def into_a_buffer(mode, body):
    if not hasattr(type(body), "readinto"):
        pytest.skip("This SDK's body has no readinto.")
    buffer, data = bytearray(16), b""
    while size := mode.call(body.readinto(buffer)):
        data += buffer[:size]
    return data


def in_a_block(mode, body):
    with mode.enter(body) as entered:
        return mode.call(entered.read())


def by_iterating_in_a_block(mode, body):
    with mode.enter(body) as entered:
        if not hasattr(entered, "__aiter__" if mode.is_async else "__iter__"):
            pytest.skip("This SDK's block gives nothing to iterate over.")
        return b"".join(mode.iterate(entered))


READERS = {
    "read": lambda mode, body: mode.call(body.read()),
    "small reads": lambda mode, body: b"".join(iter(lambda: mode.call(body.read(7)), b"")),
    "part, nothing, rest": lambda mode, body: b"".join(mode.call(body.read(amt=size)) for size in (7, 0, None)),
    "iteration": lambda mode, body: b"".join(mode.iterate(body)),
    "iter_lines": lambda mode, body: b"".join(mode.iterate(body.iter_lines())),
    "readlines": lambda mode, body: b"".join(mode.call(body.readlines())),
    "readinto": into_a_buffer,
    "with": in_a_block,
    "iteration in with": by_iterating_in_a_block,
}


@pytest.mark.parametrize("chunked", [False, True], ids=["sized", "chunked"])
@pytest.mark.parametrize("reader", READERS)
def test_reading_ends_the_span(genai, capture, mode, invoke, reader, chunked):
    body = invoke(chunked=chunked)

    assert READERS[reader](mode, body) == BYTES

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("stop",)
    assert genai.content("gen_ai.output.messages")[0]["parts"][0]["content"] == BODY["generation"]
    assert (genai.tokens.input, genai.tokens.output) == (4, 7)


def test_the_body_has_the_same_types_as_untraced(mode, invoke):
    def types():
        body = invoke()
        with mode.enter(body) as entered:
            mode.call(entered.read())
            return type(body), type(entered), inspect.iscoroutinefunction(body.read)

    traced = types()
    BedrockInstrumentor().uninstrument()

    assert traced == types()


@pytest.mark.parametrize("ending", ["closed", "half read and closed", "dropped"])
def test_an_unread_body_takes_its_usage_from_the_headers(genai, mode, invoke, ending):
    body = invoke()
    if "half" in ending:
        mode.call(body.read(7))

    if "closed" in ending:
        mode.call(body.close())
    else:
        del body
        mode.settle()

    span = genai.span()
    assert (genai.tokens.input, genai.tokens.output) == (4, 7)
    assert span.status.status_code is StatusCode.UNSET
    assert not {"gen_ai.response.finish_reasons", "genaitrace.usage.incomplete"} & set(span.attributes)


def test_the_wait_before_a_late_read_is_not_part_of_the_span(genai, mode, invoke, monkeypatch):
    body = invoke()
    an_hour = 3600 * 10**9
    monkeypatch.setattr(_bodies, "time_ns", lambda: time.time_ns() + an_hour)

    mode.call(body.read())

    assert genai.span().end_time <= time.time_ns()


def test_a_body_that_is_kept_unread_does_not_hold_its_span_open(genai, mode, invoke, monkeypatch):
    kept = invoke()
    mode.call(invoke().read())
    assert len(genai.open_spans) == 1
    monkeypatch.setattr(_bodies, "PATIENCE_NS", 0)

    mode.call(invoke().read())

    assert not genai.open_spans
    assert mode.call(kept.read()) == BYTES
    assert (len(genai.spans), genai.tokens.output) == (3, 21)


@pytest.mark.parametrize("read_inside", ["agent", "workflow", None])
def test_a_run_has_the_usage_of_a_body_whenever_it_is_read(genai, mode, invoke, read_inside):
    pytest.importorskip("genai_prices", reason="Cost needs the extra of that name.")
    genaitrace.configure(cost=True, prices={"meta.llama3-8b-instruct-v1:0": {"input_mtok": 1e6, "output_mtok": 2e6}})

    with genaitrace.workflow("outer"):
        with genaitrace.agent("inner"):
            body = invoke()
            if read_inside == "agent":
                mode.call(body.read())
        if read_inside == "workflow":
            mode.call(body.read())
    mode.call(body.read())

    for name in ("invoke_workflow", "invoke_agent", "text_completion"):
        attributes = genai.span(name).attributes
        assert (attributes["gen_ai.usage.input_tokens"], attributes["gen_ai.usage.output_tokens"]) == (4, 7)
        assert attributes["genaitrace.cost.usd"] == pytest.approx(18)
        assert not [key for key in attributes if key.endswith("incomplete")]
    assert genai.span("text_completion").attributes["gen_ai.response.finish_reasons"] == ("stop",)


def test_a_run_is_incomplete_without_a_body_that_alone_has_the_usage(genai, mode, invoke):
    with genaitrace.agent("inner"):
        body = invoke(service.model_reply(BODY))
    mode.call(body.read())

    assert genai.span("invoke_agent").attributes["genaitrace.usage.incomplete"] is True


def test_the_call_returns_before_the_body_arrives_and_a_cut_fails_it(genai, mode, invoke):
    cut = threading.Event()
    body = invoke(raw_reply(BYTES[:9], cut, HANG_UP, headers=service.counts(4, 7)))
    cut.set()

    with pytest.raises(Exception, match=r"(?i)prematurely|not completed|incomplete") as caught:
        mode.call(body.read())

    assert genai.span().attributes["error.type"].endswith(caught.type.__name__)
    assert genai.tokens.output == 7


@pytest.mark.parametrize("kind", ["memory", "disk"])
def test_a_file_is_sent_whole(genai, server, mode, invoke, tmp_path, kind, back_end):
    if (kind, back_end) == ("disk", "httpx"):
        pytest.skip("aiobotocore cannot send a file on disk through httpx.")
    path = tmp_path / "request.json"
    path.write_bytes(REQUEST)

    with io.BytesIO(REQUEST) if kind == "memory" else path.open("rb") as file:
        mode.call(invoke(body=file).read())

    attributes = genai.span("text_completion").attributes
    assert server.requests[0].body == REQUEST
    assert attributes["gen_ai.response.finish_reasons"] == ("stop",)
    assert ("gen_ai.request.temperature" in attributes) == (kind == "memory")
