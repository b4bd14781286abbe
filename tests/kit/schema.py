"""Checks captured content against the types that the core declares for it."""

import json
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from genaitrace import names
from genaitrace.content.parts import Message, Part, ToolDefinition

_SHAPES = {
    names.INPUT_MESSAGES: list[Message],
    names.OUTPUT_MESSAGES: list[Message],
    names.SYSTEM_INSTRUCTIONS: list[Part],
    names.TOOL_DEFINITIONS: list[ToolDefinition],
}
# `Part` is one type for all kinds of part, so it cannot say what each kind must have.
_NEEDS = {
    "text": {"content"},
    "reasoning": {"content"},
    "tool_call": {"name"},
    "tool_call_response": {"response"},
    "server_tool_call": {"name", "server_tool_call"},
    "server_tool_call_response": {"server_tool_call_response"},
    "blob": {"modality"},
    "file": {"modality", "file_id"},
    "uri": {"modality", "uri"},
}
_fields = cache(get_type_hints)


def check_content(source):
    """Validate what a span or an event has captured. It must have captured something."""
    captured = {name: source.attributes[name] for name in _SHAPES if name in source.attributes}
    assert captured, "No content was captured."
    for name, value in captured.items():
        check(json.loads(value if isinstance(value, str) else json.dumps(value, default=dict)), _SHAPES[name], name)


def check(value, shape, where="value"):
    """Validate plain data against a type, such as `list[Message]`."""
    if shape is Any:
        return
    kind = dict if is_typeddict(shape) else get_origin(shape) or shape
    assert type(value) is kind, f"{where} should be a {kind.__name__}, not {value!r}"
    if kind is list:
        for index, item in enumerate(value):
            check(item, get_args(shape)[0], f"{where}[{index}]")
    elif is_typeddict(shape):
        fields = _fields(shape)
        required = shape.__required_keys__ | (_NEEDS.get(value.get("type"), set()) if shape is Part else set())
        assert required <= value.keys(), f"{where} lacks {sorted(required - value.keys())}"
        assert value.keys() <= fields.keys(), f"{where} has unknown keys {sorted(value.keys() - fields.keys())}"
        for key, item in value.items():
            check(item, fields[key], f"{where}.{key}")
