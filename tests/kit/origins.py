"""Says where each cassette came from, going by the `Server` header of its replies."""

from pathlib import Path

import yaml

from tests.kit.server import SERVER_NAME

CASSETTES = Path(__file__).parents[2] / "cassettes"
README = CASSETTES / "README.md"
_TABLE_HEAD = "| Cassette | Origin |\n|---|---|\n"
_STAND_INS = {SERVER_NAME: "Scripted", "llama.cpp": "llama.cpp"}


def cassettes():
    return sorted(CASSETTES.rglob("*.yaml"))


def origin(path):
    servers = set()
    for interaction in yaml.safe_load(path.read_bytes())["interactions"]:
        headers = {name.lower(): values for name, values in interaction["response"]["headers"].items()}
        servers.add(_STAND_INS.get(headers.get("server", [None])[0], "The provider"))
    return " and ".join(sorted(servers))


def readme():
    """The text that the README should have."""
    introduction = README.read_text().partition(_TABLE_HEAD)[0]
    rows = [f"| {path.relative_to(CASSETTES).as_posix()} | {origin(path)} |\n" for path in cassettes()]
    return introduction + _TABLE_HEAD + "".join(rows)


def update_readme():
    text = readme()
    if text != README.read_text():
        README.write_text(text)


if __name__ == "__main__":
    update_readme()
