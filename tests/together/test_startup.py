"""Starting in a program of its own, which has some of the SDKs and uses fewer."""

import json
import os
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions, entry_points
from pathlib import Path

import pytest

SDKS = ("openai", "anthropic", "botocore", "boto3", "aiobotocore", "google.genai", "mcp", "httpx", "httpx2", "pydantic")
OURS = [entry.value for entry in entry_points(group="opentelemetry_instrumentor") if "genaitrace" in entry.name]
WATCHED = """
import _thread, json, pkgutil, sys
effects = []
sys.addaudithook(lambda event, _: event.startswith(("socket.", "_thread.", "subprocess.")) and effects.append(event))
import genaitrace
for instrumentor in sys.argv[1:]:
    pkgutil.resolve_name(instrumentor)().instrument()
if not sys.argv[1:]:
    genaitrace.instrument()
{then}
print(json.dumps([list(sys.modules), effects, _thread._count()]))
"""
CALLS = {
    "openai": "import openai; openai.OpenAI(base_url=URL).chat.completions.create(model='m', messages=[])",
    "botocore": "import botocore.session as aws; "
    "aws.get_session().create_client('bedrock-runtime', endpoint_url=URL).converse(modelId='m', messages=[])",
}


def run(*command, **variables):
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def watch(*instrumentors, then=""):
    modules, effects, threads = json.loads(run(sys.executable, "-c", WATCHED.format(then=then), *instrumentors))
    return [sdk for sdk in SDKS if sdk in modules], effects, threads


@pytest.mark.parametrize("one_by_one", [False, True], ids=["genaitrace.instrument", "each instrumentor"])
def test_instrumenting_imports_no_sdk_opens_nothing_and_starts_no_thread(one_by_one):
    for sdk in ("openai", "anthropic", "botocore", "google.genai", "mcp") if one_by_one else ():
        pytest.importorskip(sdk, reason="An instrumentor complains when its SDK is not installed.")

    assert watch(*(OURS if one_by_one else ())) == ([], [], 0)


def test_importing_one_sdk_brings_in_no_other():
    pytest.importorskip("botocore")

    assert watch(then="import botocore.client")[0] == ["botocore"]


def site_without(folder, hidden):
    """The installed packages as links in `folder`, less those distributions."""
    site = Path(sysconfig.get_path("purelib"))
    gone = set()
    for distribution in distributions(path=[str(site)]):
        if distribution.name in hidden:
            # `google` is shared with other distributions, so only the metadata of google-genai goes.
            gone |= {file.parts[0] for file in distribution.files} - {"google"}
    for entry in site.iterdir():
        if entry.name not in gone:
            (folder / entry.name).symlink_to(entry)


@pytest.mark.parametrize("sdk", CALLS)
def test_all_start_under_opentelemetry_instrument_with_one_sdk_installed(server, tmp_path, sdk):
    pytest.importorskip(sdk)
    pytest.importorskip("opentelemetry.distro")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(tmp_path)}))
    site_without(site, {"openai", "anthropic", "botocore", "boto3", "aiobotocore", "google-genai", "mcp"} - {sdk})
    server.queue({"choices": [], "stopReason": "end_turn"})
    python, launcher = tmp_path / "bin" / "python", Path(sys.executable).with_name("opentelemetry-instrument")

    output = run(
        *(python, launcher, python, "-c", f"URL = {server.url!r}; {CALLS[sdk]}"),
        OTEL_PYTHON_CONFIGURATOR="configurator",
        OTEL_TRACES_EXPORTER="console",
        OTEL_METRICS_EXPORTER="none",
        OTEL_LOGS_EXPORTER="none",
    )

    assert json.loads(output)["name"] == "chat m"
