import functools
import ssl
from contextlib import ExitStack

import pytest

from tests.together.conversation import Line

# Each Google client would load the system's certificates three times over.
_tls_context = functools.cache(ssl.create_default_context)


@pytest.fixture
def line(server, mode, monkeypatch):
    monkeypatch.setattr(ssl, "create_default_context", _tls_context)
    with ExitStack() as exits:
        yield Line(server, mode, exits)
