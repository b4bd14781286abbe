"""The fixtures and checks that every test gets. No provider SDK is imported here, since tox installs one at a time."""

import gc
import logging
import re
import ssl
import traceback
from contextlib import ExitStack
from pathlib import Path

import pytest

from genaitrace_pytest._network import loopback_only
from tests.kit import environment, modes, origins
from tests.kit.recording import Source
from tests.kit.server import Server

pytest_plugins = ["pytester"]

TESTS = Path(__file__).parent
_REAL_KEYS = pytest.StashKey[dict]()
_PASSED = pytest.StashKey[bool]()


def pytest_configure(config):
    config.stash[_REAL_KEYS] = environment.real_keys() if _is_recording(config) else {}
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    environment.clean(patch)
    if not _is_recording(config):
        # Nothing then speaks TLS, and loading certificates for each client would take most of a test's time.
        patch.setattr(ssl.SSLContext, "load_verify_locations", lambda *args, **kwargs: None)
        patch.setattr(ssl.SSLContext, "load_default_certs", lambda *args, **kwargs: None)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """A collection then sees only the test's own objects, and not every SDK's, which makes it quick."""
    gc.collect()
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "cassette" in item.fixturenames:
            # Bodies and queries differ between the SDK versions that replay one cassette.
            item.add_marker(pytest.mark.genai_cassette(match_on=["method", "host", "path"]))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    if call.when == "call":
        item.stash[_PASSED] = call.excinfo is None
    return (yield)


def pytest_sessionfinish(session):
    if _is_recording(session.config):
        origins.update_readme()


def _is_recording(config):
    return config.getoption("--record-mode") not in (None, "none")


def _folder(request):
    return request.path.relative_to(TESTS).parts[0]


def _refuse(host):
    pytest.fail(f"Tests stay on loopback, and this one tried to reach {host}.")


@pytest.fixture(autouse=True)
def _offline(request):
    keys = request.config.stash[_REAL_KEYS].get(_folder(request)) if "cassette" in request.fixturenames else None
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (keys or {}).items():
            patch.setenv(name, value)
        if not keys:
            loopback_only(patch, _refuse)
        yield patch


class _FaultLog(logging.Handler):
    def __init__(self):
        super().__init__()
        self.faults = []

    def emit(self, record):
        if hasattr(record, "fault"):
            self.faults.append(record.fault)


@pytest.fixture(autouse=True)
def _sound(request, _offline):
    """Fail a test in which the guard swallowed a fault of ours, or a span was left open."""
    log = _FaultLog()
    logging.getLogger("genaitrace").addHandler(log)
    genai = request.getfixturevalue("genai") if "genai" in request.fixturenames else None
    yield log.faults
    if genai and genai.open_spans:
        gc.collect()
    logging.getLogger("genaitrace").removeHandler(log)
    if log.faults and "faults" not in request.fixturenames:
        details = "\n".join("".join(traceback.format_exception(fault)) for fault in log.faults)
        pytest.fail(f"The guard swallowed a fault:\n{details}", pytrace=False)
    if genai and genai.open_spans and request.node.stash.get(_PASSED, False):
        pytest.fail(f"Spans were left open: {[span.name for span in genai.open_spans]}", pytrace=False)


@pytest.fixture
def faults(_sound):
    """The exceptions that the guard has swallowed so far. Asking for this fixture allows them."""
    return _sound


@pytest.fixture
def server():
    with Server() as server:
        yield server
    assert not server.unexpected, "No reply was queued for these requests."


@pytest.fixture(params=["sync", "async"])
def mode(request):
    with modes.driver(request.param) as mode:
        yield mode


@pytest.fixture(scope="module")
def vcr_cassette_dir(request):
    return str(TESTS.parent / "cassettes" / _folder(request))


@pytest.fixture
def default_cassette_name(request):
    """The test's name with its parameters, except that sync and async share a cassette."""
    words = re.findall(r"[\w.]+", request.node.name)
    if "mode" in request.fixturenames:
        words.remove(request.node.callspec.params["mode"])
    return "-".join(words)


@pytest.fixture
def cassette(request, vcr, _offline):
    has_real_key = _folder(request) in request.config.stash[_REAL_KEYS]
    with ExitStack() as exits:
        source = Source(vcr, exits, has_real_key, stay_local=lambda: loopback_only(_offline, _refuse))
        yield source
    if request.node.stash.get(_PASSED, False):
        assert source.named, "Say where the replies come from, with cassette.llama() or cassette.script()."
        assert len(vcr) > 0, "The test made no request."
        assert vcr.all_played or not vcr.write_protected, "The cassette holds requests that the test did not make."
