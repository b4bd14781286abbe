import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.system.packaging.index import serve, stock

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A repository of the working tree as it is now, committed or not."""
    clone = tmp_path_factory.mktemp("clone")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Everything"]):
        subprocess.run([*git, *arguments], cwd=clone, check=True)
    return clone


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [requirement for extra in project["optional-dependencies"].values() for requirement in extra]
    others = ["editables", "hatchling", "pip", "openai", "opentelemetry-distro"]
    folder = tmp_path_factory.mktemp("index")
    stock(folder, [*project["dependencies"], *extras, *others], ROOT / "requirements/dev.txt")
    with serve(folder) as index:
        yield index


class Project:
    """A user's folder, with an active environment that holds only pip."""

    def __init__(self, folder, variables):
        self.folder, environment = folder, folder / ".venv"
        path = os.pathsep.join([str(environment / "bin"), str(folder / "tools"), os.defpath, os.environ["PATH"]])
        self.variables = variables | {"VIRTUAL_ENV": str(environment), "PATH": path}
        (folder / "tools").mkdir(parents=True)
        (folder / "tools/uv").symlink_to(find_uv_bin())
        self.run(f"uv init --bare --python {sys.executable} && uv venv --seed --python {sys.executable}")
        # uv would lock for every platform and Python, and the index has wheels for only these.
        here = f"sys_platform == '{sys.platform}' and python_version == '3.{sys.version_info.minor}'"
        with (folder / "pyproject.toml").open("a") as settings:
            settings.write(f'[tool.uv]\nenvironments = ["{here}"]\n')

    def run(self, command, cwd=None):
        result = subprocess.run(
            command, shell=True, cwd=cwd or self.folder, env=self.variables, capture_output=True, text=True
        )
        assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
        return result


@pytest.fixture
def new_project(tmp_path, tmp_path_factory, clone, index):
    """Makes projects whose installers know only `index`. The test fails if one of them asks it for a name of ours."""
    shared = tmp_path_factory.getbasetemp()
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "UV_", "PYT"))}
    variables |= {
        "REPO": clone.as_uri(),
        "GENAITRACE_PROVIDER_NAMES": "127.0.0.1=openai",  # An unknown host has no prices.
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": index.url,
        "PIP_CACHE_DIR": str(shared / "pip"),
        "PIP_COMPILE": "0",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "UV_DEFAULT_INDEX": index.url,
        "UV_CACHE_DIR": str(shared / "uv"),
        "UV_PYTHON_DOWNLOADS": "never",
    }
    index.paths.clear()
    yield lambda name="project": Project(tmp_path / name, variables)
    assert [path for path in index.paths if "genaitrace" in path] == []
