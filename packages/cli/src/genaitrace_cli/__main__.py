"""The `genaitrace` command."""

import argparse
import os
import signal
import sys
from pathlib import Path

from genaitrace import __version__

from ._show import LIMIT_MIB, show
from ._terminal import CommandError, say


def main() -> int:
    options = _parser().parse_args()
    try:
        if options.action == "run":
            from ._run import run  # Brings protobuf, which `show` can do without.

            return run(options.command, options.save)
        show(options.files, options.html)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except CommandError as error:
        say(str(error))
        return error.status
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="genaitrace", description="See a program's GenAI traces, with no back end.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    actions = parser.add_subparsers(dest="action", required=True)

    runner = actions.add_parser(
        "run",
        usage="%(prog)s [--save FILE] -- COMMAND [ARG ...]",
        help="run a program and print its traces",
        description="Run an unchanged Python program, and print its traces to standard error when it ends.",
    )
    runner.add_argument("--save", type=Path, metavar="FILE", help="also add the traces to FILE, as OTLP JSON Lines")
    runner.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="for example: python app.py")

    viewer = actions.add_parser(
        "show",
        help="print the traces in OTLP JSON files",
        description=f"Print the traces in OTLP JSON files, of up to {LIMIT_MIB} MiB in all.",
    )
    viewer.add_argument("files", nargs="*", metavar="FILE", help="a file, or - for standard input (the default)")
    viewer.add_argument("--html", type=Path, metavar="OUT", help="write one self-contained page instead")
    return parser


if __name__ == "__main__":
    sys.exit(main())
