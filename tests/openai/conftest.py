import pytest

import genaitrace

openai = pytest.importorskip("openai")


@pytest.fixture
def connect(mode):
    """Makes clients of the test's mode, and closes them."""
    made = []

    def connect(kind="OpenAI", **options):
        made.append(getattr(openai, mode.pick("", "Async") + kind)(max_retries=0, **options))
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
