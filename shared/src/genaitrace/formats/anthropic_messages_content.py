"""The messages, instructions and tools of Anthropic's Messages format, in the conventions' shapes."""

from collections.abc import Callable
from typing import cast

from genaitrace.content import parts
from genaitrace.content.parts import Message, Part, ToolDefinition
from genaitrace.formats import wire
from genaitrace.formats.draft import Reduced
from genaitrace.formats.wire import Json
from genaitrace.jsontext import value_or_text

_PROVIDER = "anthropic"
_DEEPEST = 6  # Blocks nest, as a document does in a tool's result, but never this far.
# What is kept of a server tool's result. The rest is encrypted, or of no use to a reader.
_RESULT_FIELDS = (
    *("type", "title", "page_age", "text", "stdout", "stderr", "return_code", "file_id", "tool_name", "lines"),
    *("error_code", "error_message"),
)


def system_instructions(request: Json) -> list[Part]:
    return content_parts(request.get("system"))


def input_messages(request: Json) -> list[Message]:
    messages: list[Message] = []
    for message in wire.objects(request.get("messages")):
        parts.add_turn(messages, wire.text(message.get("role")) or "user", content_parts(message.get("content")))
    return messages


def output_messages(reply: Json) -> list[Message]:
    content = reply.get("content")
    if not isinstance(content, (list, str)):
        return []
    found = content_parts(content)
    if cut_off := reply.get("incomplete_content"):
        found += content_parts([_as_if_streamed(block) for block in wire.objects(cut_off)])
    return [{"role": "assistant", "parts": found}]


def tool_definitions(request: Json) -> list[ToolDefinition]:
    return [
        parts.function_tool(tool.get("name"), tool.get("description"), tool.get("input_schema"))
        if tool.get("type") in (None, "custom")
        else parts.other_tool(_PROVIDER, tool["type"], tool.get("name") or tool.get("mcp_server_name"))
        for tool in wire.objects(request.get("tools"))
    ]


def content_parts(content: object, depth: int = 0) -> list[Part]:
    """The parts for a string or a list of blocks."""
    if isinstance(content, str):
        return [parts.text(content)] if content else []
    found: list[Part] = []
    for block in content if depth < _DEEPEST and isinstance(content, (list, tuple)) else ():
        if not isinstance(block, dict):
            continue
        if type(kind := block.get("type")) is not str:
            kind = wire.text(kind) or ""
        if kind == "text" and len(block) == 2 and type(words := block.get("text")) is str and words:
            found.append({"type": "text", "content": words})  # Most of any long history.
        elif read := _BLOCKS.get(kind):
            found += read(block, depth + 1)
        elif type(block) is Reduced:
            found.append(cast(Part, dict(block)))
        elif kind.endswith("_tool_result"):
            found.append(_server_tool_result(kind, block))
        else:
            found.append(parts.unknown(_PROVIDER, kind))
    return found


def to_keep(kind: str, block: Json) -> Json:
    """What a stream's draft holds of a block: a copy, without the files and ciphertext in a server tool's result."""
    return Reduced(_server_tool_result(kind, block)) if kind.endswith("_tool_result") else dict(block)


def _as_if_streamed(block: Json) -> Json:
    kind = (wire.text(block.get("type")) or "").removeprefix("incomplete_")
    return {**block, "type": kind, "id": block.get("tool_use_id"), "input": block.get("partial_json") or {}}


def _text(block: Json, depth: int) -> list[Part]:
    return parts.cite(parts.worded(parts.text, block.get("text")), block.get("citations"))


def _media(block: Json, depth: int) -> list[Part]:
    source, modality = wire.obj(block.get("source")), block["type"]
    kind, mime_type = source.get("type"), source.get("media_type")
    if kind == "base64":
        return [parts.blob(source.get("data"), mime_type, modality)]
    if kind == "text":
        size = len((wire.text(source.get("data")) or "").encode(errors="replace"))
        return [{**parts.blob(None, mime_type, modality), "size": size}]
    if kind == "content":
        return content_parts(source.get("content"), depth)
    if url := wire.text(source.get("url")):
        return [parts.uri(url, mime_type, modality)]
    if file_id := wire.text(source.get("file_id")):
        return [parts.file(file_id, mime_type, modality)]
    return [parts.unknown(_PROVIDER, modality)]


def _upload(block: Json, depth: int) -> list[Part]:
    return [parts.file(file_id)] if (file_id := wire.text(block.get("file_id"))) else []


def _compaction(block: Json, depth: int) -> list[Part]:
    summary = block.get("content")
    return [{"type": "compaction", "content": summary} if isinstance(summary, str) else {"type": "compaction"}]


def _tool_use(block: Json, depth: int) -> list[Part]:
    return [parts.tool_call(block.get("id"), block.get("name"), block.get("input"))]


def _tool_result(block: Json, depth: int) -> list[Part]:
    return [parts.tool_result(block.get("tool_use_id"), content_parts(block.get("content"), depth) or [parts.text("")])]


def _server_tool_use(block: Json, depth: int) -> list[Part]:
    arguments = block.get("input")
    details = {"arguments": value_or_text(arguments) if isinstance(arguments, str) else arguments}
    if block["type"] == "mcp_tool_use":
        details |= {"type": "mcp", "server_name": wire.text(block.get("server_name"))}
    return [parts.server_tool_call(block.get("id"), wire.text(block.get("name")) or "", details)]


def _server_tool_result(kind: str, block: Json) -> Part:
    details = {"content": _result(block.get("content"), 0)}
    if block.get("is_error") is True:
        details["is_error"] = True
    tool = wire.code(kind.removesuffix("_tool_result")) or "unknown"
    return parts.server_tool_response(block.get("tool_use_id"), tool, details)


def _result(value: object, depth: int) -> object:
    if depth > _DEEPEST:
        return None
    if isinstance(value, list):
        return [_result(item, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") in ("image", "document"):
        return _media(value, depth)
    kept = {field: value[field] for field in _RESULT_FIELDS if value.get(field) is not None}
    if url := wire.text(value.get("url")):
        kept["url"] = parts.without_credentials(url)
    if value.get("file_type") in ("image", "pdf"):  # The text editor views such a file as base64.
        modality = "image" if value["file_type"] == "image" else "document"
        kept["content"] = [parts.blob(value.get("content"), modality=modality)]
    elif nested := value.get("content") or value.get("tool_references"):
        kept["content"] = _result(nested, depth + 1)
    return kept


_BLOCKS: dict[str, Callable[[Json, int], list[Part]]] = {
    "text": _text,
    "thinking": lambda block, depth: parts.worded(parts.reasoning, block.get("thinking")),
    "image": _media,
    "document": _media,
    "search_result": lambda block, depth: content_parts(block.get("content"), depth),
    "container_upload": _upload,
    "compaction": _compaction,
    "tool_use": _tool_use,
    "tool_result": _tool_result,
    "server_tool_use": _server_tool_use,
    "mcp_tool_use": _server_tool_use,
}
