"""The messages and tools of an interaction.

Since version 2 of the SDK a conversation is a list of steps. Before, it was turns of content blocks, and thoughts and
tool calls were blocks too, with the same fields. One reader serves both.
"""

from collections.abc import Iterator
from typing import Any

from genaitrace.content import parts
from genaitrace.content.parts import Message, Part, ToolDefinition
from genaitrace.formats import wire
from genaitrace.formats.wire import Json
from genaitrace_google_genai._messages import PROVIDER, READY, Ready, conversation, joined, role_of

MEDIA = ("image", "audio", "video", "document")
_SPEAKERS = {"user_input": "user", "model_output": "assistant", "system_input": "system"}
_CALL_DETAILS = ("arguments", "server_name", "search_type", "retrieval_type")


def _blocks(content: object) -> list[Json]:
    """Content may be a string, a block or a list of blocks."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [content] if isinstance(content, dict) else wire.objects(content)


def media(block: Json, kind: str) -> Part:
    if uri := wire.text(block.get("uri")):
        return parts.uri(uri, block.get("mime_type"), kind)
    return parts.blob(block.get("data"), block.get("mime_type"), kind)


def _content(block: Json) -> list[Part]:
    kind = wire.text(block.get("type"))
    if isinstance(ready := block.get(READY), Ready):
        return [ready.part]
    if kind == "text":
        return [parts.text(text)] if (text := block.get("text")) and isinstance(text, str) else []
    return [media(block, kind)] if kind and kind in MEDIA else [parts.unknown(PROVIDER, kind)]


def _result_parts(result: Any) -> list[Part] | None:
    """The parts of a tool's result, if it is content blocks rather than a plain value."""
    blocks = result.get("items") if isinstance(result, dict) and len(result) == 1 else result
    if not (blocks and isinstance(blocks, list)):
        return None
    is_content = all(wire.obj(block).get("type") in ("text", *MEDIA) for block in blocks)
    return [part for block in blocks for part in _content(block)] if is_content else None


def _parts(block: Json) -> list[Part]:
    kind = wire.code(block.get("type")) or ""
    if kind == "thought":
        summary = (part for item in _blocks(block.get("summary")) for part in _content(item))
        return [parts.reasoning(part["content"]) if part["type"] == "text" else part for part in summary]
    if kind == "function_call":
        return [parts.tool_call(block.get("id"), block.get("name"), block.get("arguments"))]
    if kind.endswith("_call"):
        tool = kind.removesuffix("_call")
        details = {field: block[field] for field in _CALL_DETAILS if block.get(field) is not None}
        name = wire.text(block.get("name")) or tool
        return [parts.server_tool_call(block.get("id"), name, {**details, "type": tool})]
    if not kind.endswith("_result"):
        return _content(block)
    call_id, result = block.get("call_id"), block.get("result")
    content = _result_parts(result)
    if kind == "function_result":
        return [parts.tool_response(call_id, result) if content is None else parts.tool_result(call_id, content)]
    outcome = {"result": result if content is None else content, "is_error": block.get("is_error")}
    details = {field: value for field, value in outcome.items() if value is not None}
    return [parts.server_tool_response(call_id, kind.removesuffix("_result"), details)]


def _turns(items: object, default_role: str) -> Iterator[tuple[str, list[Part]]]:
    loose: list[Part] = []  # Content blocks outside any step or turn make one message.
    for item in _blocks(items):
        kind = wire.text(item.get("type")) or ""
        if kind in _SPEAKERS or (not kind and "content" in item):
            role, blocks = _SPEAKERS.get(kind) or role_of(item.get("role")), _blocks(item.get("content"))
        elif kind == "thought" or kind.endswith(("_call", "_result")):
            role, blocks = "tool" if kind == "function_result" else "assistant", [item]
        else:
            loose += _content(item)
            continue
        if loose:
            yield default_role, loose
            loose = []
        yield role, [part for block in blocks for part in _parts(block)]
    if loose:
        yield default_role, loose


def input_messages(request: Json) -> list[Message]:
    return conversation(_turns(request.get("input"), "user"))


def output_steps(interaction: Json) -> list[Json]:
    """A stored interaction lists what it was given before what it made."""
    steps = wire.objects(interaction.get("steps") or interaction.get("outputs"))
    inputs = [at for at, step in enumerate(steps) if step.get("type") in ("user_input", "function_result")]
    return steps[inputs[-1] + 1 :] if inputs else steps


def output_messages(interaction: Json) -> list[Message]:
    turns = _turns(output_steps(interaction), "assistant")
    output = joined([part for role, made in turns if role == "assistant" for part in made])
    return [{"role": "assistant", "parts": output}] if output else []


def system_instructions(interaction: Json) -> list[Part]:
    return [part for block in _blocks(interaction.get("system_instruction")) for part in _content(block)]


def tool_definitions(interaction: Json) -> list[ToolDefinition]:
    return [
        parts.function_tool(tool.get("name"), tool.get("description"), tool.get("parameters"))
        if tool.get("type") == "function"
        else parts.other_tool(PROVIDER, tool.get("type"), tool.get("name"))
        for tool in wire.objects(interaction.get("tools"))
    ]
