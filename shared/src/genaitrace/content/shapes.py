"""The shape of each content attribute: what redaction and truncation leave standing, and what other data becomes."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import orjson

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.marks import MARK
from genaitrace.formats import wire


class Shape(NamedTuple):
    kind: Literal["free", "schema", "text", "number", "list", "record"]
    words: frozenset[str] = frozenset()
    """Strings that belong to the format in this place, and so cannot be anybody's data."""
    item: "Shape | None" = None
    mark: Any = MARK
    """Stands for the items of a list that were left out."""
    newest_first: bool = False
    fields: Mapping[str, "Shape"] = {}
    complete: Callable[[Any], dict[str, Any]] = dict
    """Makes a record, with every field that it must have, from any plain data."""
    needs: frozenset[str] | None = frozenset()
    """The fields that truncation must keep. `None` means all."""


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


FREE, TEXT, _NUMBER = Shape("free"), Shape("text"), Shape("number")
_SCHEMA = Shape(
    "schema",
    _words(
        "$defs $ref $schema additionalProperties allOf anyOf const default definitions description enum examples "
        "exclusiveMaximum exclusiveMinimum format items maxItems maxLength maximum minItems minLength minimum not "
        "oneOf pattern properties required title type array boolean integer null number object string"
    ),
)

_CALL = ("id", "name", "arguments")
_PART_DEFAULTS: dict[str, dict[str, Any]] = {
    "text": {"content": ""},
    "reasoning": {"content": ""},
    "transcription": {"content": ""},
    "compaction": {},
    "tool_call": {"name": ""},
    "tool_call_response": {"response": None},
    "server_tool_call": {"name": "", "server_tool_call": {}},
    "server_tool_call_response": {"server_tool_call_response": {}},
    "blob": {"modality": "document"},
    "file": {"modality": "document", "file_id": ""},
    "uri": {"modality": "document", "uri": ""},
}


def _part(value: Any) -> dict[str, Any]:
    if type(value) is not dict or not isinstance(kind := value.get("type"), str):
        return {"type": "text", "content": value}
    if kind == "text" and "content" not in value:
        return {"type": "text", "content": value.get("text") or (MARK if MARK in value else "")}
    if isinstance(uri := value.get("uri"), str):
        value["uri"] = type(uri)(parts.without_credentials(uri))
    return _filled(value, _PART_DEFAULTS.get(kind, {}))


def _filled(record: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    return record | {name: default for name, default in defaults.items() if record.get(name) is None}


def _chat_parts(message: dict[str, Any]) -> list[Any]:
    """Take the parts out of a message in the `role` and `content` form that most chat APIs share."""
    content = message.pop("content", None)
    if "tool_call_id" in message:
        return [{"type": "tool_call_response", "id": message.pop("tool_call_id"), "response": content}]
    calls = [call | wire.obj(call.get("function")) for call in wire.objects(message.pop("tool_calls", None))]
    said = content if type(content) is list else [content] if content != "" else []
    return said + [{"type": "tool_call"} | {name: call.get(name) for name in _CALL if name in call} for call in calls]


def _messages(role: str, newest_first: bool) -> Shape:
    def complete(value: Any) -> dict[str, Any]:
        if type(value) is not dict or not ("role" in value or "parts" in value):
            return {"role": role, "parts": value}
        if "parts" not in value:
            value["parts"] = _chat_parts(value)
        return _filled({name: item for name, item in value.items() if item is not None}, {"role": role, "parts": []})

    roles = Shape("text", _words("system developer user assistant tool"))
    message = Shape("record", fields={"role": roles, "parts": _PARTS, "name": TEXT}, complete=complete, needs=None)
    return Shape("list", item=message, mark={"role": MARK, "parts": []}, newest_first=newest_first)


def _tool(value: Any) -> dict[str, Any]:
    """Only named fields are kept, since the rest of a tool's configuration may hold credentials."""
    if type(value) is not dict:
        return {"type": "function", "name": value or ""}
    kind = value.get("type") or "function"
    if type(value.get("function")) is dict:
        value = value["function"]
    tool = parts.function_tool(value.get("name") or kind, value.get("description"), value.get("parameters"))
    return {**tool, "type": kind}


def _document(value: Any) -> dict[str, Any]:
    return value if type(value) is dict else {"content": value}


def _memory(value: Any) -> dict[str, Any]:
    record = _filled(_document(value), {"content": None})
    if record.get("metadata") is not None and type(record["metadata"]) is not dict:
        record["metadata"] = {"value": record["metadata"]}
    return record


def _typed(value: Any) -> dict[str, Any]:
    return _filled(_document(value), {"type": "unknown"})


_SERVER_TOOL = Shape("record", fields={"type": TEXT}, complete=_typed, needs=_words("type"))
_CITATION = _SERVER_TOOL._replace(
    fields=dict.fromkeys(parts.CITATION_TEXTS, TEXT) | dict.fromkeys(parts.CITATION_NUMBERS, _NUMBER)
)
_PART = Shape(
    "record",
    fields={
        "type": Shape("text", frozenset(_PART_DEFAULTS)),
        "modality": Shape("text", _words("image audio video document")),
        **dict.fromkeys(("content", "id", "name", "mime_type", "file_id", "uri"), TEXT),
        **dict.fromkeys(("arguments", "response"), FREE),
        **dict.fromkeys(("server_tool_call", "server_tool_call_response"), _SERVER_TOOL),
        "citations": Shape("list", item=_CITATION, mark={"type": MARK}),
        "size": _NUMBER,
    },
    complete=_part,
    needs=None,
)
_PARTS = Shape("list", item=_PART, mark=parts.text(MARK))
_TOOL = Shape(
    "record",
    fields={"type": Shape("text", _words("function")), "name": TEXT, "description": TEXT, "parameters": _SCHEMA},
    complete=_tool,
    needs=None,
)
_DOCUMENT = Shape("record", fields={"id": TEXT, "score": _NUMBER, "content": FREE}, complete=_document)
_METADATA = Shape("record", complete=_document)
_MEMORY = Shape("record", fields={**_DOCUMENT.fields, "metadata": _METADATA}, complete=_memory, needs=_words("content"))

SHAPES = {
    names.INPUT_MESSAGES: _messages("user", newest_first=True),
    names.OUTPUT_MESSAGES: _messages("assistant", newest_first=False),
    names.SYSTEM_INSTRUCTIONS: _PARTS,
    names.TOOL_DEFINITIONS: Shape("list", item=_TOOL, mark={"type": MARK, "name": MARK}),
    names.RETRIEVAL_DOCUMENTS: Shape("list", item=_DOCUMENT, mark={"content": MARK}),
    names.MEMORY_RECORDS: Shape("list", item=_MEMORY, mark={"content": MARK}),
    names.PROMPT_VARIABLES: Shape("record", complete=_document),
    names.TOOL_CALL_ARGUMENTS: FREE,
    names.TOOL_CALL_RESULT: FREE,
}
"""Every other content attribute is text."""


def conformed(value: Any, shape: Shape) -> Any:
    """A fresh copy of plain data, which this may change, brought into `shape`."""
    match shape.kind:
        case "text" if not isinstance(value, str):
            return orjson.dumps(value).decode()
        case "number" if type(value) not in (int, float):
            return None
        case "list":
            items = value if type(value) is list else [value]
            return [
                shape.mark if item == MARK else conformed(item, shape.item or FREE)
                for item in items
                if item is not None
            ]
        case "record":
            return {
                name: item if item is None else conformed(item, shape.fields.get(name, FREE))
                for name, item in shape.complete(value).items()
            }
    return value
