import pytest

from tests.server.processes import Redis, Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """With default settings and its embedded worker."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path) as redis:
        yield redis
