import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

import genaitrace
from tests.kit.replies import raw_reply

EXAMPLES = Path(__file__).parents[2] / "examples"
AGENT = EXAMPLES / "support_agent.py"
BIN = Path(sys.executable).parent
STEPS = ["invoke_agent support", "chat gpt-4o-mini", "retrieval", "execute_tool look_up_order", "chat claude-haiku-4-5"]
TOOL_CALL = {
    "id": "call_7Qm2",
    "type": "function",
    "function": {"name": "look_up_order", "arguments": '{"number":"1042"}'},
}
PLAN = {
    "id": "chatcmpl-demo",
    "object": "chat.completion",
    "created": 1798848000,
    "model": "gpt-4o-mini-2024-07-18",
    "choices": [
        {"index": 0, "finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [TOOL_CALL]}}
    ],
    "usage": {"prompt_tokens": 58, "completion_tokens": 17, "total_tokens": 75},
}
ANSWER = {
    "id": "msg_demo",
    "type": "message",
    "role": "assistant",
    "model": "claude-haiku-4-5-20251001",
    "content": [{"type": "text", "text": "Order 1042 is held at customs and is due on Friday."}],
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 71, "output_tokens": 19},
}


def test_the_agent_is_one_tree_with_totals_and_a_score(genai, cassette, monkeypatch):
    cassette.script(PLAN, ANSWER, live=False)  # The README shows this run.
    genaitrace.configure(cost=True)
    monkeypatch.setattr("time.sleep", lambda seconds: None)

    runpy.run_path(str(AGENT), run_name="__main__")

    agent, plan, _, tool, reply = genai.spans
    assert [span.name for span in genai.spans] == STEPS
    assert {span.parent.span_id for span in genai.spans[1:]} == {agent.context.span_id}
    assert tool.attributes["gen_ai.tool.call.id"] == TOOL_CALL["id"]
    for total in ("gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens", "genaitrace.cost.usd"):
        assert agent.attributes[total] == pytest.approx(plan.attributes[total] + reply.attributes[total])
    [score] = genai.events
    assert (score.span_id, score.attributes["gen_ai.evaluation.score.value"]) == (agent.context.span_id, 1.0)


def test_the_agent_has_under_ten_lines_of_tracing():
    assert len(re.findall(r"^.*(?:genaitrace|search\.).*$", AGENT.read_text(), re.MULTILINE)) < 10


def test_the_demo_prints_what_the_readme_shows():
    command = [BIN / "genaitrace", "run", "--", sys.executable, EXAMPLES / "replay.py"]

    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)

    def without_timing(text):
        return "".join(re.sub(r"Trace \w+|[█▏]|[\d.]+ m?s\b", "", text).split())

    assert re.search(r"execute_tool look_up_order.*slowest", done.stderr)
    assert without_timing(done.stdout + done.stderr) in without_timing((EXAMPLES.parent / "README.md").read_text())


def arrived(server, signal, message, field):
    batches = [message.FromString(each.body) for each in server.requests if each.path == f"/v1/{signal}"]
    resources = [resource for batch in batches for resource in getattr(batch, f"resource_{field}")]
    return [scope for resource in resources for scope in getattr(resource, f"scope_{field}")]


def test_the_demo_exports_every_span_while_its_cassette_plays(server):
    server.always(raw_reply(content_type="application/x-protobuf"))
    command = [BIN / "genaitrace", "run", "--", sys.executable, EXAMPLES / "replay.py"]

    subprocess.run(command, env=os.environ | {"OTEL_EXPORTER_OTLP_ENDPOINT": server.url}, timeout=120, check=True)

    scopes = arrived(server, "traces", ExportTraceServiceRequest, "spans")
    assert sorted(span.name for scope in scopes for span in scope.spans) == sorted(STEPS)


def values(attributes):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in attributes}


@pytest.mark.parametrize(
    "launcher", [["genaitrace", "run", "--"], ["opentelemetry-instrument"]], ids=lambda command: command[0]
)
def test_spans_metrics_and_events_arrive_over_otlp(server, launcher):
    replies = {"/chat/completions": PLAN, "/v1/messages": ANSWER}
    server.always(lambda request: replies.get(request.path) or raw_reply(content_type="application/x-protobuf"))
    env = os.environ | {
        "OPENAI_BASE_URL": server.url,
        "ANTHROPIC_BASE_URL": server.url,
        "OTEL_EXPORTER_OTLP_ENDPOINT": server.url,
        "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT": "EVENT_ONLY",
    }

    subprocess.run([BIN / launcher[0], *launcher[1:], sys.executable, AGENT], env=env, timeout=120, check=True)

    spans = {
        span.name: span
        for scope in arrived(server, "traces", ExportTraceServiceRequest, "spans")
        for span in scope.spans
    }
    assert sorted(spans) == sorted(STEPS)
    assert len({span.trace_id for span in spans.values()}) == 1
    assert values(spans["invoke_agent support"].attributes)["gen_ai.usage.input_tokens"] == 58 + 71
    assert {each.path for each in server.requests if b"customs" in each.body} == {"/v1/messages", "/v1/logs"}

    metrics = {
        m.name: m for scope in arrived(server, "metrics", ExportMetricsServiceRequest, "metrics") for m in scope.metrics
    }
    points = metrics["gen_ai.client.token.usage"].histogram.data_points
    assert sorted(point.sum for point in points) == [17, 19, 58, 71]
    assert {"gen_ai.client.operation.duration", "gen_ai.execute_tool.duration", "gen_ai.retrieval.duration"} <= set(
        metrics
    )
    assert metrics["gen_ai.invoke_agent.duration"].histogram.data_points[0].sum > 1.2

    events = {
        e.span_id: e for scope in arrived(server, "logs", ExportLogsServiceRequest, "logs") for e in scope.log_records
    }
    details = events[spans["chat claude-haiku-4-5"].span_id]
    assert details.event_name == "gen_ai.client.inference.operation.details"
    assert ANSWER["content"][0]["text"] in str(values(details.attributes)["gen_ai.output.messages"])
    assert events[spans["invoke_agent support"].span_id].event_name == "gen_ai.evaluation.result"
