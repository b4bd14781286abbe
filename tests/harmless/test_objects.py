"""What goes in stays the caller's, and what comes out can be copied, pickled and inspected as before."""

import copy
import inspect
import logging
import pickle
import weakref

import pytest

from tests.harmless.apis import STAINLESS
from tests.harmless.checks import check_complete, drained, once_per_sdk, only, outcome, usage
from tests.kit.replies import STALL, raw_reply


def copies(value):
    """Of a failure only the type is kept, since its words name whichever part was met first."""
    found = [outcome(way, value) for way in (copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it)))]
    return [each if type(each) is type(value) else "refused" for each in found]


@once_per_sdk
def test_a_reply_can_be_copied_and_pickled(api, compare, genai, server, stream):
    @compare
    def _():
        server.queue(api.reply(stream))
        return copies(api.ask(stream))

    check_complete(genai.span())


@once_per_sdk
def test_an_error_can_be_copied_and_pickled(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.refusal(401), api.stream_reply(*api.events()[: api.opening], api.error_event()))
        errors = outcome(api.ask), drained(api.mode.iterate(api.open()))[-1]
        return [(copies(error), copies(getattr(error, "response", None))) for error in errors]

    assert [span.status.is_ok for span in genai.spans] == [False, False]


@only(*STAINLESS)
def test_the_response_of_an_open_stream_can_be_copied_and_pickled(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.streamed())
        stream = api.open()
        found = copies(stream.response)
        for each in found[1:]:
            outcome(api.mode.close, each)
        return found, api.read(stream)

    check_complete(genai.span())


@only("converse")
def test_a_copy_of_an_event_stream_reads_on_when_the_first_is_dropped(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.streamed())
        stream = copy.copy(api.open())
        api.mode.settle()
        return api.read(stream)

    check_complete(genai.span())


def test_the_callers_arguments_are_not_changed(api, compare, genai, server, stream):
    @compare
    def result():
        arguments = api.arguments("Long enough to be cut. " * 20)
        before = copy.deepcopy(arguments)
        server.queue(api.reply(stream))
        api.ask(stream, **arguments)
        return before, arguments

    assert result[0] == result[1]


@once_per_sdk
def test_nothing_of_the_callers_is_kept_once_a_call_has_ended(api, compare, genai, server, stream):
    class Local:
        pass

    def fail():
        local = Local()
        outcome(api.ask, stream)
        return weakref.ref(local)

    @compare
    def is_freed():
        server.queue(api.refusal(401))
        local = fail()
        api.mode.settle()
        return local() is None

    assert is_freed


@only(*STAINLESS)
def test_generators_in_a_request_reach_the_server_whole(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.whole())
        name = "input" if "input" in api.arguments() else "messages"
        parts = iter([{"type": "text", "text": "Where is Oslo?"}])
        tools = iter([{"type": "function", "name": "locate", "function": {"name": "locate"}}])
        return outcome(api.ask, **{name: iter([{"role": "user", "content": parts}])}, tools=tools)

    assert len(genai.spans) == 1


@only(*STAINLESS)
def test_a_parameter_that_is_not_given_is_not_recorded_and_zero_is(api, compare, genai, server):
    @compare
    def _():
        server.queue(api.whole())
        absent = getattr(api.sdk, "omit", api.sdk.NOT_GIVEN)
        return api.ask(absent, tools=None, tool_choice=api.sdk.NOT_GIVEN, extra_body={"temperature": 0, "top_p": None})

    attributes = genai.span().attributes
    assert attributes["gen_ai.request.temperature"] == 0
    assert not attributes.keys() & {"gen_ai.request.top_p", "gen_ai.request.stream", "gen_ai.tool.definitions"}


def test_a_wrong_request_fares_as_it_would_untraced(api, compare, genai, server):
    server.always(api.whole())

    @compare
    def results():
        return [outcome(api.ask, **{name: value}) for name in api.arguments() for value in (None, 7, object, "\ud800")]

    assert sum(span.status.is_ok for span in genai.spans) == sum(not isinstance(it, Exception) for it in results)


ODD_BODIES = [b"", b"null", b"[]", b'"text"', b"{}", b"<html>Sign in</html>", b'{"usage": ', b"\xff\xfe\x00"]


@pytest.mark.parametrize("labelled", [True, False], ids=["as_expected", "as_html"])
def test_a_good_status_with_an_odd_body_fares_as_it_would_untraced(api, compare, genai, server, stream, labelled):
    content_type = api.reply(stream).content_type if labelled else "text/html"
    bodies = [b"data: %s\n\n" % body for body in ODD_BODIES] + [b""] if stream and labelled else ODD_BODIES

    @compare
    def _():
        server.queue(*(raw_reply(body, content_type=content_type) for body in bodies))
        return [outcome(api.ask, stream) for _ in bodies]

    assert [usage(span) for span in genai.spans] == [(None, None)] * len(bodies)


def test_what_the_provider_invents_tomorrow_passes_through(api, compare, genai, server):
    @compare
    def _():
        events = api.events()
        novelty = {"hologram": {}} if "messageStart" in events[0] else {"type": "hologram", "hologram": {}}
        server.queue(api.stream_reply(*events[: api.opening], novelty, *events[api.opening :]))
        return api.ask(stream=True)

    check_complete(genai.span())


@once_per_sdk
def test_a_method_looks_as_it_did(api, compare, stream):
    @compare
    def _():
        method = api.method(stream)
        method = getattr(method, "func", method)
        kinds = (inspect.ismethod, inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
        return method.__qualname__, str(inspect.signature(method)), [is_kind(method) for is_kind in kinds]


@once_per_sdk
def test_the_sdks_debug_log_shows_nothing_of_ours(api, genai, server, caplog):
    server.queue(api.whole(), api.streamed(STALL))

    with caplog.at_level(logging.DEBUG):
        api.ask()
        api.close(api.begin()[0])

    assert len(genai.spans) == 2
    assert [record.getMessage() for record in caplog.records if "genaitrace" in record.getMessage()] == []
