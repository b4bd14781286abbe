"""Python imports this at start-up, because `genaitrace run` puts its folder on PYTHONPATH.

Any interpreter that the program starts may load it, so it keeps to the standard library and to old syntax.
"""

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path


def _run_hidden_sitecustomize() -> None:
    sys.path[:] = [entry for entry in sys.path if Path(entry) != Path(__file__).parent]
    if PathFinder.find_spec("sitecustomize"):
        ours = sys.modules.pop("sitecustomize")
        try:
            import_module("sitecustomize")
        finally:
            sys.modules.setdefault("sitecustomize", ours)


def _start_tracing() -> None:
    try:
        from genaitrace_cli._child import start

        start()
    except Exception as error:
        advice = " Install genaitrace in that interpreter's environment." if isinstance(error, ImportError) else ""
        try:
            with Path(os.environ["GENAITRACE_RUN_SPOOL"], "notes").open("a", encoding="utf-8") as notes:
                notes.write(f"{sys.executable} runs untraced: {error}.{advice}\n")
        except (KeyError, OSError):
            pass  # This process has outlived the run.


try:
    _run_hidden_sitecustomize()
finally:
    _start_tracing()
