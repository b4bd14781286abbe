"""Turns Google's OpenAPI-style schemas into the JSON Schema that the conventions ask for."""

from genaitrace.formats import wire
from genaitrace.formats.wire import Json
from genaitrace_google_genai._spelling import camel

_DEEPEST = 64
_TYPES = frozenset({"string", "number", "integer", "boolean", "array", "object", "null"})
_RENAMED = {"ref": "$ref", "defs": "$defs"}
# These are 64-bit integers, which Google's JSON may write as strings.
_BOUNDS = frozenset(end + unit for end in ("min", "max") for unit in ("Items", "Length", "Properties"))


def json_schema(schema: object, depth: int = 0) -> Json | None:
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return None
    result: Json = {}
    for field, value in schema.items():
        keyword = field if str(field).startswith("$") else camel(str(field))
        keyword = _RENAMED.get(keyword, keyword)
        if (converted := _convert(keyword, value, depth + 1)) is not None:
            result[keyword] = converted
    if result.pop("nullable", None) is True and result.get("type", "null") != "null":
        result["type"] = [result["type"], "null"]
    return result


def _convert(keyword: str, value: object, depth: int) -> object:
    if keyword == "type":
        name = (wire.text(value) or "").lower()
        return name if name in _TYPES else None
    if keyword in ("properties", "$defs"):
        return {name: json_schema(schema, depth) or {} for name, schema in wire.obj(value).items()}
    if keyword == "anyOf":
        return [json_schema(schema, depth) or {} for schema in wire.objects(value)] or None
    if keyword in ("items", "additionalProperties") and not isinstance(value, bool):
        return json_schema(value, depth)
    if keyword == "$ref" and isinstance(value, str):
        return value.replace("#/defs/", "#/$defs/", 1)
    if keyword in _BOUNDS and isinstance(value, str):
        return int(value) if value.isdecimal() and len(value) < 20 else None
    return value
