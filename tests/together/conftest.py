from contextlib import ExitStack

import pytest

from tests.together.conversation import Line


@pytest.fixture
def line(server, mode):
    with ExitStack() as exits:
        yield Line(server, mode, exits)
