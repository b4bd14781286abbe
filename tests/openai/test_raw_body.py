"""Events read from a body's bytes."""

import pytest

from genaitrace.hooks.raw_body import ServerSentEvents


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_events_are_the_same_wherever_the_bytes_are_cut(newline):
    body = b': ping\n\nevent: a\ndata: {"a":\ndata: "\xc3\xa5"}\n\ndata:{"b": 2}\n\ndata: [DONE]\n\n'.replace(
        b"\n", newline
    )
    for cut in range(len(body)):
        events = []
        reader = ServerSentEvents(events.append)
        for piece in (body[:cut], b"", body[cut:]):
            reader.feed(piece)

        assert events == [{"a": "å"}, {"b": 2}]
