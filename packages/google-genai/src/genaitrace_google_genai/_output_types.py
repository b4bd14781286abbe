"""The type of output that a request asks for."""

from collections.abc import Iterable

from genaitrace.formats import wire

# In order of precedence: a request for images names text as well, and a request for JSON is a request for text.
_OUTPUT_TYPES = {"image": "image", "audio": "speech", "video": "video", "json": "json", "text": "text"}


def output_type(modalities: Iterable[object], mime_types: Iterable[object]) -> str | None:
    asked = {name.lower() for modality in modalities if (name := wire.text(modality))}
    asked.update("json" if "json" in name.lower() else "text" for mime in mime_types if (name := wire.text(mime)))
    return next((kind for modality, kind in _OUTPUT_TYPES.items() if modality in asked), None)
