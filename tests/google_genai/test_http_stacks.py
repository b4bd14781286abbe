"""The SDK picks its HTTP library from what is installed and how it is set up."""

import pytest
from google.genai import _api_client, types

from tests.google_genai.replies import MODEL, answer, hello_stream, needs, refusal


@pytest.fixture
def exercise(genai, server, mode):
    def exercise(client):
        server.queue(answer("Hello."), hello_stream(), refusal())
        mode.call(client.models.generate_content(model=MODEL, contents="Hi"))
        list(mode.iterate(mode.call(client.models.generate_content_stream(model=MODEL, contents="Hi"))))
        with pytest.raises(Exception, match="Slow down"):
            mode.call(client.models.generate_content(model=MODEL, contents="Hi"))
        keys = ("gen_ai.usage.output_tokens", "error.type", "genaitrace.request.id")
        found = [tuple(span.attributes.get(key) for key in keys) for span in genai.spans]
        assert found == [(8, None, None), (8, None, None), (None, "429", "req-1")]

    return exercise


@needs(types.HttpOptions, "httpx_client")
@pytest.mark.parametrize("library", ["httpx", "httpx2"])
def test_a_given_httpx_client_is_traced(exercise, connect, server, mode, library):
    httpx = pytest.importorskip(library)
    http = mode.pick(httpx.Client, httpx.AsyncClient)()

    exercise(connect(server.url, **{mode.pick("httpx_client", "httpx_async_client"): http}))

    mode.close(http)


@needs(_api_client.BaseApiClient, "_use_aiohttp")
@pytest.mark.parametrize("mode", ["async"], indirect=True)
def test_aiohttp_is_traced(exercise, connect, server):
    pytest.importorskip("aiohttp")
    client = connect(server.url)

    exercise(client)

    assert client._api_client._use_aiohttp()


@needs(_api_client.BaseApiClient, "_use_google_auth_sync")
@pytest.mark.parametrize("mode", ["sync"], indirect=True)
def test_an_authorised_session_is_traced(exercise, connect, server, monkeypatch):
    transport = pytest.importorskip("google.auth.transport.requests")
    client = connect(server.url, vertex=True)
    # The SDK takes this path by itself only on a machine with a client certificate.
    monkeypatch.setattr(client._api_client, "_use_google_auth_sync", lambda: True)
    with transport.AuthorizedSession(client._api_client._credentials) as session:
        client._api_client._authorized_session = session

        exercise(client)
