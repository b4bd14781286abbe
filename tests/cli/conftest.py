import gc
import io
import sys
from dataclasses import dataclass

import pytest

from genaitrace_cli.__main__ import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def show(tmp_path, monkeypatch, capsys):
    """Run `genaitrace show` in this process, on `content` saved as traces.jsonl."""
    monkeypatch.chdir(tmp_path)

    def show(content, *arguments):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "traces.jsonl").write_bytes(data)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        monkeypatch.setattr(sys, "argv", ["genaitrace", "show", *(arguments or ["traces.jsonl"])])
        return Outcome(main(), *capsys.readouterr())

    yield show
    gc.unfreeze()
    gc.enable()
