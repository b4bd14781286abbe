"""Requests and replies in the Messages format, and clients that talk to the scripted server."""

import json

import anthropic
import pytest

from tests.kit.replies import json_reply, sse_reply

MODEL = "claude-haiku-4-5"
ASK = {"model": MODEL, "max_tokens": 64, "messages": [{"role": "user", "content": "Where is Oslo?"}]}
INPUT, OUTPUT = "gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"
REASONS = "gen_ai.response.finish_reasons"
INCOMPLETE = "genaitrace.usage.incomplete"

has_native_spans = pytest.mark.skipif(
    not hasattr(anthropic.Anthropic, "open_telemetry"), reason="This SDK has no tracing of its own."
)


def sdk(name):
    """One of the SDK's names. The test is skipped on a version without it."""
    return feature(anthropic, name)


def feature(owner, name):
    if not hasattr(owner, name):
        pytest.skip(f"This SDK has no {name}.")
    return getattr(owner, name)


def connect(mode, server, name="Anthropic", **options):
    return sdk(mode.pick(name, f"Async{name}"))(base_url=server.url, **{"max_retries": 0, **options})


def text(words):
    return {"type": "text", "text": words}


def tool_use(name, arguments, call_id="toolu_1"):
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def message(*content, stop_reason="end_turn", usage=None, **fields):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": f"{MODEL}-20251001",
        "content": list(content or [text("In Norway.")]),
        "stop_reason": stop_reason,
        "stop_sequence": None,
        "usage": {"input_tokens": 10, "output_tokens": 15, **(usage or {})},
        **fields,
    }


def events(whole):
    """The events in which the API streams a message, with each block's text in two pieces."""
    first_usage = {key: value for key, value in whole["usage"].items() if key != "iterations"} | {"output_tokens": 1}
    start = {**whole, "content": [], "stop_reason": None, "stop_details": None, "usage": first_usage}
    found = [{"type": "message_start", "message": start}]
    for index, block in enumerate(whole["content"]):
        opening, deltas = _in_pieces(block)
        found.append({"type": "content_block_start", "index": index, "content_block": opening})
        found += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        found.append({"type": "content_block_stop", "index": index})
    ending = {key: whole.get(key) for key in ("stop_reason", "stop_sequence", "stop_details")}
    return [*found, {"type": "message_delta", "delta": ending, "usage": whole["usage"]}, {"type": "message_stop"}]


def _in_pieces(block):
    kind = block["type"]
    if kind == "compaction":
        return {**block, "content": None}, [{"type": "compaction_delta", "content": block["content"]}]
    if kind in ("text", "thinking"):
        opening, delta, field, words = {**block, kind: ""}, f"{kind}_delta", kind, block[kind]
    elif kind.endswith("tool_use"):
        opening, delta, field = {**block, "input": {}}, "input_json_delta", "partial_json"
        words = json.dumps(block["input"]) if block["input"] else ""
    else:
        return block, []
    deltas = [{"type": delta, field: piece} for piece in (words[:3], words[3:])]
    if citations := block.get("citations"):
        opening["citations"] = []
        deltas[:0] = [{"type": "citations_delta", "citation": citation} for citation in citations]
    return opening, deltas


def reply(whole, stream=False, **options):
    return sse_reply(*events(whole), named=True, **options) if stream else json_reply(whole, **options)


def error(kind, words="No."):
    return {"type": "error", "error": {"type": kind, "message": words}}


def refusal(status, kind):
    return json_reply(error(kind), status=status, headers={"request-id": "req_refused", "retry-after-ms": "1"})


def ask(mode, create, stream=False, **request):
    """Make a call and read all of it."""
    result = mode.call(create(**{**ASK, **request}, stream=stream))
    return list(mode.iterate(result)) if stream else result


def tokens(span):
    return span.attributes.get(INPUT), span.attributes.get(OUTPUT)


def traced_natively(genai):
    """The `open_telemetry` option that sends the SDK's own spans where ours go."""
    return {"tracer_provider": genai.providers["tracer_provider"]}


def parent_sent(request):
    return int(request.headers["traceparent"].split("-")[2], 16)
