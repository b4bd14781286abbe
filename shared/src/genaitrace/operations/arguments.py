"""A tool's arguments: bound to their names only on demand, and compared with those that a model sent."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from genaitrace.jsontext import value_or_text

_RECEIVERS = ("self", "cls")
_SPELLED_AS_TEXT = ("uuid", "decimal", "fractions", "pathlib", "ipaddress", "pydantic")
_ABSENT = object()


class Signature:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        try:
            return list(inspect.signature(self.function).parameters.values())
        except (ValueError, TypeError):  # Some built-ins have none.
            return []

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {each.name: each.default for each in self.parameters if each.default is not each.empty}


@dataclass(slots=True, eq=False, repr=False)
class Invocation:
    """One call of a decorated function."""

    signature: Signature
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def named(self) -> dict[str, Any]:
        """The arguments that were passed, without the receiver. Unlike `Signature.bind`, it takes a wrong call too."""
        named: dict[str, Any] = {}
        for index, parameter in enumerate(self.signature.parameters[: len(self.args)]):
            if parameter.kind is parameter.VAR_POSITIONAL:
                named[parameter.name] = self.args[index:]
                break
            if index or parameter.name not in _RECEIVERS:
                named[parameter.name] = self.args[index]
        return named | self.kwargs


def agreement(sent: object, arguments: object) -> int | None:
    """How many of a tool's arguments the model's `sent` ones account for, or `None` if they contradict them."""
    defaults: Mapping[str, Any] = {}
    if isinstance(arguments, Invocation):
        defaults, arguments = arguments.signature.defaults, arguments.named()
    elif isinstance(arguments, str):
        arguments = value_or_text(arguments)
    sent = sent or {}
    if not (isinstance(sent, dict) and isinstance(arguments, Mapping)):
        return _as_a_whole(sent, [arguments])
    actual = {**defaults, **arguments}
    if not sent:
        return 0 if all(key in defaults for key in arguments) else None
    if not sent.keys() & actual.keys():
        return _as_a_whole(sent, list(arguments.values()))
    if not all(_same(value, actual[key]) for key, value in sent.items() if key in actual):
        return None
    return sum(key in arguments and not _same(value, defaults.get(key, _ABSENT)) for key, value in sent.items())


def _as_a_whole(sent: object, values: list[object]) -> int | None:
    """For a tool that takes everything in one argument, such as a pydantic model or the JSON text."""
    wholes = [value_or_text(value) if isinstance(value, str) and isinstance(sent, dict) else value for value in values]
    if not any(_same(sent, whole) for whole in wholes):
        return None
    return len(sent) if isinstance(sent, dict) else 1


def _same(sent: Any, value: Any) -> bool:
    """Whether `value` is the JSON value `sent`, or what validation makes of it."""
    if isinstance(value, Enum):
        value = value.value
    if isinstance(sent, dict):
        if isinstance(value, Mapping):
            return all(_same(item, value.get(key, _ABSENT)) for key, item in sent.items())
        is_record = is_dataclass(value) or hasattr(type(value), "model_fields")
        return is_record and all(_same(item, getattr(value, key, _ABSENT)) for key, item in sent.items())
    if isinstance(sent, list):
        if isinstance(value, set | frozenset):
            return len(value) <= len(sent) and all(any(_same(item, member) for member in value) for item in sent)
        return isinstance(value, list | tuple) and len(sent) == len(value) and all(map(_same, sent, value))
    if value is None or isinstance(value, str):
        return bool(sent == value)
    if isinstance(value, int | float):
        return bool((value_or_text(sent.lower()) if isinstance(sent, str) else sent) == value)
    if isinstance(sent, str) and hasattr(value, "fromisoformat"):
        try:
            return bool(value.fromisoformat(sent) == value)
        except ValueError:
            return False
    return type(value).__module__.startswith(_SPELLED_AS_TEXT) and str(value) == str(sent)
