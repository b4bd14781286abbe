"""Run a command so that signals reach it once each, and end the way it did."""

import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ._terminal import CommandError

_POLL_SECONDS = 0.05
_SIGNAL_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGBREAK")

# Ctrl-C and `kill -- -PGID` reach the program directly, while `kill PID` reaches only us, and a handler cannot tell
# which it was. So an idle process waits in our group with the signals blocked, and is asked whether it has one too.
_WITNESS = """
import os, signal, time
while asked := os.read(0, 1):
    time.sleep(0.02)
    seen = asked[0] in signal.sigpending() and signal.sigwait(asked)
    os.write(1, bytes([seen]))
"""


@contextmanager
def supervise(command: list[str], environment: dict[str, str], on_poll: Callable[[], None]) -> Iterator[int]:
    """Run the command and yield its status, negative if a signal ended it. No signal interrupts the block."""
    with _caught_signals() as caught, _witness() as went_to_group:
        process = _start(command, environment)
        while process.returncode is None:
            try:
                process.wait(_POLL_SECONDS)
            except subprocess.TimeoutExpired:
                while caught:
                    if not went_to_group(number := caught.popleft()):
                        process.send_signal(number)
            on_poll()
        yield process.returncode


def die_like(status: int) -> int:
    """Shells stop a loop on Ctrl-C only when the command dies of the signal, so we do too."""
    if status >= 0 or sys.platform == "win32":
        return status
    import resource

    # Our core dump would overwrite the program's.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if -status != signal.SIGKILL:
        signal.signal(-status, signal.SIG_DFL)
    os.kill(os.getpid(), -status)
    return 128 - status


def _start(command: list[str], environment: dict[str, str]) -> subprocess.Popen[bytes]:
    try:
        # Descriptors that the shell opened for the program, as in `app.py <(sort file)`, must stay open.
        return subprocess.Popen(command, env=environment, close_fds=False)
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        hint = f"; try: genaitrace run -- python {command[0]}" if command[0].endswith(".py") else ""
        cause = "command not found" if missing else error.strerror
        raise CommandError(f"{command[0]}: {cause}{hint}", status=127 if missing else 126) from None


def _signals() -> list[signal.Signals]:
    # One that is ignored, as under `nohup`, is left so for the program to inherit.
    known = (signal.Signals[name] for name in _SIGNAL_NAMES if hasattr(signal, name))
    return [number for number in known if signal.getsignal(number) is not signal.SIG_IGN]


@contextmanager
def _caught_signals() -> Iterator[deque[int]]:
    caught: deque[int] = deque()
    previous = {number: signal.signal(number, lambda number, frame: caught.append(number)) for number in _signals()}
    try:
        yield caught
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def _witness() -> Iterator[Callable[[int], bool]]:
    if sys.platform == "win32":
        # There, a console's signals always go to all its processes.
        yield lambda number: True
        return

    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _signals())
    try:
        command = [sys.executable, "-ISc", _WITNESS]
        witness = subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def went_to_group(number: int) -> bool:
        assert witness.stdin and witness.stdout
        if witness.poll() is not None:
            return False
        witness.stdin.write(bytes([number]))
        return witness.stdout.read(1) == bytes([number])

    with witness:
        yield went_to_group
