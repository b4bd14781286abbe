import os

import pytest

_UNNEEDED = [f"-pno:{name}" for name in ("hypothesispytest", "anyio", "xdist", "xdist.looponfail", "cacheprovider")]


@pytest.fixture
def run_as_user(pytester, monkeypatch):
    """Run pytest in a process of its own, with the given keys and no others."""

    def run(*arguments, **keys):
        with monkeypatch.context() as patch:
            for name in [name for name in os.environ if name.endswith(("_KEY", "_KEY_ID", "_REGION"))]:
                patch.delenv(name)
            for name, value in keys.items():
                patch.setenv(name, value)
            return pytester.runpytest_subprocess(*_UNNEEDED, "--strict-markers", *arguments)

    return run
