"""The conventions' shapes for messages and tools, and the functions with which mappers build them."""

import mimetypes
import re
from collections.abc import Callable
from typing import Any, NotRequired, Required, TypedDict

from genaitrace.formats import wire
from genaitrace.jsontext import value_or_text

_DATA_URL = re.compile(r"\s*data:([^,;]{0,255})([^,]{0,255}),", re.IGNORECASE)
_USERINFO_QUERY_FRAGMENT = re.compile(r"(?<=://)[^/?#]*@|[?#].*", re.DOTALL)

CITATION_TEXTS = ("type", "cited_text", "title", "document_title", "filename", "file_id", "url", "source")
CITATION_NUMBERS = (
    *("index", "document_index", "search_result_index"),
    *(f"{end}_{unit}" for unit in ("index", "char_index", "block_index", "page_number") for end in ("start", "end")),
)


class Part(TypedDict, total=False):
    type: Required[str]
    content: str
    citations: list[dict[str, Any]]
    id: str
    name: str
    arguments: Any
    response: Any
    server_tool_call: dict[str, Any]
    server_tool_call_response: dict[str, Any]
    modality: str
    mime_type: str
    size: int
    file_id: str
    uri: str


class Message(TypedDict):
    role: str
    parts: list[Part]
    name: NotRequired[str]


class ToolDefinition(TypedDict):
    type: str
    name: str
    description: NotRequired[str]
    parameters: NotRequired[dict[str, Any]]


def text(content: str) -> Part:
    return {"type": "text", "content": content}


def reasoning(content: str) -> Part:
    return {"type": "reasoning", "content": content}


def worded(build: Callable[[str], Part], value: object) -> list[Part]:
    """The part for this text, or none if it is empty."""
    return [build(value)] if value and isinstance(value, str) else []


def add_turn(messages: list[Message], role: str, found: list[Part]) -> None:
    """Add a turn to a history. Tool results go in messages of their own, and the assistant's turns run together."""
    last = messages[-1] if role in ("assistant", "tool") and messages and messages[-1]["role"] == role else None
    if last is None and not found:
        messages.append({"role": role, "parts": []})
    for part in found:
        speaker = "tool" if part["type"] == "tool_call_response" else role
        if last is not None and last["role"] == speaker:
            last["parts"].append(part)
        else:
            last = {"role": speaker, "parts": [part]}
            messages.append(last)


def citation(given: dict[str, Any]) -> dict[str, Any]:
    """What a text rests on, under the provider's names. Only named fields are kept, since others hold ciphertext."""
    kept: dict[str, Any] = {"type": "unknown"}
    kept |= {name: words for name in CITATION_TEXTS if (words := wire.text(given.get(name)))}
    kept |= {name: place for name in CITATION_NUMBERS if (place := wire.count(given.get(name))) is not None}
    if "url" in kept:
        kept["url"] = without_credentials(kept["url"])
    if "://" in kept.get("source", ""):
        kept["source"] = without_credentials(kept["source"])
    return kept


def cite(found: list[Part], citations: object) -> list[Part]:
    """`found`, with the wire's list of citations, if it has any, on the first text part."""
    if citations and (sources := wire.objects(citations)):
        for part in found:
            if part["type"] == "text":
                part["citations"] = [citation(source) for source in sources]
                break
    return found


def _identified(part: Part, call_id: object) -> Part:
    if call_id and isinstance(call_id, str):
        part["id"] = call_id
    return part


def tool_call(call_id: object, name: object, arguments: object) -> Part:
    """Arguments given as JSON text are recorded as the value that they spell."""
    part: Part = {"type": "tool_call", "name": name if isinstance(name, str) else ""}
    if arguments is not None:
        part["arguments"] = value_or_text(arguments) if isinstance(arguments, str) else arguments
    return _identified(part, call_id)


