"""The items of the Responses API, in the conventions' shapes."""

from collections.abc import Callable
from typing import Any

from genaitrace.content import parts
from genaitrace.content.parts import Message, Part, ToolDefinition
from genaitrace.formats import openai_chat_content as chat
from genaitrace.formats import wire
from genaitrace.formats.draft import Reduced
from genaitrace.formats.wire import Json
from genaitrace.jsontext import value_or_text

_TEXT = ("input_text", "output_text", "summary_text", "reasoning_text")
_MEDIA = {
    "input_image": "image",
    "image": "image",
    "computer_screenshot": "image",
    "input_audio": "audio",
    "output_audio": "audio",
    "input_video": "video",
    "input_file": None,
}

# The fields that say what a tool was asked to do. Only named fields are recorded, since others may hold credentials.
_CALLS = {
    "function_call": ("arguments",),
    "custom_tool_call": ("input",),
    "computer_call": ("action", "actions"),
    "local_shell_call": ("action",),
    "apply_patch_call": ("operation",),
    "shell_call": ("action",),
    "tool_search_call": ("arguments",),
    "web_search_call": ("action",),
    "file_search_call": ("queries",),
    "code_interpreter_call": ("code",),
    "image_generation_call": ("action", "revised_prompt"),
    "mcp_call": ("server_label", "arguments"),
    "mcp_approval_request": ("server_label", "arguments"),
    "mcp_list_tools": ("server_label",),
    "multi_agent_call": ("action", "arguments"),
    "video_metadata_call": ("file_id", "video_id"),
    "video_read_call": ("file_id", "video_id", "start_seconds", "end_seconds"),
    "clock_call": (),
    "program": ("code",),
}
_CLIENT_TOOLS = ("function", "custom_tool", "computer", "local_shell", "apply_patch")
_RESULTS = {f"{kind}_output" for kind in _CALLS} | {"tool_search_output", "mcp_approval_response"}


def block_parts(block: Json) -> list[Part]:
    kind = wire.text(block.get("type"))
    if kind in _TEXT:
        return parts.cite(parts.worded(parts.text, block.get("text")), block.get("annotations"))
    if kind in _MEDIA and (found := chat.media(block.get(kind) or block.get("source") or block, _MEDIA[kind])):
        return found
    return chat.block_parts(block)


def _kind(item: Json) -> str:
    return wire.text(item.get("type")) or ("message" if "role" in item or "content" in item else "item_reference")


def _tool(kind: str) -> str:
    return kind.removesuffix("_output").removesuffix("_call")


def _run_by_client(kind: str, item: Json) -> bool:
    if kind == "shell_call":
        return wire.text(wire.obj(item.get("environment")).get("type")) in (None, "local")
    return _tool(kind) in _CLIENT_TOOLS or item.get("execution") == "client"


def awaits_client(item: Json) -> bool:
    """Whether it is a call to a tool that the application runs."""
    return (kind := _kind(item)) in _CALLS and _run_by_client(kind, item)


def _blocks(value: object) -> object:
    """A result, with any media in it reduced to parts."""
    if isinstance(value, dict) and wire.text(value.get("type")) in _MEDIA:
        return block_parts(value)
    if isinstance(value, (list, tuple)):
        return [part for block in value for part in (block_parts(block) if _is_block(block) else [block])]
    return value


def _is_block(value: object) -> bool:
    return isinstance(value, dict) and wire.text(value.get("type")) in (*_TEXT, *_MEDIA)


def _tool_names(tools: object) -> list[str]:
    return [tool["name"] for tool in tool_definitions({"tools": tools})]


_OUTCOMES: dict[str, Callable[[Any], object]] = {
    "output": _blocks,
    "outputs": _blocks,
    "results": _blocks,
    "result": _blocks,
    "error": _blocks,
    "approve": _blocks,
    "tools": _tool_names,
}


def _outcome(kind: str, item: Json) -> Json:
    outcome = {key: read(item[key]) for key, read in _OUTCOMES.items() if item.get(key) not in (None, "", [])}
    if kind == "image_generation_call" and "result" in outcome:
        outcome["result"] = parts.blob(item["result"], parts.mime_type_of(item.get("output_format")), "image")
    return outcome


