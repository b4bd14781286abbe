"""Scripted replies, each checked against the SDK's own types."""

import functools
import json

import pytest
from google.genai import Client, types, version
from pydantic import TypeAdapter

from tests.kit.replies import json_reply, sse_reply

MODEL = "gemini-2.5-flash"
# Older SDKs refuse the fields that they do not know, so only a current one can judge a script.
VALIDATES = int(version.__version__.partition(".")[0]) >= 3


def needs(holder, name):
    """Skips a test on an SDK that lacks this attribute or field."""
    found = hasattr(holder, name) or name in getattr(holder, "model_fields", ())
    return pytest.mark.skipif(not found, reason=f"This SDK has no {name}.")


needs_interactions = needs(Client, "interactions")


def checked(shape, body):
    if VALIDATES:
        shape.model_validate_json(json.dumps(body))
    return body


def usage(prompt=9, output=None, **counts):
    known = {"promptTokenCount": prompt, "candidatesTokenCount": output, **counts}
    return {field: count for field, count in known.items() if count is not None}


def candidate(*parts, finish=None, **fields):
    content = {"role": "model", "parts": [{"text": part} if isinstance(part, str) else part for part in parts]}
    return {"content": content, **({"finishReason": finish} if finish else {}), **fields}


def generation(*candidates, tokens=None, **fields):
    body = {"responseId": "resp-1", "modelVersion": MODEL + "-001", **fields}
    if candidates:
        body["candidates"] = list(candidates)
    return checked(types.GenerateContentResponse, {**body, "usageMetadata": tokens or usage()})


def answer(*parts, finish="STOP", tokens=None):
    """A whole reply, or a stream's last chunk."""
    return generation(candidate(*parts, finish=finish), tokens=tokens or usage(9, 8))


def chunk(*parts, tokens=None):
    return generation(candidate(*parts), tokens=tokens)


def call(name, call_id=None, **arguments):
    return {"functionCall": {"name": name, "args": arguments, **({"id": call_id} if call_id else {})}}


def hello_stream(*steps):
    """Two chunks of text, with `steps` between them."""
    return sse_reply(chunk("Hel", tokens=usage(9, 2)), *steps, answer("lo."))


def refusal(status=429, message="Slow down."):
    body = {"error": {"code": status, "message": message, "status": "RESOURCE_EXHAUSTED"}}
    return json_reply(body, status=status, headers={"X-Request-Id": "req-1"})


@functools.cache
def _interactions_type(name):
    from google.genai import interactions

    return TypeAdapter(getattr(interactions, name))


def _interactions_checked(name, body):
    if VALIDATES:
        value = _interactions_type(name).validate_python(body)
        assert "Unknown" not in repr(value), "The SDK keeps what it cannot validate in an Unknown type."
    return body


def interaction(*steps, status="completed", **fields):
    tokens = {"total_input_tokens": 12, "total_output_tokens": 5, "total_thought_tokens": 20, "total_cached_tokens": 4}
    body = {"id": "int-1", "model": MODEL, "status": status, "usage": tokens, "steps": list(steps), **fields}
    return _interactions_checked(
        "Interaction", {name: value for name, value in body.items() if value not in (None, [])}
    )


def said(text):
    return {"type": "model_output", "content": [{"type": "text", "text": text}]}


def event(kind, **fields):
    return _interactions_checked("InteractionSSEEvent", {"event_type": kind, **fields})


def streamed_step(index, step, *deltas):
    return [
        event("step.start", index=index, step=step),
        *(event("step.delta", index=index, delta=delta) for delta in deltas),
        event("step.stop", index=index),
    ]
