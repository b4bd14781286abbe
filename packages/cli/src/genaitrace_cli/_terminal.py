"""Write traces and messages to a terminal, a pipe or a file."""

import sys
from typing import IO

from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style

from ._traces import Trace
from ._waterfall import lines
from ._wording import printable

_STYLES = {
    "agent": "magenta",
    "model": "blue",
    "tool": "yellow",
    "data": "green",
    "other": "bright_black",
    "error": "red",
    "warning": "yellow",
    "score": "green",
    "mark": "bold yellow",
    "heading": "bold",
    "quiet": "dim",
}
_WIDTH_IN_A_FILE = 100
_ASCII = str.maketrans("│├└─█▏◀▲✗★·…", "||`-#|<^x*-~")


class CommandError(Exception):
    """Ends the command with a message instead of a traceback."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def say(message: str) -> None:
    print(f"genaitrace: {printable(message)}", file=sys.stderr, flush=True)


def print_traces(traces: list[Trace], file: IO[str] | None) -> None:
    console = Console(file=file)
    colours = None if console.no_color or console.legacy_windows else COLOR_SYSTEMS.get(console.color_system or "")
    styles = {tone: Style.parse(style) for tone, style in _STYLES.items()}

    def paint(text: str, tone: str) -> str:
        return styles[tone].render(text, color_system=colours) if colours else text

    text = "\n".join(lines(traces, console.width if console.is_terminal else _WIDTH_IN_A_FILE, paint))
    if console.options.ascii_only:
        text = text.translate(_ASCII).encode(console.encoding, "replace").decode(console.encoding)
    print(text, file=console.file, flush=True)
