"""Records our cassettes from a stand-in for the provider, under the provider's own URLs."""

import os
from http.client import HTTPConnection  # Bound now, before vcrpy replaces it.
from urllib.parse import urlsplit

import pytest
from vcr.filters import decode_response

from tests.kit.server import Server

LLAMA_URL = "LLAMA_URL"


class Source:
    """The `cassette` fixture, on which a test says where its replies come from when it is recorded."""

    def __init__(self, cassette, exits, has_real_key, stay_local):
        self._cassette = cassette
        self._exits = exits
        self._has_real_key = has_real_key
        self._stay_local = stay_local
        self.named = False

    def llama(self, *, live=True):
        """Record from llama.cpp. `live=False` does so even when the provider's key is set."""
        if self._needs_stand_in(live):
            if LLAMA_URL not in os.environ:
                pytest.fail(f"Run `make record`, or set {LLAMA_URL} to a running llama.cpp server.")
            self._record_from(os.environ[LLAMA_URL])

    def script(self, *replies, live=True):
        """Record these replies. `live=False` is for a case that a real provider does not produce on demand."""
        if self._needs_stand_in(live):
            server = self._exits.enter_context(Server())
            server.queue(*replies)
            self._record_from(server.url)

    def _needs_stand_in(self, live):
        self.named = True
        return not self._cassette.write_protected and not (live and self._has_real_key)

    def _record_from(self, url):
        cassette = self._cassette
        self._stay_local()

        def fetch_then_play(request):
            cassette.append(request, decode_response(_forward(request, url)))
            return cassette.play_response(request)

        # Each of vcrpy's stubs asks this method first, so the SDK keeps its real URL in every HTTP library.
        cassette._try_play_response = fetch_then_play


def _forward(request, url):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=120)
    headers = {"Content-Type": "application/json"}
    target = urlsplit(request.uri)._replace(scheme="", netloc="").geturl()
    try:
        connection.request(request.method.upper(), target, request.body_bytes, headers)
        response = connection.getresponse()
        return {
            "status": {"code": response.status, "message": response.reason},
            "headers": {name: response.headers.get_all(name) for name in response.headers},
            "body": {"string": response.read()},
        }
    finally:
        connection.close()
