"""Upkeep that a worker does every second, and that costs next to nothing when none is due."""

from sqlalchemy import func, select, text

from oddplot.store.database import engine, transaction

_IS_CLUTTERED = text("select pg_stat_get_dead_tuples('coverage'::regclass) > 2000")


def lapse_idle() -> None:
    """Reopen the places of observers who have gone quiet."""
    with transaction() as db:
        db.execute(select(func.lapse_idle_observers()))


def vacuum_coverage() -> None:
    """Each trial leaves a dead entry just where assignment looks, and autovacuum takes a minute."""
    with engine().connect().execution_options(isolation_level="AUTOCOMMIT") as db:
        if db.scalar(_IS_CLUTTERED):
            db.execute(text("vacuum (skip_locked, index_cleanup on, truncate off) coverage"))
