import ssl

import pytest

import genaitrace

openai = pytest.importorskip("openai")
_TLS = ssl.create_default_context()  # Loading the certificates for each client would take most of a test's time.


@pytest.fixture
def connect(mode):
    """Makes clients of the test's mode, and closes them."""
    made = []

    def connect(kind="OpenAI", **options):
        http = mode.pick(openai.DefaultHttpxClient, openai.DefaultAsyncHttpxClient)(verify=_TLS)
        made.append(getattr(openai, mode.pick("", "Async") + kind)(max_retries=0, http_client=http, **options))
        return made[-1]

    yield connect
    for client in made:
        mode.call(client.close())


@pytest.fixture
def client(genai, connect, server):
    """A client of the scripted server."""
    return connect(base_url=server.url)


@pytest.fixture
def recorded(genai, connect, cassette):
    """A client of OpenAI's own address, for a cassette."""
    return connect()


@pytest.fixture
def capture(genai):
    genaitrace.configure(capture="SPAN_ONLY")
