"""Forking, exiting and importing, which need a process of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harmless.observing import steady


@pytest.mark.skipif(not hasattr(os, "fork"), reason="The program forks.")
def test_a_program_forks_and_exits_quietly_with_every_span_exported_once_and_no_other_sdk_loaded(tmp_path):
    command = [sys.executable, "-W", "ignore:This process", "-m", "tests.harmless.program", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, timeout=90)
    lines = {path.name: steady(path.read_text()).splitlines() for path in tmp_path.iterdir()}
    if "opened" not in lines["untraced.out"]:
        pytest.skip("No provider's SDK is installed.")

    traced = lines["traced.out"]
    assert [line for line in traced if not line.startswith("span ")] == lines["untraced.out"]
    assert "worker exited with 0" in traced
    assert traced.count("span stop") == traced.count("asked")
    assert traced.count("span interrupted") == traced.count("opened")
    assert set(lines["traced.err"]) <= set(lines["untraced.err"])
    for path in tmp_path.glob("only-*.out"):
        assert lines[path.name] == ["span stop", "span stop", "imported []"]
