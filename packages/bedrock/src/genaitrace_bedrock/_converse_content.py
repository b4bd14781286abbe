"""The messages and tools of the Converse format. A block is an object with one field, which names its kind."""

from collections.abc import Callable
from typing import Any

from genaitrace.content import parts
from genaitrace.content.parts import Message, Part, ToolDefinition
from genaitrace.formats import wire
from genaitrace.formats.wire import Json
from genaitrace_bedrock._vocabulary import PROVIDER

# The formats whose MIME type the standard library lacks, or knows only where the system has a table.
_MIME_TYPES = {
    "md": "text/markdown",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "three_gp": "video/3gpp",
    "mkv": "video/x-matroska",
    "flv": "video/x-flv",
    "wmv": "video/x-ms-wmv",
    "mpg": "video/mpeg",
    "mp3": "audio/mpeg",
}


def _media(modality: str, block: Json) -> list[Part]:
    source, extension = wire.obj(block.get("source")), wire.code(block.get("format"))
    mime_type = _mime_type(modality, extension) if extension else None
    if location := wire.text(wire.obj(source.get("s3Location")).get("uri")):
        return [parts.uri(location, mime_type, modality)]
    if wire.objects(source.get("content")):
        return _texts(source["content"])
    text = wire.text(source.get("text"))
    part = parts.blob(text.encode(errors="replace") if text else source.get("bytes"), mime_type, modality)
    if size := wire.positive(block.get("size")):  # A streamed image is measured, not kept.
        part["size"] = size
    return [part]


def _mime_type(modality: str, extension: str) -> str | None:
    known = _MIME_TYPES.get(extension)
    if modality == "document":
        return known or parts.mime_type_of(extension)
    return known if known and known.startswith(modality) else f"{modality}/{extension}"


def _reasoning(block: Json) -> list[Part]:
    return parts.worded(parts.reasoning, wire.obj(block.get("reasoningText")).get("text"))


def _tool_use(block: Json) -> list[Part]:
    call = parts.tool_call(block.get("toolUseId"), block.get("name"), block.get("input"))
    if block.get("type") == "server_tool_use":
        return [parts.server_tool_call(call.get("id"), call["name"], {"arguments": call.get("arguments")})]
    return [call]


def is_json(item: Json) -> bool:
    """A null is the tool's result only when nothing stands beside it."""
    return "json" in item and (item["json"] is not None or len(item) == 1)


def _tool_result(block: Json) -> list[Part]:
    call_id, items = block.get("toolUseId"), wire.objects(block.get("content"))
    if not any(map(is_json, items)):
        return [parts.tool_result(call_id, _parts(items, _INNER_READERS) or [parts.text("")])]
    values: list[Any] = []
    for item in items:
        values += [item["json"]] if is_json(item) else _parts([item], _INNER_READERS)
    return [parts.tool_response(call_id, values[0] if len(values) == 1 else values)]


def _server_tool_result(block: Json) -> list[Part]:
    response = {"content": _tool_result(block)[0]["response"]}
    return [parts.server_tool_response(block.get("toolUseId"), wire.code(block.get("type")) or "toolResult", response)]


def _texts(blocks: object) -> list[Part]:
    return [part for block in wire.objects(blocks) for part in parts.worded(parts.text, block.get("text"))]


def _guarded(block: Json) -> list[Part]:
    return _media("image", wire.obj(block["image"])) if wire.obj(block.get("image")) else _texts([block.get("text")])


Readers = dict[str, Callable[[Json], list[Part]]]
_INNER_READERS: Readers = {
    "image": lambda block: _media("image", block),
    "video": lambda block: _media("video", block),
    "audio": lambda block: _media("audio", block),
    "document": lambda block: _media("document", block),
    "searchResult": lambda block: _texts(block.get("content")),
    "citationsContent": lambda block: _texts(block.get("content")),
    "guardContent": _guarded,
    "reasoningContent": _reasoning,
    "cachePoint": lambda _: [],
}
_READERS: Readers = {**_INNER_READERS, "toolUse": _tool_use, "toolResult": _tool_result}
# A result in the model's own turn comes from a tool that Bedrock ran.
_ASSISTANT_READERS: Readers = {**_READERS, "toolResult": _server_tool_result}


def _parts(blocks: object, readers: Readers = _READERS) -> list[Part]:
    found: list[Part] = []
    for block in blocks if isinstance(blocks, (list, tuple)) else ():
        for kind, value in block.items() if isinstance(block, dict) else ():
            if kind == "text":
                if value and isinstance(value, str):  # Most of any long history, so it is spared the calls.
                    found.append({"type": "text", "content": value})
            elif kind in readers:
                found += readers[kind](wire.obj(value))
            elif value is not None:
                # botocore gives a kind that is newer than itself as {"SDK_UNKNOWN_MEMBER": {"name": kind}}.
                name = wire.obj(value).get("name") if kind == "SDK_UNKNOWN_MEMBER" else kind
                found.append(parts.unknown(PROVIDER, name))
    return found


def messages_of(turns: object) -> list[Message]:
    messages: list[Message] = []
    for turn in wire.objects(turns):
        if (role := turn.get("role")) not in ("user", "assistant") or type(role) is not str:
            role = wire.code(role) or "user"
        readers = _ASSISTANT_READERS if role == "assistant" else _READERS
        parts.add_turn(messages, role, _parts(turn.get("content"), readers))
    return messages


def system_instructions(body: Json) -> list[Part]:
    return _parts(body["system"]) if "system" in body else []


def input_messages(body: Json) -> list[Message]:
    return messages_of(body.get("messages"))


def output_messages(body: Json) -> list[Message]:
    blocks = wire.obj(wire.obj(body.get("output")).get("message")).get("content")
    return [{"role": "assistant", "parts": _parts(blocks, _ASSISTANT_READERS)}] if isinstance(blocks, list) else []


def tool_definitions(body: Json) -> list[ToolDefinition]:
    definitions = []
    for tool in wire.objects(wire.obj(body["toolConfig"]).get("tools")) if "toolConfig" in body else ():
        for kind, value in tool.items():
            spec = wire.obj(value)
            if kind == "toolSpec":
                schema = wire.obj(spec.get("inputSchema")).get("json")
                definitions.append(parts.function_tool(spec.get("name"), spec.get("description"), schema))
            elif kind != "cachePoint":
                definitions.append(parts.other_tool(PROVIDER, kind, spec.get("name")))
    return definitions


def prompt_variables(body: Json) -> Json:
    if "promptVariables" not in body:
        return {}
    return {name: wire.obj(value).get("text") for name, value in wire.obj(body["promptVariables"]).items()}
