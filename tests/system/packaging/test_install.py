"""Each install command of the docs, typed as it stands into a clean environment, and the built distributions."""

import json
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

import genaitrace

ROOT = Path(__file__).parents[3]
APP, TRACED = ROOT / "tests/system/app.py", ROOT / "tests/system/traced.py"
FOLDERS = [".", "shared", *sorted(f"packages/{path.parent.name}" for path in ROOT.glob("packages/*/pyproject.toml"))]
SDKS = {"openai", "anthropic", "botocore", "google-genai", "mcp"}
INSTALLER = r"(?:pip install|uv pip install|uv add) "
USERS_TEST = """
from openai import OpenAI

def test_a_call(genai):
    OpenAI(base_url={url!r}).chat.completions.create(model="gpt-4o-mini", messages=[])
    assert genai.tokens.total == 63
"""


def documented_commands():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *(ROOT / folder / "README.md" for folder in FOLDERS)]
    lines = (line for page in pages for line in re.findall(rf"(?:^|`)({INSTALLER}[^`\n]*)", page.read_text(), re.M))
    return sorted({line.split(" #")[0].strip() for line in lines if re.search(r"REPO|genaitrace|[ \"']\.", line)})


def installed(project):
    return {each["name"] for each in json.loads(project.run("uv pip list --format json").stdout)}


def check_it_traces(project, url):
    """Add an SDK, then use whatever was installed: the library, the command, the plugin."""
    names = installed(project)
    project.run("uv pip install openai opentelemetry-sdk && uv pip check")
    if names & {"genaitrace-all", "genaitrace-cli"}:
        tree = project.run(f"genaitrace --version && genaitrace run -- python {APP} openai {url}")
        assert tree.stdout.split() == ["genaitrace", genaitrace.__version__]
        assert "chat gpt-4o-mini" in tree.stderr
        assert ("$" in tree.stderr) == ("genai-prices" in names)
    else:
        [span] = json.loads(project.run(f"python {TRACED} openai {url}").stdout)["spans"]
        assert span["gen_ai.usage.input_tokens"] == 52
    if "pytest" in names:
        (project.folder / "test_app.py").write_text(USERS_TEST.format(url=url))
        assert "1 passed" in project.run("pytest").stdout


@pytest.mark.parametrize("command", documented_commands())
def test_a_documented_command_installs_what_it_says_and_traces_a_call(new_project, clone, server, model, command):
    project = new_project()

    project.run(command, cwd=None if "$REPO" in command else clone)

    names = installed(project)
    assert ("genaitrace-all" in names) == ("shared" not in command)
    assert not {sdk for sdk in SDKS if f" {sdk} " not in f"{command} "} & names
    for extra, library in {"cost": "genai-prices", "upload": "fsspec", "pytest": "vcrpy"}.items():
        assert (library in names) == (extra in command)
    location = project.run("python -c 'import genaitrace_openai as ours; print(ours.__file__)'").stdout
    assert location.startswith(str(clone)) == (" -e " in command)
    if "$REPO" in command:
        check_it_can_be_repeated(project, new_project("elsewhere"), command)
    check_it_traces(project, server.url)


def check_it_can_be_repeated(project, elsewhere, command):
    """What `pip freeze` or uv.lock recorded installs the same on another machine."""
    if command.startswith("uv add"):
        elsewhere.run(f"cp {project.folder}/pyproject.toml {project.folder}/uv.lock . && uv sync --locked --no-cache")
    else:
        (elsewhere.folder / "requirements.txt").write_text(project.run("pip freeze").stdout)
        elsewhere.run("uv pip install --no-cache -r requirements.txt")
    assert installed(elsewhere) - {"pip"} == installed(project) - {"pip"}


@pytest.fixture(scope="module")
def built(clone, tmp_path_factory):
    """By folder, its sdist and the wheel that was built from that sdist."""
    built = {}
    for folder in FOLDERS:
        out = tmp_path_factory.mktemp("dist")
        subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", out, clone / folder], check=True)
        built[folder] = (*out.glob("*.tar.gz"), *out.glob("*.whl"))
    return built


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_distribution_holds_its_code_readme_and_licence(built, clone, folder):
    sdist, wheel = built[folder]
    with tarfile.open(sdist) as archive:
        assert {"README.md", "LICENSE"} <= {name.partition("/")[2] for name in archive.getnames()}
    with zipfile.ZipFile(wheel) as archive:
        files = {re.sub(r"^[^/]*\.dist-info", "info", name): archive.read(name) for name in archive.namelist()}

    sources = [clone / each / "src" for each in (FOLDERS[1:] if folder == "." else [folder])]
    code = [path.relative_to(src) for src in sources for path in src.rglob("*") if path.is_file()]
    code = {str(path) for path in code if "__pycache__" not in path.parts}
    assert {name for name in files if not name.startswith("info/")} == code
    assert sum(name.endswith("/py.typed") for name in code) == len(sources)
    assert files["info/licenses/LICENSE"] == (clone / "LICENSE").read_bytes()
    assert (clone / folder / "README.md").read_bytes().strip() in files["info/METADATA"]


@pytest.mark.parametrize(
    ("installer", "folders"),
    [("pip", FOLDERS[1:]), ("uv pip", ["shared", "packages/openai"]), ("uv pip", ["."])],
    ids=["pip-each", "uv-one", "uv-all"],
)
def test_built_wheels_trace_a_call(new_project, built, server, model, installer, folders):
    project = new_project()

    project.run(f"{installer} install " + " ".join(str(built[folder][1]) for folder in folders))

    assert not SDKS & installed(project)
    check_it_traces(project, server.url)


def test_everything_starts_under_opentelemetry_instrument_with_one_sdk(new_project, built, server, model):
    project = new_project()
    project.run(f"uv pip install {built['.'][1]} openai opentelemetry-distro")
    exporters = "--traces_exporter console --metrics_exporter none --logs_exporter none"

    result = project.run(f"opentelemetry-instrument {exporters} python {APP} openai {server.url}")

    assert result.stdout.count('"name": "chat gpt-4o-mini"') == 1
    assert result.stderr == ""
