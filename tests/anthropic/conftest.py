import pytest

from tests.anthropic.wire import connect


@pytest.fixture
def client(mode, server):
    return connect(mode, server)


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param
