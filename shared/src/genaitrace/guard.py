"""Keeps our own faults out of the application."""

import logging
from types import TracebackType

logger = logging.getLogger("genaitrace")
_already_logged: set[object] = set()


class Fault(Exception):
    """Stands for a swallowed exception in a log record: its type and traceback, without its message."""


def warn_once(message: str, *args: object, fault: Fault | None = None) -> None:
    if (key := (message, args)) not in _already_logged:
        _already_logged.add(key)
        logger.warning(message, *args, extra={"fault": fault} if fault else None)


def report(error: BaseException) -> None:
    """Log a swallowed exception once for each place. Its message is left out, since it may quote content."""
    place, last = "an unknown place", error.__traceback__
    while last is not None:
        place, last = f"{last.tb_frame.f_globals.get('__name__')}:{last.tb_lineno}", last.tb_next
    kind = type(error).__name__
    fault = Fault(kind).with_traceback(error.__traceback__)
    warn_once("Some telemetry was lost to %s at %s. The application was not affected.", kind, place, fault=fault)


def forget() -> None:
    """Let everything be logged once more."""
    _already_logged.clear()


class _Guard:
    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if not isinstance(error, Exception):
            return False
        report(error)
        return True


# `with guard:` swallows and reports. Code that runs on every call uses `try` with `report`, which costs nothing.
guard = _Guard()
