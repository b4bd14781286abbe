"""The messages and tools of a generateContent request or reply.

Replies are in camel case. The SDK sends requests in a mix of camel and snake case that differs by version.
"""

from collections.abc import Callable
from typing import Any

from genaitrace.content import parts
from genaitrace.content.parts import Message, Part, ToolDefinition
from genaitrace.formats import wire
from genaitrace.formats.wire import Json
from genaitrace_google_genai._messages import PROVIDER, READY, Ready, conversation, joined, role_of
from genaitrace_google_genai._schemas import json_schema
from genaitrace_google_genai._spelling import camel, either, snake


def _inline_data(blob: Json) -> Part:
    return parts.blob(blob.get("data"), either(blob, "mimeType"))


def _file_data(file: Json) -> Part:
    return parts.uri(wire.text(either(file, "fileUri")) or "", either(file, "mimeType"))


def _function_call(call: Json) -> Part:
    return parts.tool_call(call.get("id"), call.get("name"), call.get("args"))


def _function_response(result: Json) -> Part:
    response = result.get("response")
    if media := parts_of(result):
        response = {"response": response, "parts": media} if response else media
    part = parts.tool_response(result.get("id"), response)
    if "id" not in part and (name := wire.text(result.get("name"))):
        part["name"] = name  # Older models give no ids, and match a result to its call by name.
    return part


def _details(block: Json, **fields: str) -> dict[str, Any]:
    return {name: block[field] for name, field in fields.items() if block.get(field) is not None}


def _executable_code(code: Json) -> Part:
    return parts.server_tool_call(code.get("id"), "code_execution", _details(code, language="language", code="code"))


def _code_result(result: Json) -> Part:
    details = _details(result, outcome="outcome", output="output")
    return parts.server_tool_response(result.get("id"), "code_execution", details)


def _tool_type(block: Json) -> str:
    return (wire.code(either(block, "toolType")) or "unknown").lower()


def _tool_call(call: Json) -> Part:
    return parts.server_tool_call(call.get("id"), _tool_type(call), _details(call, arguments="args"))


def _tool_response(result: Json) -> Part:
    return parts.server_tool_response(result.get("id"), _tool_type(result), _details(result, result="response"))


def _transcription(transcription: Json) -> Part:
    return {"type": "transcription", "content": wire.text(transcription.get("text")) or ""}


_READERS: dict[str, Callable[[Json], Part]] = {
    spelling: reader
    for field, reader in {
        "inlineData": _inline_data,
        "fileData": _file_data,
        "functionCall": _function_call,
        "functionResponse": _function_response,
        "executableCode": _executable_code,
        "codeExecutionResult": _code_result,
        "toolCall": _tool_call,
        "toolResponse": _tool_response,
        "audioTranscription": _transcription,
    }.items()
    for spelling in (field, snake(field))
}
# Endings of the fields that only describe a part's data.
_DESCRIPTIVE = ("text", "thought", "signature", "metadata", "resolution", "processing")


def part_of(block: Json) -> Part | None:
    """`None` for a block with nothing to show, such as empty text or a bare signature."""
    text = block.get("text")
    if text and isinstance(text, str):
        return parts.reasoning(text) if block.get("thought") is True else parts.text(text)
    unknown = None
    for field, value in block.items():
        if field in _READERS:
            if isinstance(value, dict):
                return _READERS[field](value)
        elif field == READY and isinstance(value, Ready):
            return value.part
        elif value is not None and not str(field).lower().endswith(_DESCRIPTIVE):
            unknown = unknown or parts.unknown(PROVIDER, snake(str(field)))
    return unknown


def parts_of(content: Json) -> list[Part]:
    found = []
    for block in blocks if isinstance(blocks := content.get("parts"), (list, tuple)) else ():
        if isinstance(block, dict) and (part := part_of(block)):
            found.append(part)
    return found


def input_messages(request: Json) -> list[Message]:
    contents = wire.objects(request.get("contents"))
    return conversation((role_of(content.get("role")), parts_of(content)) for content in contents)


def system_instructions(request: Json) -> list[Part]:
    instruction = either(request, "systemInstruction")
    return parts_of(instruction) if isinstance(instruction, dict) else []


def output_messages(reply: Json) -> list[Message]:
    messages: list[Message] = []
    has_output = False
    for candidate in wire.objects(reply.get("candidates")):
        if found := parts_of(wire.obj(candidate.get("content"))):
            has_output = True
        messages.append({"role": "assistant", "parts": joined(found)})
    return messages if has_output else []


def _function(declaration: Json) -> ToolDefinition:
    parameters = either(declaration, "parametersJsonSchema") or json_schema(declaration.get("parameters"))
    return parts.function_tool(declaration.get("name"), declaration.get("description"), parameters)


def tool_definitions(request: Json) -> list[ToolDefinition]:
    definitions: list[ToolDefinition] = []
    for tool in wire.objects(request.get("tools")):
        for field, value in tool.items():
            kind = camel(str(field))
            if kind == "functionDeclarations":
                definitions += map(_function, wire.objects(value))
            elif kind == "mcpServers":
                servers = wire.objects(value)
                definitions += (parts.other_tool(PROVIDER, "mcp_server", server.get("name")) for server in servers)
            elif value is not None:
                definitions.append(parts.other_tool(PROVIDER, snake(kind)))
    return definitions
