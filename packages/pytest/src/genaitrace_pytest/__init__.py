"""A pytest fixture for GenAI telemetry, and cassettes that are safe to commit.

pytest imports this module in every run, so everything else is imported by the first test that needs it.
"""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from genaitrace_pytest.telemetry import Telemetry

_TELEMETRY = pytest.StashKey["Telemetry"]()
_REFUSALS = pytest.StashKey[list[str]]()
_EARLY_KEYS = pytest.StashKey[pytest.MonkeyPatch]()
_OPENING_SAFE_CASSETTE = pytest.StashKey[bool]()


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


def pytest_addoption(parser: pytest.Parser) -> None:
    description = "Make every `vcr` test's cassette safe, and set dummy keys while test modules are imported."
    parser.addini("genai_cassettes", description, type="bool", default=False)


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    early_config.stash[_EARLY_KEYS] = pytest.MonkeyPatch()
    early_config.add_cleanup(early_config.stash[_EARLY_KEYS].undo)
    if early_config.getini("genai_cassettes"):
        _fill_keys_early(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    config.stash.setdefault(_EARLY_KEYS, pytest.MonkeyPatch())
    config.addinivalue_line("markers", "genai_cassette: like `vcr`, with secrets scrubbed and dummy keys on replay.")


def pytest_collection_finish(session: pytest.Session) -> None:
    session.config.stash[_EARLY_KEYS].undo()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    if mark := item.get_closest_marker("genai_cassette"):
        item.add_marker(pytest.mark.vcr(*mark.args, **mark.kwargs))
    if _has_safe_cassette(item):
        _fill_keys_early(item.config, item.config.option)
    try:
        return (yield)
    finally:
        item.config.stash[_EARLY_KEYS].undo()


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(
    fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
) -> Generator[None, Any, Any]:
    """Act around pytest-recording's `vcr` fixture, which leaves `vcr_config` and the other fixtures to the user."""
    if fixturedef.argname != "vcr" or not _has_safe_cassette(request.node):
        return (yield)
    from vcr.cassette import Cassette  # type: ignore[import-untyped]

    from genaitrace_pytest._cassettes import replay_only

    request.config.stash[_EARLY_KEYS].undo()
    request.config.stash[_OPENING_SAFE_CASSETTE] = True
    try:
        cassette = yield
    finally:
        request.config.stash[_OPENING_SAFE_CASSETTE] = False
    if isinstance(cassette, Cassette) and cassette.write_protected:
        patch = pytest.MonkeyPatch()
        request.addfinalizer(patch.undo)
        refusals: list[str] = []
        request.node.stash[_REFUSALS] = refusals
        replay_only(cassette, patch, request.getfixturevalue("allowed_hosts") or (), refusals)
    return cassette


@pytest.hookimpl(optionalhook=True, trylast=True)
def pytest_recording_configure(config: pytest.Config, vcr: Any) -> None:
    if config.stash.get(_OPENING_SAFE_CASSETTE, False):
        from genaitrace_pytest._cassettes import make_safe

        make_safe(vcr)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    yield
    # The failure was raised where the request was made, but a thread, a task or a bare `except` may have kept it.
    if refusals := item.stash.get(_REFUSALS, None):
        pytest.fail(refusals[0], pytrace=False)


def _has_safe_cassette(item: pytest.Item) -> bool:
    return item.get_closest_marker("vcr") is not None and bool(
        "genai" in getattr(item, "fixturenames", ())
        or item.get_closest_marker("genai_cassette")
        or item.config.getini("genai_cassettes")
    )


def _fill_keys_early(config: pytest.Config, options: Any) -> None:
    """For clients made before the cassette is open: on import, or in a fixture of a wider scope."""
    from genaitrace_pytest._credentials import fill_missing_keys

    if getattr(options, "record_mode", None) in (None, "none") and not getattr(options, "disable_recording", False):
        fill_missing_keys(config.stash[_EARLY_KEYS])
