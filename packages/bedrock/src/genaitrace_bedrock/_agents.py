"""InvokeAgent and InvokeInlineAgent. Tokens are reported only in trace events, one for each of the agent's steps."""

from codecs import getincrementaldecoder
from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message, Part, ToolDefinition
from genaitrace.formats import wire
from genaitrace.formats.draft import Draft
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json
from genaitrace.records import Attributes
from genaitrace_bedrock._converse_content import messages_of
from genaitrace_bedrock._knowledge_bases import attachment
from genaitrace_bedrock._vocabulary import PROVIDER, schema_of

_AT_START: wire.Fields = {
    "agentId": (names.AGENT_ID, wire.text),
    "agentName": (names.AGENT_NAME, wire.text),
    "sessionId": (names.CONVERSATION_ID, wire.text),
    "foundationModel": (names.REQUEST_MODEL, wire.text),
}


def at_start(params: Json) -> Attributes:
    attributes: Attributes = {}
    wire.read_fields(params, _AT_START, attributes)
    if params.get("collaborators") or params.get("collaboratorConfigurations"):
        attributes.pop(names.REQUEST_MODEL, None)  # The tokens may be those of several models.
    return attributes


def _only_knowledge_base(configurations: object) -> str | None:
    listed = wire.objects(configurations)
    return wire.text(listed[0].get("knowledgeBaseId")) if len(listed) == 1 else None


def _action_result(call_id: object, result: Json) -> Part:
    action = wire.obj(result.get("functionResult") or result.get("apiResult"))
    bodies = [wire.obj(body).get("body") for body in wire.obj(action.get("responseBody")).values()]
    texts = wire.texts(bodies) or wire.texts(action.get("confirmationState")) or []
    return parts.tool_result(call_id, [parts.text(text) for text in texts])


def _input_messages(params: Json) -> list[Message]:
    state = wire.obj(params.get("sessionState") or params.get("inlineSessionState"))
    messages = messages_of(wire.obj(state.get("conversationHistory")).get("messages"))
    if results := wire.objects(state.get("returnControlInvocationResults")):
        messages.append({"role": "tool", "parts": [_action_result(state.get("invocationId"), r) for r in results]})
    files = [attachment(wire.obj(file.get("source"))) for file in wire.objects(state.get("files"))]
    if question := parts.worded(parts.text, params.get("inputText")) + files:
        messages.append({"role": "user", "parts": question})
    return messages


def _tool_definitions(params: Json) -> list[ToolDefinition]:
    definitions = []
    for group in wire.objects(params.get("actionGroups")):
        functions = wire.objects(wire.obj(group.get("functionSchema")).get("functions"))
        definitions += [
            parts.function_tool(
                function.get("name"), function.get("description"), schema_of(function.get("parameters"))
            )
            for function in functions
        ] or [parts.other_tool(PROVIDER, "action_group", group.get("actionGroupName"))]
    return definitions


def _action_call(call_id: object, invocation: Json) -> Part:
    action = wire.obj(invocation.get("functionInvocationInput") or invocation.get("apiInvocationInput"))
    parameters = wire.objects(action.get("parameters"))
    for body in wire.obj(wire.obj(action.get("requestBody")).get("content")).values():
        parameters += wire.objects(wire.obj(body).get("properties"))
    name = action.get("function") or " ".join(wire.texts([action.get("httpMethod"), action.get("apiPath")]) or ())
    return parts.tool_call(call_id, name, {str(item.get("name")): item.get("value") for item in parameters})


def _output_messages(body: Json) -> list[Message]:
    output = parts.worded(parts.text, body.get("text")) + body.get("parts", [])
    return [{"role": "assistant", "parts": output}] if output else []


class AgentMapper(Mapper):
    __slots__ = ("_decoder",)

    PARAMETERS: ClassVar[wire.Fields] = {
        "guardrailConfiguration": {"guardrailIdentifier": (names.BEDROCK_GUARDRAIL_ID, wire.text)},
        "knowledgeBases": (names.DATA_SOURCE_ID, _only_knowledge_base),
        "sessionState": {"knowledgeBaseConfigurations": (names.DATA_SOURCE_ID, _only_knowledge_base)},
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: lambda params: parts.worded(parts.text, params.get("instruction")),
        names.INPUT_MESSAGES: _input_messages,
        names.TOOL_DEFINITIONS: _tool_definitions,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _output_messages}

    def __init__(self) -> None:
        super().__init__()
        self._decoder = getincrementaldecoder("utf-8")("replace")  # A chunk may end inside a character.

    def read_chunk(self, event: Json) -> bool:
        if isinstance(trace := event.get("trace"), dict):
            self._read_trace(trace)
            return False
        if isinstance(event.get("returnControl"), dict):
            self.reply.finish_reasons = [names.FINISH_TOOL_CALL]
        if self.draft is not None:
            self._keep(self.draft, event)
        return True

    def _keep(self, draft: Draft, event: Json) -> None:
        if isinstance(data := wire.obj(event.get("chunk")).get("bytes"), bytes):
            draft.add("text", self._decoder.decode(data))
        files, control = wire.objects(wire.obj(event.get("files")).get("files")), wire.obj(event.get("returnControl"))
        found = [parts.blob(file.get("bytes"), file.get("type")) for file in files]
        found += [_action_call(control.get("invocationId"), i) for i in wire.objects(control.get("invocationInputs"))]
        for part in found:
            draft.open(len(draft.blocks), dict(part))

    def _read_trace(self, event: Json) -> None:
        reply = self.reply
        # A collaborator's steps come in the same stream, and are billed to the same call.
        is_own = not event.get("collaboratorName") and len(wire.objects(event.get("callerChain"))) <= 1
        if is_own and (version := wire.code(event.get("agentVersion"))):
            reply.attributes[names.AGENT_VERSION] = version
        for step in wire.objects(list(wire.obj(event.get("trace")).values())):
            usage = wire.obj(wire.obj(wire.obj(step.get("modelInvocationOutput")).get("metadata")).get("usage"))
            reply.input_tokens = wire.total(reply.input_tokens, wire.count(usage.get("inputTokens")))
            reply.output_tokens = wire.total(reply.output_tokens, wire.count(usage.get("outputTokens")))
            if is_own and step.get("action") == "INTERVENED":
                reply.finish_reasons = [names.FINISH_CONTENT_FILTER]

    def rebuild(self) -> Json:
        return {"text": self.draft.text("text"), "parts": list(self.draft.blocks.values())} if self.draft else {}
