"""The messages and tools of OpenAI's Chat Completions format, in the conventions' shapes."""

from collections.abc import Callable
from typing import cast

from genaitrace.content import parts
from genaitrace.content.parts import Message, Part, ToolDefinition
from genaitrace.formats import wire
from genaitrace.formats.draft import Reduced
from genaitrace.formats.wire import Json
from genaitrace.jsontext import value_or_text

PROVIDER = "openai"
_ROLES = {"developer": "system", "function": "tool"} | {role: role for role in ("system", "user", "assistant", "tool")}
_BESIDES_CONTENT = frozenset(
    (
        "reasoning_content",
        "reasoning",
        "reasoning_details",
        "executed_tools",
        "annotations",
        "refusal",
        "images",
        "audio",
    )
)


def role_of(value: object, default: str) -> str:
    if type(value) is str and value in _ROLES:
        return _ROLES[value]
    role = wire.code(value) or default
    return _ROLES.get(role, role)


def transcription(content: str) -> Part:
    return {"type": "transcription", "content": content}


def media(source: object, modality: str | None) -> list[Part]:
    """Media given as a URL, or as an object with a URL, inline data or the id of an uploaded file."""
    fields = {"url": source} if isinstance(source, str) else wire.obj(source)
    extension = wire.text(fields.get("format")) or (wire.text(fields.get("filename")) or "").rpartition(".")[2]
    mime_type = parts.mime_type_of(extension) if extension else None
    if data := fields.get("file_data") or fields.get("data"):
        # OpenRouter takes a URL in place of a file's data.
        if isinstance(data, str) and data.startswith(("https://", "http://")):
            return [parts.uri(data, mime_type, modality)]
        return [parts.blob(data, mime_type, modality)]
    for key in ("url", "image_url", "file_url"):
        if url := wire.text(fields.get(key)):
            # Some vendors take bare base64 in place of a URL.
            return [(parts.uri if ":" in url[:64] else parts.blob)(url, mime_type, modality)]
    if file_id := wire.text(fields.get("file_id")) or wire.text(fields.get("id")):
        return [parts.file(file_id, mime_type, modality)]
    return []


def flattened(annotation: Json) -> Json:
    """Chat Completions nests a citation's fields under its type."""
    return annotation | wire.obj(annotation.get("url_citation"))


def thinking_text(block: Json) -> str:
    """The text of a `thinking` block, which Mistral nests in blocks of its own."""
    thinking = block.get("thinking")
    return thinking if isinstance(thinking, str) else _joined(thinking, "text")


def reasoning_text(message: Json) -> str:
    """Vendors have three fields for reasoning, and some fill two of them with the same text."""
    for key in ("reasoning_content", "reasoning"):
        if (text := message.get(key)) and isinstance(text, str):
            return text
    details = message.get("reasoning_details")
    return _joined(details, "text", "summary") if details else ""


def _joined(blocks: object, *keys: str) -> str:
    return "".join(text for block in wire.objects(blocks) for key in keys if (text := wire.text(block.get(key))))


_MEDIA = {
    "image_url": "image",
    "input_audio": "audio",
    "audio_url": "audio",
    "video_url": "video",
    "document_url": "document",
    "file": None,
}


def block_parts(block: Json) -> list[Part]:
    if isinstance(block, Reduced):
        return [cast("Part", dict(block))]
    kind = wire.text(block.get("type")) or "text"
    if kind in ("text", "refusal"):
        return parts.worded(parts.text, block.get(kind))
    if kind == "thinking":
        return parts.worded(parts.reasoning, thinking_text(block))
    return (kind in _MEDIA and media(block.get(kind), _MEDIA[kind])) or [parts.unknown(PROVIDER, kind)]


def content_parts(content: object, read_block: Callable[[Json], list[Part]] = block_parts) -> list[Part]:
    """The parts of content that is a string or a list of blocks."""
    if not isinstance(content, (list, tuple)):
        return parts.worded(parts.text, content)
    found: list[Part] = []
    for item in content:
        found += read_block(item) if isinstance(item, dict) else parts.worded(parts.text, item)
    return found


