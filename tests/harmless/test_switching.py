"""Turning tracing on and off around clients and streams that already exist."""

import functools
import pkgutil

import genaitrace
from genaitrace_pytest.telemetry import Telemetry
from tests.harmless.checks import check_complete, once_per_sdk
from tests.harmless.observing import described


@once_per_sdk
def test_each_call_goes_once_to_the_provider_of_the_moment(api, genai, server):
    server.always(api.whole())
    genaitrace.instrument()
    api.ask()
    genaitrace.uninstrument()
    api.ask()
    genaitrace.instrument(**(later := Telemetry()).providers)
    api.ask()

    check_complete(genai.span())
    check_complete(later.span())


@once_per_sdk
def test_a_client_made_and_used_earlier_is_traced(api, genai, server):
    server.always(api.whole())
    genaitrace.uninstrument()
    api.client = api.connect()
    api.ask()
    genaitrace.instrument()
    if hasattr(api.client, "with_options"):
        api.client = api.client.with_options(max_retries=1)

    api.ask()

    check_complete(genai.span())


def test_a_stream_is_unharmed_by_switching_while_it_is_open(api, genai, server):
    server.always(api.streamed())
    expected = described(api.ask(stream=True)[api.opening :])
    genai.clear()

    _, traced = api.begin()
    genaitrace.uninstrument()
    _, untraced = api.begin()
    assert described(list(traced)) == expected
    genaitrace.instrument()
    assert described(list(untraced)) == expected

    check_complete(genai.span())


@once_per_sdk
def test_another_librarys_wrapper_survives_ours_being_removed(api, genai, server):
    owner_name, _, name = api.choke_point.rpartition(".")
    owner, seen = pkgutil.resolve_name(owner_name), []
    genaitrace.uninstrument()
    original = vars(owner)[name]
    genaitrace.instrument()
    ours = vars(owner)[name]
    setattr(owner, name, functools.wraps(ours)(lambda *args, **kwargs: seen.append(1) or ours(*args, **kwargs)))
    server.always(api.whole())
    try:
        genaitrace.uninstrument()
        api.ask()
        assert (len(seen), genai.spans) == (1, [])
        genaitrace.instrument()
        api.ask()
    finally:
        genaitrace.uninstrument()
        setattr(owner, name, original)

    assert len(seen) == 2
    check_complete(genai.span())
