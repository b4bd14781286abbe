"""Scripted replies, each validated against botocore's own model of the service before it is sent."""

import base64
import json
from functools import cache

import botocore.session
import pytest
from botocore.validate import validate_parameters

from tests.kit.replies import aws_event, aws_reply, json_reply

REQUEST_ID = "5d1f3c1e-0000-4000-8000-000000000001"
MODEL = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
QUESTION = [{"role": "user", "content": [{"text": "Is it raining in Oslo?"}]}]


@cache
def service_models():
    session = botocore.session.get_session()
    return [session.get_service_model(name) for name in ("bedrock-runtime", "bedrock-agent-runtime")]


def service_of(operation):
    for service in service_models():
        if operation in service.operation_names:
            return service
    pytest.skip(f"This botocore has no {operation}.")


def needs(*shapes):
    """Skip where the SDK is older than these parts of the API."""
    if missing := set(shapes).difference(*(service.shape_names for service in service_models())):
        pytest.skip(f"This botocore has no {', '.join(sorted(missing))}.")


def _on_wire(value):
    return json.loads(json.dumps(value, default=lambda blob: base64.b64encode(blob).decode()))


def _output(operation):
    return service_of(operation).operation_model(operation).output_shape


def _headers(shape, fields, more):
    named = {shape.members[field].serialization["name"]: value for field, value in fields.items()}
    return {"x-amzn-requestid": REQUEST_ID, **named, **more}


def reply(operation, output):
    validate_parameters(output, _output(operation))
    return json_reply(_on_wire(output), headers={"x-amzn-requestid": REQUEST_ID})


def stream(operation, *steps, **header_fields):
    """Dicts are events as the SDK yields them. Other steps are the kit's."""
    shape = _output(operation)
    events = shape.members[shape.serialization["payload"]]

    def encode(event):
        validate_parameters(event, events)
        ((name, payload),) = event.items()
        return aws_event(name, _on_wire(payload))

    steps = [encode(step) if isinstance(step, dict) else step for step in steps]
    return aws_reply(*steps, headers=_headers(shape, header_fields, {}))


def counts(input=None, output=None, cache_read=None, cache_write=None):
    """Bedrock's own counts, as the headers of an InvokeModel response."""
    named = {"input": input, "output": output, "cache-read-input": cache_read, "cache-write-input": cache_write}
    return {f"x-amzn-bedrock-{name}-token-count": count for name, count in named.items() if count is not None}


def model_reply(body, headers=(), chunked=False, **header_fields):
    """The service model leaves a model's own JSON opaque, so only what surrounds it can be validated."""
    shape = _output("InvokeModel")
    validate_parameters({"body": json.dumps(body), "contentType": "application/json", **header_fields}, shape)
    return json_reply(body, headers=_headers(shape, header_fields, dict(headers)), chunked=chunked)


def model_stream(*steps):
    chunks = [{"chunk": {"bytes": json.dumps(step).encode()}} if isinstance(step, dict) else step for step in steps]
    return stream("InvokeModelWithResponseStream", *chunks)


def metrics(input, output, **more):
    return {"amazon-bedrock-invocationMetrics": {"inputTokenCount": input, "outputTokenCount": output, **more}}


def refusal(operation, code, message="No."):
    errors = service_of(operation).operation_model(operation).error_shapes
    (shape,) = [shape for shape in errors if shape.name == code]
    headers = {"x-amzn-errortype": code, "x-amzn-requestid": REQUEST_ID}
    return json_reply({"message": message}, status=shape.metadata["error"]["httpStatusCode"], headers=headers)


def totals(**more):
    return {"usage": {"inputTokens": 12, "outputTokens": 5, "totalTokens": 17, **more}, "metrics": {"latencyMs": 90}}


def answer(*blocks, reason="end_turn", **more):
    message = {"role": "assistant", "content": list(blocks or [{"text": "Yes, it is."}])}
    return reply("Converse", {"output": {"message": message}, "stopReason": reason, **totals(), **more})


def delta(index=0, **fields):
    return {"contentBlockDelta": {"contentBlockIndex": index, "delta": fields}}


def start(index, **fields):
    return {"contentBlockStart": {"contentBlockIndex": index, "start": fields}}


def ending(reason="end_turn", **more):
    return {"messageStop": {"stopReason": reason}}, {"metadata": {**totals(), **more}}


def agent_step(input, output, kind="orchestrationTrace", **fields):
    result = {"metadata": {"usage": {"inputTokens": input, "outputTokens": output}}}
    return {"trace": {"trace": {kind: {"modelInvocationOutput": result}}, **fields}}


BEGINNING = ({"messageStart": {"role": "assistant"}}, delta(text="Yes, "), delta(text="it is."))
