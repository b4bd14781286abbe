"""Finds inline media in free-form content, and leaves only its type, MIME type and size."""

import re
from typing import Any

from genaitrace.content import parts

_DATA_URL = re.compile(r"data:([\w.+/-]{0,127})(?:;[\w.=-]{1,64}){0,4};base64,[\w+/=%-]*(?:\r?\n[\w+/=]{16,})*", re.A)
_MIME_FIELDS = ("mimeType", "mime_type", "mediaType", "media_type")
_DATA_FIELDS = ("data", "blob")
_REPLACED = frozenset({"type", *_MIME_FIELDS, *_DATA_FIELDS})
_PAYLOAD = re.compile(r"data:|[\w+/=\r\n-]{256}|[\w+/=\r\n-]+\Z", re.ASCII)


def suspected(data: bytes) -> bool:
    """Whether this JSON may hold inline media. For needles this short, `rfind` takes a third of the time of `in`."""
    return data.rfind(b";base64,") >= 0 or data.rfind(b'"data":"') >= 0 or data.rfind(b'"blob":"') >= 0


def without_data_urls(text: str) -> str:
    return _DATA_URL.sub(_describe, text) if text.rfind(";base64,") >= 0 else text


def _describe(url: re.Match[str]) -> str:
    return f"<blob {url[1] or 'text/plain'}, {parts.blob(url[0])['size']} bytes>"


def without_payload(block: dict[Any, Any]) -> dict[Any, Any]:
    """`block` itself, or a blob part if it is media as MCP, Anthropic, Gemini or the conventions write it."""
    if "data" in block or "blob" in block:
        mime_type = next((block[field] for field in _MIME_FIELDS if type(block.get(field)) is str), None)
        if mime_type or _is(block, "image", "audio", "base64") or ("blob" in block and "uri" in block):
            for field in _DATA_FIELDS:
                if type(data := block.get(field)) is bytes or (type(data) is str and _PAYLOAD.match(data)):
                    rest = {key: item for key, item in block.items() if item is not None and key not in _REPLACED}
                    return {**rest, **parts.blob(data, mime_type)}
    elif "content" in block and _is(block, "blob"):
        return dict(parts.blob(block["content"], block.get("mime_type"), block.get("modality")))
    return block


def _is(block: dict[Any, Any], *kinds: str) -> bool:
    return type(kind := block.get("type")) is str and kind in kinds
