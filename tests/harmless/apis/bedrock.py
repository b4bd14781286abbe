"""Bedrock, through boto3's botocore in sync mode and aiobotocore in async mode."""

import json
from functools import cache
from importlib import import_module

import pytest

from tests.harmless.apis.anthropic import message, message_events
from tests.harmless.apis.api import INPUT_TOKENS, OUTPUT_TOKENS, QUESTION, WORDS, Api
from tests.kit.replies import aws_chunk, aws_exception, aws_reply

_CODES = {401: "UnrecognizedClientException", 429: "ThrottlingException", 500: "InternalServerException"}


@cache
def _session(package):
    """Shared, since a new one would load the service models again."""
    return pytest.importorskip(f"{package}.session").get_session()


class _Bedrock(Api):
    package, instrumentor = "botocore", "genaitrace_bedrock:BedrockInstrumentor"
    provider, model = "aws.bedrock", "us.anthropic.claude-haiku-4-5-20251001-v1:0"
    request_id_header = "x-amzn-requestid"

    @property
    def choke_point(self):
        return self.mode.pick("botocore.client:BaseClient", "aiobotocore.client:AioBaseClient") + "._make_api_call"

    def connect(self, url=None, retries=0, timeout=30):
        package = self.mode.pick("botocore", "aiobotocore")
        session = _session(package)
        kind = getattr(import_module(f"{package}.config"), self.mode.pick("Config", "AioConfig"))
        config = kind(retries={"total_max_attempts": retries + 1, "mode": "standard"}, read_timeout=timeout)
        patch = self.exits.enter_context(pytest.MonkeyPatch.context())
        patch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *args: 0.001)
        client = session.create_client("bedrock-runtime", endpoint_url=url or self.server.url, config=config)
        if self.mode.is_async:
            return self.exits.enter_context(self.mode.enter(client))
        self.exits.callback(client.close)
        return client

    def headers(self, status=200):
        return {**super().headers(), **({"x-amzn-errortype": _CODES[status]} if status != 200 else {})}

    def error_body(self, status):
        return {"message": "No."}

    def error_event(self):
        return aws_exception("modelStreamErrorException", "No.")

    def close(self, stream):
        self.mode.call(stream.close())


class Converse(_Bedrock):
    opening, has_response_id = 2, False

    def arguments(self, text=QUESTION):
        return {"modelId": self.model, "messages": [{"role": "user", "content": [{"text": text}]}]}

    def method(self, stream):
        return self.client.converse_stream if stream else self.client.converse

    def stream_of(self, result):
        return result["stream"]

    def body(self, input_tokens=INPUT_TOKENS):
        output = {"message": {"role": "assistant", "content": [{"text": "".join(WORDS)}]}}
        return {"output": output, "stopReason": "end_turn", **self.events(input_tokens)[-1]["metadata"]}

    def events(self, input_tokens=INPUT_TOKENS):
        usage = {"inputTokens": input_tokens, "outputTokens": OUTPUT_TOKENS}
        return [
            {"messageStart": {"role": "assistant"}},
            *({"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": word}}} for word in WORDS),
            {"messageStop": {"stopReason": "end_turn"}},
            {"metadata": {"usage": {**usage, "totalTokens": sum(usage.values())}, "metrics": {"latencyMs": 90}}},
        ]

    def framed(self, *steps, **options):
        return aws_reply(*steps, **options)


class InvokeModel(_Bedrock):
    opening, usage_at_opening = 3, (INPUT_TOKENS, 1)

    def arguments(self, text=QUESTION):
        messages = [{"role": "user", "content": text}]
        body = {"anthropic_version": "bedrock-2023-05-31", "max_tokens": 64, "messages": messages}
        return {"modelId": self.model, "body": json.dumps(body)}

    def method(self, stream):
        return self.client.invoke_model_with_response_stream if stream else self.client.invoke_model

    def stream_of(self, result):
        return result["body"]

    def finished(self, result):
        return result, result["body"].read()

    async def async_finished(self, result):
        return result, await result["body"].read()

    def body(self, input_tokens=INPUT_TOKENS):
        return message(input_tokens)

    def events(self, input_tokens=INPUT_TOKENS):
        return message_events(input_tokens)

    def framed(self, *steps, **options):
        return aws_reply(*(aws_chunk(step) if isinstance(step, dict) else step for step in steps), **options)
