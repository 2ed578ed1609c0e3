"""Connections to PostgreSQL."""

from contextlib import AbstractContextManager
from functools import cache

from sqlalchemy import URL, Connection, Engine, create_engine, func, make_url, select

from oddplot import config


def url() -> URL:
    return make_url(config.database_url()).set(drivername="postgresql+psycopg2")


@cache
def engine() -> Engine:
    return create_engine(
        url(),
        pool_size=5,
        max_overflow=15,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={"connect_timeout": 3},
    )


def transaction() -> AbstractContextManager[Connection]:
    """Commits when the block ends, and rolls back if it raises."""
    return engine().begin()


def snapshot() -> Connection:
    """For reading: every query in the block sees the same moment."""
    return engine().connect().execution_options(isolation_level="REPEATABLE READ")


def lock_experiment(db: Connection, experiment_id: str) -> None:
    """Wait for the experiment's turn. Whatever changes its observers or coverage holds this."""
    db.execute(select(func.lock_experiment(experiment_id)))
