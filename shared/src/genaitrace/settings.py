"""The settings: one immutable object, built from the environment and from `configure()`."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, get_args

from genaitrace.guard import warn_once

CaptureMode = Literal["NO_CONTENT", "SPAN_ONLY", "EVENT_ONLY", "SPAN_AND_EVENT"]
MetricSet = Literal["classic", "v0.1", "both"]
SpanContent = Literal["json", "structured"]
Parser = Callable[[Any], Any]


class Settings(NamedTuple):
    capture: CaptureMode = "NO_CONTENT"
    metrics: MetricSet = "classic"
    span_content: SpanContent = "json"
    tool_definitions: bool | None = None
    max_content_length: int = 256 * 1024
    chunk_timing: bool = False
    stream_usage: bool = False
    cost: bool = False
    prices: Mapping[str, Any] = {}
    provider_names: Mapping[str, str] = {}
    redact: Callable[[str], str] | None = None
    content_hook: Callable[..., Any] | None = None


def _one_of(choices: Mapping[str, object], shown: str) -> Parser:
    def parse(value: object) -> object:
        try:
            return choices[str(value).strip().lower().replace("-", "_")]
        except KeyError:
            raise ValueError(f"one of {shown}") from None

    return parse


def _literal(values: object, **aliases: str) -> Parser:
    return _one_of({name.lower(): name for name in get_args(values)} | aliases, ", ".join(get_args(values)))


def _size(value: object) -> int:
    match = re.fullmatch(r"(\d[\d_]*|\d{1,3}(?:,\d{3})+) *(?:([km])(i?))?b?", str(value).strip().lower())
    if not match or not (number := int(re.sub("[_,]", "", match[1]))):
        raise ValueError("a positive size, such as 65536 or 64KiB")
    return int(number * (1024 if match[3] else 1000) ** {None: 0, "k": 1, "m": 2}[match[2]])


def _function(value: object) -> object:
    if not callable(value):
        raise ValueError("a function")
    return value


def _hosts(value: object) -> dict[str, str]:
    if isinstance(value, str):
        value = dict(pair.partition("=")[::2] for pair in value.split(",") if pair.strip())
    if not isinstance(value, Mapping) or not all(isinstance(s, str) and s.strip() for s in (*value, *value.values())):
        raise ValueError("host names with their provider names, such as llm.internal=vllm")
    return {host.strip().lower(): name.strip() for host, name in value.items()}


_TRUE, _FALSE = ("true", "1", "yes", "on"), ("false", "0", "no", "off")
_flag = _one_of(dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False), "true, false")

_PARSERS: dict[str, Parser] = {
    "capture": _literal(CaptureMode),
    "metrics": _literal(MetricSet),
    "span_content": _literal(SpanContent),
    "tool_definitions": _flag,
    "max_content_length": _size,
    "chunk_timing": _flag,
    "stream_usage": _flag,
    "cost": _flag,
    "prices": dict,
    "provider_names": _hosts,
    "redact": _function,
    "content_hook": _function,
}

# The variables of each setting. The first one that is set decides.
_VARIABLES: dict[str, dict[str, Parser]] = {
    "capture": {
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT": _PARSERS["capture"],
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": _literal(
            CaptureMode, true="EVENT_ONLY", false="NO_CONTENT"
        ),
    },
    **{
        name: {f"GENAITRACE_{name.upper()}": parser}
        for name, parser in _PARSERS.items()
        if name not in ("capture", "prices", "redact", "content_hook")
    },
}

_from_code: dict[str, Any] = {}
_current: Settings | None = None


def environment(variable: str) -> str:
    """A variable's value, without the spaces and quotes that env files leave around it. Empty means unset."""
    return os.environ.get(variable, "").strip().strip("\"'").strip()


def parse(name: str, value: object) -> Any:
    """Check a value given in code."""
    if name not in _PARSERS:
        raise TypeError(f"{name} is not a genaitrace setting. The settings are {', '.join(_PARSERS)}.")
    try:
        return _PARSERS[name](value)
    except ValueError as expected:
        raise ValueError(f"{name} must be {expected}, not {value!r}") from None


def _from_environment() -> Iterator[tuple[str, Any]]:
    for name, variables in _VARIABLES.items():
        for variable, parser in variables.items():
            if value := environment(variable):
                try:
                    yield name, parser(value)
                except ValueError as expected:
                    warn_once("%s=%r is ignored: it must be %s.", variable, value, str(expected))
                break


def update(**changes: object) -> Settings:
    """Read the environment again and apply `changes`, all or none. `None` withdraws a value given earlier."""
    global _current, _from_code
    given = {
        name: None if value is None and name in _PARSERS else parse(name, value) for name, value in changes.items()
    }
    from_code = {name: value for name, value in (_from_code | given).items() if value is not None}
    _current, _from_code = Settings(**dict(_from_environment()) | from_code), from_code
    return _current


def current() -> Settings:
    return _current or update()


@contextmanager
def fresh() -> Iterator[None]:
    """Set aside what code has configured, for the length of a block."""
    global _current, _from_code
    saved, _current, _from_code = (_current, _from_code), None, {}
    try:
        yield
    finally:
        _current, _from_code = saved
