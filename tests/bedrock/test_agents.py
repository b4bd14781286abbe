import pytest
from botocore.exceptions import EventStreamError
from opentelemetry.trace import SpanKind

import genaitrace
from tests.bedrock import service
from tests.bedrock.service import MODEL, agent_step, needs
from tests.kit.replies import aws_exception
from tests.kit.schema import check_content

AGENT = {"agentId": "FORECAST01", "agentAliasId": "LIVE", "sessionId": "walk-1"}
ANSWER = {"chunk": {"bytes": b"Wet."}}


@pytest.fixture
def ask(genai, server, mode, agents):
    def ask(*events, **params):
        server.queue(service.stream("InvokeAgent", *events))
        list(mode.iterate(mode.call(agents.invoke_agent(**AGENT, **params))["completion"]))
        return genai.span("invoke_agent").attributes

    return ask


def test_usage_is_the_sum_of_the_agents_steps(genai, ask):
    needs("RoutingClassifierTrace")
    steps = (
        agent_step(100, 10, "preProcessingTrace", agentVersion="5"),
        agent_step(200, 20, "routingClassifierTrace"),
        agent_step(400, 40, agentVersion="9", collaboratorName="radar"),
    )

    with genaitrace.conversation("outer"):
        attributes = ask(*steps, ANSWER, inputText="Rain?", enableTrace=True)

    assert genai.span().kind is SpanKind.CLIENT
    assert (attributes["gen_ai.usage.input_tokens"], attributes["gen_ai.usage.output_tokens"]) == (700, 70)
    assert (attributes["gen_ai.agent.id"], attributes["gen_ai.agent.version"]) == ("FORECAST01", "5")
    assert attributes["gen_ai.conversation.id"] == "walk-1"
    assert "genaitrace.usage.incomplete" not in attributes


def test_without_trace_events_usage_is_unknown(server, ask):
    attributes = ask(ANSWER, inputText="Rain?")

    assert server.requests[0].json == {"inputText": "Rain?"}
    assert "gen_ai.usage.input_tokens" not in attributes
    assert attributes["genaitrace.usage.incomplete"] is True


def test_a_failure_keeps_the_tokens_so_far(genai, ask):
    with pytest.raises(EventStreamError):
        ask(agent_step(100, 10), aws_exception("dependencyFailedException", "Lambda is down."), inputText="Rain?")

    attributes = genai.span().attributes
    assert attributes["error.type"] == "dependencyFailedException"
    assert (attributes["gen_ai.usage.input_tokens"], attributes["genaitrace.usage.incomplete"]) == (100, True)


def test_text_split_inside_a_character_and_files_are_captured(genai, capture, ask):
    text = "Blå himmel".encode()
    file = {"files": {"files": [{"name": "chart.png", "type": "image/png", "bytes": b"123"}]}}

    ask({"chunk": {"bytes": text[:3]}}, {"chunk": {"bytes": text[3:]}}, file, inputText="Sky?")

    assert genai.content("gen_ai.output.messages")[0]["parts"] == [
        {"type": "text", "content": "Blå himmel"},
        {"type": "blob", "modality": "image", "mime_type": "image/png", "size": 3},
    ]


def test_returned_control_is_a_tool_call_and_its_result_a_tool_message(genai, capture, ask):
    action = {"actionGroup": "sky", "function": "weather"}
    call = {"functionInvocationInput": {**action, "parameters": [{"name": "city", "value": "Oslo"}]}}
    result = {"functionResult": {**action, "responseBody": {"TEXT": {"body": "Dry in Bergen."}}}}

    attributes = ask(
        {"returnControl": {"invocationId": "turn-2", "invocationInputs": [call]}},
        sessionState={"invocationId": "turn-1", "returnControlInvocationResults": [result]},
    )

    check_content(genai.span())
    assert attributes["gen_ai.response.finish_reasons"] == ("tool_call",)
    assert genai.content("gen_ai.input.messages") == [
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "turn-1", "response": "Dry in Bergen."}]}
    ]
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [
        {"type": "tool_call", "id": "turn-2", "name": "weather", "arguments": {"city": "Oslo"}}
    ]


def test_an_inline_agent_records_its_definition(genai, capture, server, mode, agents):
    needs("InlineAgentPayloadPart", "Collaborator")
    server.queue(
        service.stream("InvokeInlineAgent", {"trace": {"trace": {"guardrailTrace": {"action": "INTERVENED"}}}})
    )
    instruction = "Tell walkers whether they will need an umbrella today."
    function = {"name": "weather", "parameters": {"city": {"type": "string", "required": True}}}

    response = mode.call(
        agents.invoke_inline_agent(
            agentName="forecaster",
            foundationModel=MODEL,
            instruction=instruction,
            sessionId="walk-1",
            inputText="Rain?",
            actionGroups=[{"actionGroupName": "sky", "functionSchema": {"functions": [function]}}],
            knowledgeBases=[{"knowledgeBaseId": "WEATHER001", "description": "Climate"}],
            guardrailConfiguration={"guardrailIdentifier": "rail1", "guardrailVersion": "1"},
        )
    )
    list(mode.iterate(response["completion"]))

    attributes = genai.span("invoke_agent forecaster").attributes
    assert attributes["gen_ai.request.model"] == MODEL
    assert attributes["gen_ai.data_source.id"] == "WEATHER001"
    assert attributes["aws.bedrock.guardrail.id"] == "rail1"
    assert attributes["gen_ai.response.finish_reasons"] == ("content_filter",)
    assert genai.content("gen_ai.system_instructions") == [{"type": "text", "content": instruction}]
    assert genai.content("gen_ai.tool.definitions")[0]["parameters"]["required"] == ["city"]
