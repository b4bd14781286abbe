"""Runs uploads off the calling thread, with a bounded backlog that is flushed at exit.

An operation may end in a finaliser, in the middle of any of this code, so nothing here waits for a plain lock.
"""

import atexit
import concurrent.futures.thread  # noqa: F401 - see the end of this file.
import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from opentelemetry.context import Context, attach, detach

from genaitrace.guard import logger, warn_once
from genaitrace.scope import SUPPRESSION_KEYS

Job = Callable[[], None]

MOST_BYTES = 64 * 1024 * 1024
SECONDS_AT_EXIT = 10.0
_MOST_THREADS = 4
_POLL_SECONDS = 0.005


class _Backlog:
    def __init__(self) -> None:
        self.sizes: dict[Job, int] = {}
        """The bytes held by each job that is waiting or running."""
        self.exiting = False
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._lock = threading.RLock()
        self._bytes = self._threads = 0
        self._losses: Counter[str] = Counter()
        self._patience = SECONDS_AT_EXIT

    def submit(self, job: Job, size: int, most_jobs: int) -> bool:
        with self._lock:
            full = bool(self.sizes) and (len(self.sizes) >= most_jobs or self._bytes + size > MOST_BYTES)
            if not full:
                self.sizes[job] = size
                self._bytes += size
            short_handed = not full and self._threads < min(len(self.sizes), _MOST_THREADS)
            self._threads += short_handed
        if full:
            self._report("the upload queue was full")
            return False
        if short_handed and not self._start_thread():
            self._run(job)  # Python starts no thread while it shuts down.
            return True
        self._jobs.put(job)
        if self.exiting:
            self.drain()
        return True

    def _start_thread(self) -> bool:
        try:
            threading.Thread(target=self._work, name="genaitrace-upload", daemon=True).start()
        except RuntimeError:
            with self._lock:
                self._threads -= 1
        return self._threads > 0

    def _work(self) -> None:
        while True:
            self._run(self._jobs.get())

    def _run(self, job: Job) -> None:
        token = attach(Context(dict.fromkeys(SUPPRESSION_KEYS, True)))
        try:
            job()
        except Exception as error:  # Its message may quote a signed URL.
            self._report(f"the store failed with {type(error).__name__}")
        finally:
            detach(token)
            with self._lock:
                self._bytes -= self.sizes.pop(job)

    def _report(self, reason: str) -> None:
        with self._lock:
            self._losses[reason] = count = self._losses[reason] + 1
        if str(count).rstrip("0") == "1":  # The first time, the tenth, the hundredth...
            logger.warning("Content was not uploaded, since %s (%d so far).", reason, count)

    def drain(self) -> None:
        """Wait for the backlog. All such waits together last no longer than `SECONDS_AT_EXIT`."""
        if self.sizes:
            began = time.monotonic()
            if not flush(self._patience):
                warn_once("Some content was not uploaded, since the store was too slow as the program ended.")
            self._patience -= time.monotonic() - began


_backlog = _Backlog()


def submit(job: Job, size: int, most_jobs: int) -> bool:
    """Queue `job`, which holds `size` bytes, unless the backlog is full."""
    return _backlog.submit(job, size, most_jobs)


def flush(timeout: float) -> bool:
    """Wait until every queued upload has been tried. Returns `False` if `timeout` seconds were not enough."""
    deadline = time.monotonic() + timeout
    while _backlog.sizes and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return not _backlog.sizes


def _at_exit() -> None:
    _backlog.exiting = True  # Later exit handlers may still end operations.
    _backlog.drain()


def _leave_to_parent() -> None:
    global _backlog
    _backlog = _Backlog()


atexit.register(_at_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
# Unlike `atexit`, this private list is also run by multiprocessing's children. It is run backwards, so we come before
# the handler of `concurrent.futures`, imported above, which stops the thread pools that remote stores need.
with suppress(AttributeError, RuntimeError):
    threading._register_atexit(lambda: _backlog.drain())  # type: ignore[attr-defined]
