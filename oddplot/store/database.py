"""Connections to PostgreSQL."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import psycopg2
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, make_url, select

from oddplot import config

# Each end gives up on a silent other after a minute. The system alone would wait two hours, and a
# lost worker would hold its job meanwhile.
_KEEPALIVES = {"keepalives_idle": "30", "keepalives_interval": "10", "keepalives_count": "3"}
_USER_TIMEOUT = {"tcp_user_timeout": "60000"}
_CLIENTS_END = {"connect_timeout": "3"} | _KEEPALIVES | _USER_TIMEOUT
_SERVERS_END = {f"tcp_{name}": value for name, value in _KEEPALIVES.items()} | _USER_TIMEOUT


def url() -> URL:
    given = make_url(config.database_url())
    return given.set(drivername="postgresql+psycopg2", query={**_CLIENTS_END, **given.query})


@cache
def engine() -> Engine:
    pool = create_engine(
        url(), pool_size=3, max_overflow=17, pool_pre_ping=True, hide_parameters=True
    )
    event.listen(pool, "connect", _ask_for_keepalives)
    return pool


def _ask_for_keepalives(connection: Any, _: object) -> None:
    with connection, connection.cursor() as cursor:
        cursor.execute(";".join(f"set {name} = {value}" for name, value in _SERVERS_END.items()))


def is_outage(error: BaseException) -> bool:
    """Whether PostgreSQL is out of reach or of room, so that the same call may succeed later."""
    cause = error.orig if isinstance(error, exc.DBAPIError) else error
    # A connection that is cut with no word from the server can give the bare class, with no code.
    is_cut = type(cause) is psycopg2.DatabaseError and cause.pgcode is None
    outages = psycopg2.OperationalError, psycopg2.InterfaceError, exc.TimeoutError
    return is_cut or isinstance(cause, outages)


def transaction() -> AbstractContextManager[Connection]:
    """Commits when the block ends, and rolls back if it raises."""
    return engine().begin()


def autocommit() -> Connection:
    """Each statement commits by itself, which saves two round trips."""
    return engine().connect().execution_options(isolation_level="AUTOCOMMIT")


def snapshot() -> Connection:
    """For reading: every query in the block sees the same moment."""
    return engine().connect().execution_options(isolation_level="REPEATABLE READ")


def lock_experiment(db: Connection, experiment_id: str) -> None:
    """Wait for the experiment's turn. Whatever changes its observers or coverage holds this."""
    db.execute(select(func.lock_experiment(experiment_id)))