def tool_response(call_id: object, response: object) -> Part:
    """A JSON object or array sent as text is recorded as a value, as on the wires that can send one."""
    if isinstance(response, str) and response.startswith(("{", "[")):
        response = value_or_text(response)
    return _identified({"type": "tool_call_response", "response": response}, call_id)


def tool_result(call_id: object, parts: list[Part]) -> Part:
    """A tool's response that the wire holds as blocks. Text alone is recorded as a string, as other wires send it."""
    only_text = len(parts) == 1 and parts[0]["type"] == "text"
    return tool_response(call_id, parts[0]["content"] if only_text else parts)


def server_tool_call(call_id: object, name: str, details: dict[str, Any]) -> Part:
    """A tool that the provider runs. `details` are named fields only: never headers, tokens or inline media."""
    call = {**details, "type": wire.text(details.get("type")) or name}
    return _identified({"type": "server_tool_call", "name": name, "server_tool_call": call}, call_id)


def server_tool_response(call_id: object, kind: str, details: dict[str, Any]) -> Part:
    response = {**details, "type": kind}
    return _identified({"type": "server_tool_call_response", "server_tool_call_response": response}, call_id)


def modality_of(mime_type: object) -> str:
    family = mime_type.partition("/")[0].lower() if isinstance(mime_type, str) else ""
    return family if family in ("image", "audio", "video") else "document"


def mime_type_of(extension: object) -> str | None:
    """The MIME type for a format that the wire names like a file extension, such as `png`."""
    return mimetypes.guess_type(f"file.{extension}", strict=False)[0]


def _media(kind: str, modality: str | None, mime_type: object) -> Part:
    part: Part = {"type": kind, "modality": modality or modality_of(mime_type)}
    if mime_type and isinstance(mime_type, str):
        part["mime_type"] = mime_type
    return part


def blob(data: object, mime_type: object = None, modality: str | None = None) -> Part:
    """Inline media, given as bytes, base64 or a data URL. Only its size in bytes is kept."""
    start, is_base64 = 0, True
    if isinstance(data, str) and (header := _DATA_URL.match(data)):
        start, is_base64, mime_type = header.end(), "base64" in header[2].lower(), header[1] or mime_type
    part = _media("blob", modality, mime_type)
    if isinstance(data, str):
        length = len(data) - start
        part["size"] = (length - data[-2:].count("=")) * 3 // 4 if is_base64 else length
    elif isinstance(data, bytes | bytearray | memoryview):
        part["size"] = len(data)
    return part


def uri(url: str, mime_type: object = None, modality: str | None = None) -> Part:
    """Media at a URL, without the parts of a URL in which credentials travel. A data URL gives a blob."""
    if _DATA_URL.match(url):
        return blob(url, mime_type, modality)
    part = _media("uri", modality, mime_type)
    part["uri"] = without_credentials(url)
    return part


def file(file_id: str, mime_type: object = None, modality: str | None = None) -> Part:
    part = _media("file", modality, mime_type)
    part["file_id"] = file_id
    return part


def unknown(provider: str, kind: object) -> Part:
    """A part that the conventions have no shape for, noted by its type alone."""
    return {"type": f"{provider}.{wire.code(kind) or 'unknown'}"}


def without_credentials(url: str) -> str:
    return _USERINFO_QUERY_FRAGMENT.sub("", url)


def function_tool(name: object, description: object, parameters: object) -> ToolDefinition:
    tool: ToolDefinition = {"type": "function", "name": name if isinstance(name, str) else ""}
    if isinstance(description, str):
        tool["description"] = description
    if isinstance(parameters, dict):
        tool["parameters"] = parameters
    return tool


def other_tool(provider: str, kind: object, name: object = None) -> ToolDefinition:
    """A tool that is not a function. Its configuration is left out, since it may hold credentials."""
    label = wire.code(kind) or "unknown"
    return {"type": f"{provider}.{label}", "name": wire.text(name) or label}
