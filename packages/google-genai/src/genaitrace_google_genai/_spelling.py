"""Google's APIs take each field in camel case or snake case, and the SDK sends both."""

import re
from functools import lru_cache
from typing import Any

from genaitrace.formats import wire
from genaitrace.formats.wire import Json


@lru_cache(256)
def camel(field: str) -> str:
    return re.sub("_([a-z])", lambda match: match[1].upper(), field)


@lru_cache(256)
def snake(field: str) -> str:
    return re.sub("[A-Z]", lambda match: "_" + match[0].lower(), field)


def either(body: Json, field: str) -> Any:
    """The value of a field, which is named here in camel case."""
    value = body.get(field)
    return body.get(snake(field)) if value is None else value


def both(fields: wire.Fields) -> wire.Fields:
    """A table in camel case, with each field in snake case too."""
    return {
        spelling: reader if isinstance(reader, tuple) else both(reader)
        for field, reader in fields.items()
        for spelling in (field, snake(field))
    }
