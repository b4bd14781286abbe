import gc
import threading

import pytest
from botocore.exceptions import EventStreamError
from opentelemetry.trace import StatusCode, get_current_span

from genaitrace_bedrock import BedrockInstrumentor
from tests.bedrock import service
from tests.bedrock.service import BEGINNING, MODEL, QUESTION, REQUEST_ID, ending
from tests.kit.replies import HANG_UP, STALL, aws_exception


@pytest.fixture
def open_stream(genai, server, mode, models):
    def open_stream(*steps):
        server.queue(service.stream("ConverseStream", *steps))
        return mode.call(models.converse_stream(modelId=MODEL, messages=QUESTION))["stream"]

    return open_stream


def test_the_stream_has_the_same_type_and_events_as_untraced(genai, mode, open_stream):
    traced = open_stream(*BEGINNING, *ending())
    events = list(mode.iterate(traced))
    BedrockInstrumentor().uninstrument()
    untraced = open_stream(*BEGINNING, *ending())

    assert type(traced) is type(untraced)
    assert events == list(mode.iterate(untraced))
    assert list(mode.iterate(traced)) == []
    assert len(genai.spans) == 1


def test_a_stream_can_be_resumed_and_is_never_read_ahead(genai, mode, open_stream):
    go_on = threading.Event()
    stream = open_stream(*BEGINNING, go_on, *ending())

    assert next(mode.iterate(stream)) == BEGINNING[0]
    mode.settle()
    assert not genai.spans
    assert not get_current_span().is_recording()
    go_on.set()

    assert list(mode.iterate(stream)) == [*BEGINNING[1:], *ending()]
    assert genai.tokens.output == 5


def test_closing_early_is_not_an_error(genai, capture, mode, open_stream):
    stream = open_stream(*BEGINNING, STALL)
    events = mode.iterate(stream)
    next(events), next(events)

    stream.close()
    stream.close()

    span = genai.span()
    assert span.status.status_code is StatusCode.UNSET
    assert span.attributes["gen_ai.response.finish_reasons"] == ("interrupted",)
    assert "gen_ai.usage.input_tokens" not in span.attributes
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [{"type": "text", "content": "Yes, "}]


def test_a_dropped_stream_ends_without_waiting_for_the_collector(genai, open_stream):
    gc.disable()
    try:
        open_stream(*BEGINNING, *ending())
        assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("interrupted",)
    finally:
        gc.enable()


def test_leaving_at_the_stop_event_keeps_the_real_reason(genai, mode, open_stream):
    next(event for event in mode.iterate(open_stream(*BEGINNING, *ending())) if "messageStop" in event)
    mode.settle()

    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("stop",)
    assert genai.span().attributes["genaitrace.usage.incomplete"] is True


def test_an_error_event_fails_the_span_with_its_code(genai, mode, open_stream):
    stream = open_stream(*BEGINNING, aws_exception("throttlingException", "Too fast for Oslo."))
    seen = []

    with pytest.raises(EventStreamError) as caught:
        seen.extend(mode.iterate(stream))

    span = genai.span()
    assert seen == list(BEGINNING)
    assert (span.status.status_code, span.status.description) == (StatusCode.ERROR, None)
    assert span.attributes["error.type"] == caught.value.response["Error"]["Code"] == "throttlingException"
    assert span.attributes["gen_ai.response.finish_reasons"] == ("error",)
    assert span.attributes["genaitrace.request.id"] == REQUEST_ID
    assert span.attributes["genaitrace.usage.incomplete"] is True


def test_a_cut_connection_fails_the_span_and_keeps_the_text(genai, capture, mode, open_stream):
    cut = threading.Event()
    events = mode.iterate(open_stream(*BEGINNING, cut, HANG_UP))
    assert [next(events) for _ in BEGINNING] == list(BEGINNING)
    cut.set()

    with pytest.raises(Exception, match=r"(?i)prematurely|not completed|incomplete") as caught:
        next(events)

    assert genai.span().attributes["error.type"].endswith(caught.type.__name__)
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [{"type": "text", "content": "Yes, it is."}]


@pytest.mark.parametrize(("mode", "back_end"), [("async", "httpx")], indirect=["mode"])
def test_on_httpx_a_stream_does_what_it_does_untraced(genai, mode, open_stream):
    def outcome():
        try:
            return list(mode.iterate(open_stream(*BEGINNING, *ending())))
        except RuntimeError as error:  # aiobotocore reads events in a way that only aiohttp supports.
            return type(error)

    traced = outcome()
    BedrockInstrumentor().uninstrument()

    assert traced == outcome()
    assert ("error.type" in genai.span().attributes) == isinstance(traced, type)