def tool_output(call_id: object, output: object, read_block: Callable[[Json], list[Part]] = block_parts) -> Part:
    if isinstance(output, (list, tuple)):
        return parts.tool_result(call_id, content_parts(output, read_block))
    return parts.tool_response(call_id, output)


def called(call: Json) -> tuple[object, object]:
    """The name and arguments of a call to a function or to a custom tool. Snowflake sends both, one of them blank."""
    if "custom" in call and ((custom := wire.obj(call["custom"])).get("name") or custom.get("input")):
        return custom.get("name"), custom.get("input")
    function = wire.obj(call.get("function"))
    return function.get("name"), function.get("arguments")


def _executed_tool(tool: Json) -> list[Part]:
    """A tool that Groq ran."""
    kind, arguments = wire.code(tool.get("type")) or "unknown", wire.text(tool.get("arguments"))
    found = [parts.server_tool_call(None, kind, {"arguments": value_or_text(arguments)} if arguments else {})]
    if output := wire.text(tool.get("output")):
        found.append(parts.server_tool_response(None, kind, {"output": output}))
    return found


def _said(message: Json) -> list[Part]:
    """All of a message but its tool calls."""
    found = parts.worded(parts.reasoning, reasoning_text(message))
    for tool in wire.objects(message.get("executed_tools")):
        found += _executed_tool(tool)
    found += content_parts(message.get("content"))
    if annotations := message.get("annotations"):
        parts.cite(found, [flattened(annotation) for annotation in wire.objects(annotations)])
    found += parts.worded(parts.text, message.get("refusal"))
    found += content_parts(wire.objects(message.get("images")))
    if audio := wire.obj(message.get("audio")):
        sound = audio.get("data")
        found += block_parts(sound) if isinstance(sound, Reduced) else media(audio, "audio")
        found += parts.worded(transcription, audio.get("transcript"))
    return found


def _spoken_parts(message: Json) -> list[Part]:
    if not _BESIDES_CONTENT.isdisjoint(message) and any(map(message.get, _BESIDES_CONTENT)):
        found = _said(message)
    else:
        found = content_parts(content) if (content := message.get("content")) else []
    for call in wire.objects(message.get("tool_calls")):
        name, arguments = called(call)
        found.append(parts.tool_call(call.get("id"), name, arguments))
    if "function_call" in message and (legacy := wire.obj(message["function_call"])).get("name"):
        found.append(parts.tool_call(None, legacy["name"], legacy.get("arguments")))
    return found


def _message(message: Json, default_role: str) -> Message:
    role, content = message.get("role"), message.get("content")
    if len(message) == 2 and type(content) is str and content and role in ("user", "assistant", "system"):
        return {"role": role, "parts": [{"type": "text", "content": content}]}  # Most of any long history.
    role = role_of(role, default_role)
    if role == "tool":
        return {"role": role, "parts": [tool_output(message.get("tool_call_id"), content)]}
    result: Message = {"role": role, "parts": _spoken_parts(message)}
    if "name" in message and (name := wire.text(message["name"])):
        result["name"] = name
    return result


def input_messages(body: Json) -> list[Message]:
    return [_message(message, "user") for message in wire.objects(body.get("messages"))]


def output_messages(body: Json) -> list[Message]:
    choices = wire.objects(body.get("choices"))
    return [_message(message, "assistant") for choice in choices if isinstance(message := choice.get("message"), dict)]


def tool_definition(tool: Json) -> ToolDefinition:
    """Chat Completions nests a tool's fields under its type, and Responses does not."""
    kind = wire.text(tool.get("type")) or "function"
    fields = wire.obj(tool.get(kind)) or tool
    if kind == "function":
        return parts.function_tool(fields.get("name"), fields.get("description"), fields.get("parameters"))
    return parts.other_tool(PROVIDER, kind, fields.get("name") or fields.get("server_label"))


def tool_definitions(body: Json) -> list[ToolDefinition]:
    return [tool_definition(tool) for key in ("tools", "functions") if key in body for tool in wire.objects(body[key])]
