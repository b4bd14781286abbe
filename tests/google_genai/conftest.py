import warnings

import pytest

pytest.importorskip("google.genai")

from google.genai import Client
from google.oauth2.credentials import Credentials

from genaitrace_google_genai import GoogleGenAIInstrumentor


@pytest.fixture(autouse=True)
def _traced(genai):
    """The `genai` fixture enables every installed instrumentor."""
    assert GoogleGenAIInstrumentor().is_instrumented_by_opentelemetry


@pytest.fixture
def connect(mode):
    """Makes the sync or async side of a client, for the Gemini API or Vertex AI."""
    clients = []
    warnings.filterwarnings("ignore", "Inheritance class AiohttpClientSession")  # The SDK's own.

    def connect(url=None, vertex=False, **http_options):
        project = {"vertexai": True, "project": "demo", "location": "us-central1", "credentials": Credentials("dummy")}
        # The default version differs between the SDKs that replay one cassette.
        options = {
            "api_version": "v1beta1" if vertex else "v1beta",
            **http_options,
            **({"base_url": url} if url else {}),
        }
        clients.append(Client(http_options=options, **(project if vertex else {})))
        return mode.pick(clients[-1], clients[-1].aio)

    yield connect
    for client in clients:
        if hasattr(client, "close"):
            mode.close(mode.pick(client, client.aio))


@pytest.fixture
def client(connect, server):
    return connect(server.url)
