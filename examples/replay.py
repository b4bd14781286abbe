"""Runs support_agent.py through the real SDKs on its cassette, so that it needs no key and no network."""

import os
import runpy
from pathlib import Path

import vcr

EXAMPLES = Path(__file__).resolve().parent
CASSETTE = EXAMPLES.parent / "cassettes" / "demo" / "test_the_agent_is_one_tree_with_totals_and_a_score.yaml"

for provider in ("OPENAI", "ANTHROPIC"):
    os.environ[f"{provider}_API_KEY"] = "dummy"
    os.environ.pop(f"{provider}_BASE_URL", None)

# The SDKs use httpx2. These are the OTLP exporter's libraries, whose requests the cassette would refuse.
with vcr.use_cassette(CASSETTE, record_mode="none", skip_patchers=["httplib", "requests", "urllib3"]):
    runpy.run_path(str(EXAMPLES / "support_agent.py"), run_name="__main__")
