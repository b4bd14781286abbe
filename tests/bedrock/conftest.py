import importlib
from contextlib import ExitStack
from functools import cache

import botocore.session
import pytest
from botocore.config import Config

import genaitrace


@cache
def _session(is_async):
    """Shared, since a new one would load the service models again."""
    return (pytest.importorskip("aiobotocore.session") if is_async else botocore.session).get_session()


@pytest.fixture
def back_end():
    """aiobotocore's HTTP library. A test parametrises this to run on httpx."""
    return "aiohttp"


@pytest.fixture
def connect(request, mode, back_end):
    """Makes clients: for the scripted server, or for AWS's own address in a test with a cassette."""
    url = None if "cassette" in request.fixturenames else request.getfixturevalue("server").url

    def connect(service="bedrock-runtime", attempts=1, endpoint_url=url, **options):
        session = _session(mode.is_async)
        options["retries"] = {"total_max_attempts": attempts, "mode": "standard"}
        if not mode.is_async:
            client = session.create_client(service, endpoint_url=endpoint_url, config=Config(**options))
            exits.callback(client.close)
            return client
        if back_end == "httpx":
            sessions = pytest.importorskip("aiobotocore.httpxsession")
            if sessions.httpx is None:
                pytest.skip("httpx is not installed.")
            options["http_session_cls"] = sessions.HttpxSession
        config = importlib.import_module("aiobotocore.config").AioConfig(**options)
        return exits.enter_context(mode.enter(session.create_client(service, endpoint_url=endpoint_url, config=config)))

    with ExitStack() as exits:
        yield connect


@pytest.fixture
def models(connect):
    return connect()


@pytest.fixture
def agents(connect):
    return connect("bedrock-agent-runtime")


@pytest.fixture
def capture(genai):
    genaitrace.configure(capture="SPAN_ONLY")
