"""The settings: one immutable object, built from the environment and from `configure()`."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal, get_args

from genaitrace.guard import warn_once
from genaitrace.pricing import parse_prices

if TYPE_CHECKING:
    from genaitrace.content.hooks import Runner

CaptureMode = Literal["NO_CONTENT", "SPAN_ONLY", "EVENT_ONLY", "SPAN_AND_EVENT"]
MetricSet = Literal["classic", "v0.1", "both"]
SpanContent = Literal["json", "structured"]
UploadFormat = Literal["json", "jsonl"]
Parser = Callable[[Any], Any]


@dataclass(slots=True, frozen=True, repr=False)
class Settings:
    """An operation keeps those that it started under."""

    capture: CaptureMode = "NO_CONTENT"
    metrics: MetricSet = "classic"
    span_content: SpanContent = "json"
    tool_definitions: bool | None = None
    max_content_length: int = 256 * 1024
    chunk_timing: bool = False
    stream_usage: bool = False
    cost: bool = False
    prices: Mapping[str, Any] = field(default_factory=dict)
    provider_names: Mapping[str, str] = field(default_factory=dict)
    redact: Callable[[str], str] | None = None
    content_hook: "Runner | None" = None
    upload_base_path: str | None = None
    upload_format: UploadFormat = "json"
    upload_max_queue_size: int = 20
    span_attribute_limit: int | None = None
    """OpenTelemetry's own limit on an attribute's length, as far as the environment sets it."""
    event_attribute_limit: int | None = None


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


def _count(value: object) -> int:
    if not re.fullmatch(r"0*[1-9]\d*", text := str(value).strip()):
        raise ValueError("a positive whole number")
    return int(text)


def _function(value: object) -> object:
    from inspect import iscoroutinefunction

    if not callable(value) or iscoroutinefunction(value):
        raise ValueError("a function that is not async")
    return value


def _hook(value: object) -> object:
    return value.strip() if isinstance(value, str) else _function(value)


def _path(value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not (path := os.fsdecode(value).strip()):
        raise ValueError("a folder or a URL")
    return path


def _hosts(value: object) -> dict[str, str]:
    if isinstance(value, str):
        value = dict(pair.partition("=")[::2] for pair in value.split(",") if pair.strip())
    if not isinstance(value, Mapping) or not all(isinstance(s, str) and s.strip() for s in (*value, *value.values())):
        raise ValueError("host names with their provider names, such as llm.internal=vllm")
    return {host.strip().lower(): name.strip() for host, name in value.items()}


def _opentelemetry_limit(value: str) -> int | None:
    """A bad value is for OpenTelemetry's SDK to complain about."""
    return int(value) if value.isdecimal() else None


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
    "prices": parse_prices,
    "provider_names": _hosts,
    "redact": _function,
    "content_hook": _hook,
    "upload_base_path": _path,
    "upload_format": _literal(UploadFormat),
    "upload_max_queue_size": _count,
}
_UPLOAD = ("upload_base_path", "upload_format", "upload_max_queue_size")
_OURS = (
    "metrics",
    "span_content",
    "tool_definitions",
    "max_content_length",
    "chunk_timing",
    "stream_usage",
    "cost",
    "provider_names",
)

# The variables of each setting. The first one that is set decides.
_VARIABLES: dict[str, dict[str, Parser]] = {
    "capture": {
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT": _PARSERS["capture"],
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": _literal(
            CaptureMode, true="EVENT_ONLY", false="NO_CONTENT"
        ),
    },
    "content_hook": {
        "OTEL_INSTRUMENTATION_GENAI_CONTENT_HOOK": _hook,
        "OTEL_INSTRUMENTATION_GENAI_COMPLETION_HOOK": _hook,
    },
    **{name: {f"OTEL_INSTRUMENTATION_GENAI_{name.upper()}": _PARSERS[name]} for name in _UPLOAD},
    **{name: {f"GENAITRACE_{name.upper()}": _PARSERS[name]} for name in _OURS},
    **{
        name: dict.fromkeys((variable, "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT"), _opentelemetry_limit)
        for name, variable in (
            ("span_attribute_limit", "OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT"),
            ("event_attribute_limit", "OTEL_LOGRECORD_ATTRIBUTE_VALUE_LENGTH_LIMIT"),
        )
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


def _ready_cost(chosen: Settings) -> bool:
    if find_spec("genai_prices") is None:
        raise ValueError("it needs the genai-prices library, which comes with genaitrace[cost]")
    return True


def _ready_hook(chosen: Settings) -> "Runner":
    from genaitrace.content.hooks import build

    hook: Any = chosen.content_hook
    return build(hook, chosen.upload_base_path, chosen.upload_format, chosen.upload_max_queue_size)


# Settings that depend on other settings, or on what is installed.
_PREPARATIONS: dict[str, Callable[[Settings], Any]] = {"cost": _ready_cost, "content_hook": _ready_hook}


def _prepared(chosen: Settings, given: Mapping[str, object]) -> Settings:
    for name, prepare in _PREPARATIONS.items():
        if getattr(chosen, name):
            try:
                value = prepare(chosen)
            except ValueError as reason:
                if given.get(name) or (name == "content_hook" and given.get("upload_base_path")):
                    raise ValueError(f"{name} cannot be turned on: {reason}") from reason.__cause__
                warn_once("%s stays off: %s.", name, str(reason))
                value = getattr(Settings(), name)
            chosen = replace(chosen, **{name: value})
    if given.get("upload_base_path") and not chosen.content_hook:
        warn_once('upload_base_path has no effect until content_hook is "upload".')
    return chosen


def update(**changes: object) -> Settings:
    """Read the environment again and apply `changes`, all or none. `None` withdraws a value given earlier."""
    global _current, _from_code
    given = {
        name: None if value is None and name in _PARSERS else parse(name, value) for name, value in changes.items()
    }
    from_code = {name: value for name, value in (_from_code | given).items() if value is not None}
    _current, _from_code = _prepared(Settings(**dict(_from_environment()) | from_code), given), from_code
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
