"""What the pyproject.toml files say agrees with each other, with the code, and with the versions that tox runs."""

import pkgutil
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

import genaitrace

ROOT = Path(__file__).parents[2]
FOLDERS = [ROOT / "shared", *sorted(path.parent for path in ROOT.glob("packages/*/pyproject.toml"))]


def read(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())


EVERYTHING = read(ROOT)["project"]
PACKAGES = {folder.name: read(folder)["project"] for folder in FOLDERS}


def needs(project):
    return [
        *project["dependencies"],
        *(r for extra in project.get("optional-dependencies", {}).values() for r in extra),
    ]


def foreign(requirements):
    return {requirement for requirement in requirements if not requirement.startswith("genaitrace")}


def test_there_is_one_version_for_all():
    for project in (EVERYTHING, *PACKAGES.values()):
        assert project["version"] == genaitrace.__version__
        assert project["requires-python"] == EVERYTHING["requires-python"]
        for ours in set(needs(project)) - foreign(needs(project)):
            assert ours.endswith(f"=={genaitrace.__version__}")


def test_the_root_distribution_holds_every_package():
    sources = {path.parent for folder in FOLDERS for path in folder.glob("src/*/__init__.py")}

    assert {ROOT / path for path in read(ROOT)["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]} == sources


def test_the_root_distribution_needs_what_the_packages_need():
    needed = {r for name, project in PACKAGES.items() if name != "pytest" for r in foreign(project["dependencies"])}
    for_pytest = sorted(foreign(PACKAGES["pytest"]["dependencies"]) - needed, key=lambda r: Requirement(r).name)

    assert set(EVERYTHING["dependencies"]) == needed
    assert EVERYTHING["optional-dependencies"] == PACKAGES["shared"]["optional-dependencies"] | {"pytest": for_pytest}


def test_the_root_distribution_has_the_entry_points_of_the_packages():
    def entries(project):
        groups = project.get("entry-points", {}) | {"scripts": project.get("scripts", {})}
        return {(group, *entry) for group, named in groups.items() for entry in named.items()}

    assert entries(EVERYTHING) == {entry for project in PACKAGES.values() for entry in entries(project)}


@pytest.mark.parametrize("name", [name for name, p in PACKAGES.items() if "instruments" in str(p)])
def test_an_instrumentor_asks_for_the_sdk_that_its_package_names(name):
    [target] = PACKAGES[name]["entry-points"]["opentelemetry_instrumentor"].values()

    assert [pkgutil.resolve_name(target).requirement] == PACKAGES[name]["optional-dependencies"]["instruments"]


def test_each_dependency_has_just_a_lower_bound_which_is_the_version_that_tox_runs():
    pins = map(Requirement, (ROOT / "requirements/oldest.txt").read_text().splitlines())
    oldest = {pin.name: Version(next(iter(pin.specifier)).version) for pin in pins}

    for requirement in {Requirement(r) for project in PACKAGES.values() for r in foreign(needs(project))}:
        [bound] = requirement.specifier
        assert (bound.operator, Version(bound.version)) == (">=", oldest[requirement.name]), requirement
