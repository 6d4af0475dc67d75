import pytest

from tests.deployment.provider import running_provider


@pytest.fixture
def provider():
    with running_provider() as server:
        yield server
