"""For each mapper, a request and a reply with every field that it reads, and the events that stream the same reply."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from genaitrace.operations import kinds

WORDS = 'Rain in Tromsø 🌧 and "wind".\n'
THOUGHT = "Let me look."
ARGUMENTS = '{"city": "Tromsø", "days": [1, 2]}'
IMAGE = "iVBORw0KGgoAAAAA"
IMAGE_URL = f"data:image/png;base64,{IMAGE}"
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}


class Sample(NamedTuple):
    mapper: type
    request: dict
    reply: dict | None = None
    events: Callable | None = None
    """Takes a function that cuts a string into pieces. Without `reply`, any two cuttings must agree."""
    kind: kinds.Kind = kinds.CHAT
    aws: tuple[str, ...] = ()
    """The AWS operations that carry the reply and the events."""


def _load(sdk, module):
    try:
        import_module(sdk)
    except ImportError:
        return {}
    return {f"{module}: {name}": sample for name, sample in import_module(f"{__name__}.{module}").SAMPLES.items()}


SDKS = {"openai": "openai", "anthropic": "anthropic", "botocore": "bedrock", "google.genai": "google_genai"}


def load():
    return {name: sample for sdk, module in SDKS.items() for name, sample in _load(sdk, module).items()}
