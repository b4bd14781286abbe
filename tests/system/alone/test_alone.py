"""For an environment that holds one SDK and its package."""

import json
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest

# By package: the SDK's distribution, and the top-level modules that belong to it.
SDKS = {
    "openai": ("openai", {"openai"}),
    "anthropic": ("anthropic", {"anthropic"}),
    "bedrock": ("botocore", {"boto3", "botocore", "aiobotocore"}),
    "google_genai": ("google-genai", {"google"}),
    "mcp": ("mcp", {"mcp", "mcp_types"}),
}


@pytest.fixture
def package():
    installed = {distribution.name.replace("_", "-") for distribution in distributions()}
    sdks = [name for name, (sdk, _) in SDKS.items() if sdk in installed]
    packages = [name for name in SDKS if f"genaitrace-{name}".replace("_", "-") in installed]
    assert len(sdks) == 1 and packages == sdks, "Run this through tox, which installs one SDK at a time."
    return packages[0]


def test_it_traces_a_call_and_looks_for_no_other_sdk(package, server, model):
    command = [sys.executable, Path(__file__).parents[1] / "traced.py", package, server.url]

    result = subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert (result.returncode, result.stderr) == (0, "")
    seen = json.loads(result.stdout)
    if package == "mcp":
        assert "weather" in [span.get("gen_ai.tool.name") for span in seen["spans"]]
    else:
        assert [span["gen_ai.usage.input_tokens"] for span in seen["spans"]] == [model.turns[0].input]
    assert f"genaitrace_{package}" in seen["wanted"]
    for other in SDKS.keys() - {package}:
        assert not {f"genaitrace_{other}", *SDKS[other][1]} & set(seen["wanted"])
