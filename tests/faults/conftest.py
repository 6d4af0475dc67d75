from types import SimpleNamespace
from uuid import uuid4

import dj_database_url
import pytest
from django.conf import settings

from accounts.courses import create_course
from tests import servers
from tests.cast import make_user
from tests.faults.scenes import orm_on
from tests.faults.visitor import Visitor


@pytest.fixture(scope="package")
def processes(tmp_path_factory):
    with (
        servers.postgresql_service() as postgresql,
        servers.redis_service() as redis,
        servers.application(
            tmp_path_factory.mktemp("campus"),
            DATABASE_URL=postgresql.url,
            REDIS_URL=redis.url,
            SCOREWRIGHT_SECRET_KEY=settings.SECRET_KEY,
        ) as site,
    ):
        yield SimpleNamespace(postgresql=postgresql, redis=redis, site=site)


@pytest.fixture
def campus(processes, django_db_blocker):
    """The application on PostgreSQL and Redis, with this process's models on the same database."""
    database = dj_database_url.parse(processes.postgresql.url)
    with django_db_blocker.unblock(), orm_on(database):
        servers.wait_until(processes.site.is_healthy)
        yield processes


@pytest.fixture
def newcomer(campus):
    return lambda **fields: Visitor(campus.site.address, make_user(uuid4().hex, **fields))


@pytest.fixture
def tess(newcomer):
    return newcomer()


@pytest.fixture
def ada(newcomer):
    return newcomer(is_admin=True)


@pytest.fixture
def course(tess):
    return create_course(name="Biology", teacher=tess.user)
