import pytest

from tests.server.faults import Deployment
from tests.server.processes import Postgres, Redis, Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """With default settings and its embedded worker."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path) as redis:
        yield redis


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with Redis(folder) as redis, Postgres(folder) as postgres, Deployment(folder, redis, postgres) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    """A server and a worker on Redis and PostgreSQL. What one test kills, the next starts again."""
    return shared_cluster.start()


@pytest.fixture(scope="session")
def shared_embedded(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("embedded")) as embedded:
        yield embedded


@pytest.fixture
def embedded(shared_embedded):
    return shared_embedded.start()


@pytest.fixture(params=["embedded", "cluster"])
def deployment(request):
    return request.getfixturevalue(request.param)
