"""A pytest fixture for GenAI telemetry, and cassettes that are safe to commit.

pytest imports this module in every run, so everything else is imported by the first test that needs it.
"""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from genaitrace_pytest.telemetry import Telemetry

_TELEMETRY = pytest.StashKey["Telemetry"]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "genai_cassette: like `vcr`, with secrets scrubbed and dummy keys on replay.")


@pytest.fixture
def genai(request: pytest.FixtureRequest) -> Iterator["Telemetry"]:
    """Trace this test's model calls in memory, and give its spans, events, metrics and token totals."""
    from genaitrace.setup import isolated

    from genaitrace_pytest.telemetry import Telemetry

    telemetry = request.node.stash[_TELEMETRY] = Telemetry()
    with isolated(**telemetry.providers):
        yield telemetry


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if _TELEMETRY in item.stash:
        if report.failed:
            report.sections.append(("genai trace", item.stash[_TELEMETRY].tree))
        if report.when == "teardown":
            del item.stash[_TELEMETRY]
    return report
