"""One real stack (PostgreSQL, Redis, Celery, granian) serves every test that asks for it."""

import pytest
import sqlalchemy
from redis import Redis

from oddplot.stack.throwaway import throwaway_stack
from tests.support.researcher import Researcher


@pytest.fixture(scope="session")
def stack():
    with throwaway_stack({"ODDPLOT_PROCESSES": "1"}) as running:
        yield running


@pytest.fixture(scope="session")
def api(stack):
    with Researcher(stack.url, stack.key) as client:
        yield client


@pytest.fixture(scope="session")
def database(stack):
    url = sqlalchemy.make_url(stack.servers.database_url).set(drivername="postgresql+psycopg2")
    engine = sqlalchemy.create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        yield connection
    engine.dispose()


@pytest.fixture(scope="session")
def redis(stack):
    with Redis.from_url(stack.servers.redis_url) as client:
        yield client
