"""One virtual environment for each contender, kept until its requirements change."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
_HOME = ROOT / "benchmarks" / ".environments"
_REQUIREMENTS = Path(__file__).with_name("requirements")
_PINS = ROOT / "requirements" / "dev.txt"
_SOURCES = [ROOT / "shared", *sorted((ROOT / "packages").iterdir())]


def prepare(name: str) -> Path:
    """The interpreter of the environment that requirements/NAME.txt describes, with its bytecode compiled."""
    folder, lists = _HOME / name, [_REQUIREMENTS / "sdks.txt", _REQUIREMENTS / f"{name}.txt"]
    python, stamp = folder / "bin" / "python", folder / "installed"
    inputs = [_PINS, *lists]
    if name == "genaitrace":
        inputs += [source / "pyproject.toml" for source in _SOURCES]
        # Installed editable, so that a run measures the working tree.
        _run("compileall", "-q", *(source / "src" for source in _SOURCES))
    digest = hashlib.sha256(b"".join([sys.version.encode(), *map(Path.read_bytes, inputs)])).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Installing {name} in {folder}", file=sys.stderr)
        _run("uv", "venv", "--quiet", "--allow-existing", "--python", sys.executable, folder)
        options = ("--quiet", "--exact", "--compile-bytecode", "--python", python, "--constraint", _PINS)
        _run("uv", "pip", "install", *options, *(f"--requirement={path}" for path in lists))
        stamp.write_text(digest)
    return python


def versions(python: Path) -> dict[str, str]:
    installed = json.loads(_run("uv", "pip", "list", "--quiet", "--format=json", "--python", python))
    return {package["name"]: package["version"] for package in installed}


def _run(*module_and_arguments: str | Path) -> str:
    command = [sys.executable, "-m", *module_and_arguments]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
