import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "mcp_agent.py"


def test_the_example_prints_one_trace_that_reaches_into_its_server():
    command = [Path(sys.executable).with_name("genaitrace"), "run", "--", sys.executable, EXAMPLE]

    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)

    assert done.stdout == "Ferries to Bergen: 08:15, 16:30\n"
    assert done.stderr.count("Trace ") == 1
    steps = re.findall(r"^(\W*)(invoke_agent travel|tools/call next_ferries|retrieval)", done.stderr, re.MULTILINE)
    assert [name.split()[0] for _, name in steps] == ["invoke_agent", "tools/call", "tools/call", "retrieval"]
    assert [len(indent) for indent, _ in steps] == [0, 3, 6, 9]
