"""Content hooks: the built-in `upload`, and the application's own, given as a function or by name."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import orjson
from opentelemetry.trace import Span

from genaitrace.content import parts, snapshots
from genaitrace.content.callbacks import calling_out
from genaitrace.content.marks import mended
from genaitrace.guard import warn_once

ENTRY_POINT_GROUP = "genaitrace_content_hook"

ContentHook: TypeAlias = Callable[[dict[str, Any], Span], Mapping[str, str] | None]
"""Takes content by attribute name, which it may change, and the span. Returns where it stored each attribute."""


class Outcome(NamedTuple):
    content: Mapping[str, bytes]
    references: Mapping[str, str]


Runner: TypeAlias = Callable[[dict[str, bytes], Span], Outcome]
"""A hook as the gate runs it, on snapshots."""


def build(hook: ContentHook | str, base_path: str | None, file_format: str, max_queue_size: int) -> Runner:
    """Raises `ValueError` if the hook cannot work."""
    if not isinstance(hook, str):
        return _runner_for(hook)
    if hook.lower() != "upload":
        return _runner_for(_named(hook))
    if not base_path:
        raise ValueError("the upload hook needs upload_base_path or OTEL_INSTRUMENTATION_GENAI_UPLOAD_BASE_PATH")
    from genaitrace.content.upload import Uploader

    uploader = Uploader(base_path, file_format, max_queue_size)
    return lambda content, span: Outcome(content, uploader.submit(content))


def _named(name: str) -> ContentHook:
    from importlib.metadata import entry_points

    installed = {entry.name.lower(): entry for entry in entry_points(group=ENTRY_POINT_GROUP)}
    if name.lower() not in installed:
        choices = ", ".join(["upload", *installed])
        raise ValueError(f"no content hook is called {name!r}; the installed ones are {choices}")
    try:
        hook: ContentHook = installed[name.lower()].load()
    except Exception as error:
        raise ValueError(f"the content hook {name!r} could not be loaded ({type(error).__name__})") from error
    return hook


def _runner_for(hook: ContentHook) -> Runner:
    def run(before: dict[str, bytes], span: Span) -> Outcome:
        content = {key: orjson.loads(data) for key, data in before.items()}
        try:
            with calling_out():
                returned = hook(content, span)
            stored = returned.items() if isinstance(returned, Mapping) else ()
            references = {key: parts.without_credentials(mended(uri)) for key, uri in stored if isinstance(uri, str)}
        except Exception as error:
            warn_once("The content hook failed with %s. The application was not affected.", type(error).__name__)
            return Outcome(before, {})
        after = {key: snapshots.of_changed(key, value, before.get(key)) for key, value in content.items() if value}
        return Outcome({key: data for key, data in after.items() if data}, references)

    return run
