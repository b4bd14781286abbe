"""Ends the operations that the application walks away from."""

import atexit
import os
import sys
import weakref
from collections import deque
from functools import cache
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genaitrace.operations.lifecycle import Operation

# The collector can interrupt these modules while they hold a lock that ending an operation would wait for.
_LOCK_HOLDERS = ("opentelemetry.sdk", "opentelemetry.exporter", "genaitrace.content", "genaitrace.operations.runs")

watched: "dict[Operation, weakref.ref[object]]" = {}
postponed: "deque[Operation]" = deque()


def watch(owner: object, operation: "Operation") -> None:
    """Drop `operation` when `owner` is collected or the process exits. It must hold no reference to `owner`."""
    _watch_process()
    watched[operation] = weakref.ref(owner, lambda _: drop(operation))


def drop(operation: "Operation") -> None:
    """End `operation` as interrupted at its last activity. Safe in a finaliser."""
    if not operation.ended:
        _watch_process()
        postponed.append(operation)
        end_postponed()


def end_postponed() -> None:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if str(frame.f_globals.get("__name__")).startswith(_LOCK_HOLDERS):
            return  # The next operation to end will come back for them.
        frame = frame.f_back
    while True:
        try:
            operation = postponed.popleft()
        except IndexError:
            return
        operation.finish(None, True, operation.active_at)


@cache
def _watch_process() -> None:
    # Registered this late so that it runs before the exit handlers of the providers, which are older.
    atexit.register(_end_all)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_leave_to_parent)


def _end_all() -> None:
    postponed.extend(list(watched))
    end_postponed()


def _leave_to_parent() -> None:
    for operation in (*list(watched), *list(postponed)):
        operation.ended = True
    watched.clear()
    postponed.clear()