def _call_parts(kind: str, item: Json) -> list[Part]:
    call_id, tool = item.get("call_id") or item.get("id"), _tool(kind)
    name = wire.text(item.get("name")) or tool
    details = {key: item[key] for key in _CALLS[kind] if item.get(key) is not None}
    if _run_by_client(kind, item):
        return [parts.tool_call(call_id, name, details if len(details) > 1 else next(iter(details.values()), None))]
    if isinstance(details.get("arguments"), str):
        details["arguments"] = value_or_text(details["arguments"])
    found = [parts.server_tool_call(call_id, name, {**details, "type": tool})]
    if outcome := _outcome(kind, item):
        found.append(parts.server_tool_response(call_id, tool, outcome))
    return found


def result_part(item: Json, hosted: bool = False) -> Part:
    """What a tool gave back. `hosted` says that the provider ran it."""
    kind, output = _kind(item), item.get("output")
    call_id = item.get("call_id") or item.get("approval_request_id") or item.get("id")
    if hosted:
        return parts.server_tool_response(call_id, _tool(kind), _outcome(kind, item))
    if _tool(kind) in ("function", "custom_tool"):
        return chat.tool_output(call_id, output, block_parts)
    return parts.tool_response(call_id, _outcome(kind, item) if output is None else _blocks(output))


def _reasoning_parts(item: Json) -> list[Part]:
    found = chat.content_parts(item.get("summary"), block_parts) + chat.content_parts(item.get("content"), block_parts)
    return [parts.reasoning(part["content"]) for part in found if part["type"] in ("text", "reasoning")]


def item_parts(item: Json) -> list[Part]:
    """The parts of a message, or of an item that the model or the provider made."""
    kind = _kind(item)
    if isinstance(item, Reduced):
        return chat.block_parts(item)
    if kind in ("message", "agent_message"):
        return chat.content_parts(item.get("content"), block_parts)
    if kind == "reasoning":
        return _reasoning_parts(item)
    if kind in _CALLS:
        return _call_parts(kind, item)
    if kind in _RESULTS:
        return [result_part(item, hosted=True)]
    if kind == "compaction":
        return [{"type": kind, "id": item_id} if (item_id := wire.text(item.get("id"))) else {"type": kind}]
    return [parts.unknown(chat.PROVIDER, kind)]


def input_messages(body: Json) -> list[Message]:
    """The items of one turn of the assistant form one message, as they do in the other APIs."""
    if isinstance(given := body.get("input"), str):
        return [{"role": "user", "parts": parts.worded(parts.text, given)}]
    messages: list[Message] = []
    hosted_calls: set[str] = set()
    for item in wire.objects(given):
        kind, call_id = _kind(item), wire.text(item.get("call_id"))
        if kind in _RESULTS and call_id not in hosted_calls and item.get("execution") != "server":
            messages.append({"role": "tool", "parts": [result_part(item)]})
            continue
        if call_id and not _run_by_client(kind, item):
            hosted_calls.add(call_id)
        role = chat.role_of(item.get("role"), "user" if kind == "message" else "assistant")
        parts.add_turn(messages, role, item_parts(item))
    return messages


def output_messages(body: Json) -> list[Message]:
    # A compacted response starts by repeating the user's messages, which are not output.
    items = [item for item in wire.objects(body.get("output")) if wire.text(item.get("role")) in (None, "assistant")]
    return [{"role": "assistant", "parts": [part for item in items for part in item_parts(item)]}] if items else []


def instructions(body: Json) -> list[Part]:
    """A string in a request; a stored response may list the items of its prompt template instead."""
    given = body.get("instructions")
    found = (part for item in wire.objects(given) for part in item_parts(item))
    return parts.worded(parts.text, given) or [part for part in found if part["type"] == "text"]


def tool_definitions(body: Json) -> list[ToolDefinition]:
    """The tools in a namespace are listed in its place, since calls name them and not it."""
    groups = (
        wire.objects(tool.get("tools")) if tool.get("type") == "namespace" else [tool]
        for tool in wire.objects(body.get("tools"))
    )
    return [chat.tool_definition(tool) for group in groups for tool in group]


def _variable(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return next((part.get("content", part) for part in block_parts(value)), "")


def prompt_variables(body: Json) -> Json:
    variables = wire.obj(wire.obj(body.get("prompt")).get("variables"))
    return {name: _variable(value) for name, value in variables.items()}
