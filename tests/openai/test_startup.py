"""Starting in a program of its own."""

import os
import subprocess
import sys
from pathlib import Path

from tests.openai.bodies import MODEL, completion

APPLICATION = f"""
import openai
openai.chat.completions.create(model="{MODEL}", messages=[])
"""


def run(*command, **variables):
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=True, timeout=120)


def test_it_starts_under_opentelemetry_instrument(server):
    server.queue(completion())
    result = run(
        Path(sys.executable).with_name("opentelemetry-instrument"),
        *(sys.executable, "-c", APPLICATION),
        OPENAI_BASE_URL=server.url,
        OTEL_PYTHON_CONFIGURATOR="configurator",
        OTEL_TRACES_EXPORTER="console",
        OTEL_METRICS_EXPORTER="none",
        OTEL_LOGS_EXPORTER="none",
    )

    assert result.stdout.count(f'"name": "chat {MODEL}"') == 1


def test_instrumenting_does_not_import_the_sdk():
    program = "import sys, genaitrace_openai as ours; ours.OpenAIInstrumentor().instrument(); print(*sys.modules)"

    assert "openai" not in run(sys.executable, "-c", program).stdout.split()
