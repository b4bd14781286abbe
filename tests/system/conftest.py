import pytest

from tests.system.model import Model


@pytest.fixture
def model(server):
    server.always(model := Model())
    return model
