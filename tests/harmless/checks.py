"""Short ways to pick a scenario's providers, and to look at what it recorded."""

import pytest

from tests.harmless.apis import ONE_OF_EACH_SDK
from tests.harmless.apis.api import INPUT_TOKENS, OUTPUT_TOKENS, REQUEST_ID, RESPONSE_ID

DURATION, FIRST_CHUNK = "gen_ai.client.operation.duration", "gen_ai.client.operation.time_to_first_chunk"
REASONS, RETRIES = "gen_ai.response.finish_reasons", "genaitrace.retry.count"
INCOMPLETE = "genaitrace.usage.incomplete"

only_sync = pytest.mark.parametrize("mode", ["sync"], indirect=True)
only_async = pytest.mark.parametrize("mode", ["async"], indirect=True)
once_per_sdk = pytest.mark.parametrize("api", ONE_OF_EACH_SDK, indirect=True)


def only(*apis):
    return pytest.mark.parametrize("api", apis, indirect=True)


def outcome(function, *args, **kwargs):
    """What the function returns, or else what it raises."""
    try:
        return function(*args, **kwargs)
    except (pytest.fail.Exception, pytest.skip.Exception):
        raise
    except BaseException as error:
        return error


def drained(events):
    """The rest of the events, followed by the error that ended them, if any."""
    found = []
    error = outcome(found.extend, events)
    return found if error is None else [*found, error]


def usage(span):
    return span.attributes.get("gen_ai.usage.input_tokens"), span.attributes.get("gen_ai.usage.output_tokens")


def seconds(span):
    return (span.end_time - span.start_time) / 1e9


def check_complete(span):
    assert (span.status.is_unset, span.attributes.get("error.type")) == (True, None)
    assert usage(span) == (INPUT_TOKENS, OUTPUT_TOKENS)
    assert span.attributes[REASONS] == ("stop",)
    assert INCOMPLETE not in span.attributes


def check_failed(genai, span=None):
    """The one span failed, and the duration metric counts it once under the same cause, which is returned."""
    span = span or genai.span()
    cause = span.attributes["error.type"]
    assert not span.status.is_ok
    assert [point.count for point in genai.metrics[DURATION] if point.attributes.get("error.type") == cause] == [1]
    return cause


def check_cut_short(api, span, reason):
    """The span holds what had come by the stream's first words, and nothing more."""
    assert span.attributes[REASONS] == (reason,)
    assert span.status.is_ok == (reason == "interrupted")
    assert usage(span) == api.usage_at_opening
    assert span.attributes[INCOMPLETE] is True
    assert span.attributes["genaitrace.request.id"] == REQUEST_ID
    assert span.attributes.get("gen_ai.response.id") == (RESPONSE_ID if api.has_response_id else None)
