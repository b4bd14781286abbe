"""Events read from a body's bytes."""

import json

import pytest

from tests.kit.replies import raw_reply, sse
from tests.openai.bodies import MODEL, QUESTION, USAGE_CHUNK, completion


@pytest.mark.parametrize("label", ["text/plain", "application/json", "text/event-stream"])
@pytest.mark.parametrize("body", [sse(USAGE_CHUNK), json.dumps(completion()).encode()], ids=["events", "json"])
def test_a_body_is_read_whatever_the_vendor_labels_it(genai, client, server, mode, label, body):
    server.queue(raw_reply(b"\n", body, content_type=label))
    call = client.chat.completions.with_streaming_response.create(model=MODEL, messages=QUESTION, stream=True)
    with mode.enter(call) as response:
        assert b"".join(mode.iterate(response.iter_bytes(1))) == b"\n" + body

    assert genai.tokens.total == 17
