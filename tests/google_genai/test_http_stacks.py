"""The SDK picks its HTTP library from what is installed and how it is set up."""

import pytest
from google.auth import exceptions
from google.genai import _api_client, types

from tests.google_genai.replies import MODEL, answer, hello_stream, needs, refusal


@pytest.fixture
def exercise(genai, server, mode):
    def exercise(client, status=429):
        server.queue(answer("Hello."), hello_stream(), refusal(status))
        mode.call(client.models.generate_content(model=MODEL, contents="Hi"))
        list(mode.iterate(mode.call(client.models.generate_content_stream(model=MODEL, contents="Hi"))))
        with pytest.raises(Exception, match="Slow down"):
            mode.call(client.models.generate_content(model=MODEL, contents="Hi"))
        keys = ("gen_ai.usage.output_tokens", "error.type", "genaitrace.request.id")
        found = [tuple(span.attributes.get(key) for key in keys) for span in genai.spans]
        assert found == [(8, None, None), (8, None, None), (None, str(status), "req-1")]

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


@needs(_api_client.BaseApiClient, "_use_google_auth_async")
@pytest.mark.parametrize("mode", ["async"], indirect=True)
def test_an_authorised_async_session_is_traced(exercise, connect, server, mode, monkeypatch):
    pytest.importorskip("aiohttp")
    sessions = pytest.importorskip("google.auth.aio.transport.sessions")
    client = connect(server.url, vertex=True)
    monkeypatch.setattr(client._api_client, "_use_google_auth_async", lambda: True)
    monkeypatch.setattr(_api_client.mtls, "default_client_cert_source", lambda: None)
    monkeypatch.setenv("GOOGLE_API_USE_CLIENT_CERTIFICATE", "false")

    exercise(client, status=400)  # This session would retry a 429 by itself.

    assert isinstance(mode.call(client._api_client._get_aiohttp_session()), sessions.AsyncAuthorizedSession)


@pytest.mark.parametrize("failure", [exceptions.RefreshError, exceptions.DefaultCredentialsError])
def test_a_request_that_could_not_sign_in_lacks_no_usage(genai, connect, server, mode, monkeypatch, failure):
    def refuse():
        raise failure("No token.")

    client = connect(server.url, vertex=True)
    monkeypatch.setattr(client._api_client, mode.pick("_access_token", "_async_access_token"), refuse)

    with pytest.raises(failure):
        mode.call(client.models.generate_content(model=MODEL, contents="Hi"))

    assert "genaitrace.usage.incomplete" not in genai.span().attributes
