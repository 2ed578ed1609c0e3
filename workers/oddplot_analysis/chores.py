"""Upkeep that no request asks for."""

import logging

from sqlalchemy import func, select, text

from oddplot.store.database import autocommit, transaction
from oddplot.store.schema.experiments import experiments
from oddplot_analysis.recruiting import steer_prolific
from oddplot_analysis.webhooks import send_events

_IS_CLUTTERED = text("select pg_stat_get_dead_tuples('coverage'::regclass) > 2000")

log = logging.getLogger(__name__)


def lapse_idle() -> None:
    """Reopen the places of observers who have gone quiet."""
    with transaction() as db:
        db.execute(select(func.lapse_idle_observers()))


def vacuum_coverage() -> None:
    """Each trial leaves a dead entry just where assignment looks, and autovacuum takes a minute."""
    with autocommit() as db:
        if db.scalar(_IS_CLUTTERED):
            db.execute(text("vacuum (skip_locked, index_cleanup on, truncate off) coverage"))


def reconcile_counters() -> None:
    """Assignment trusts running totals. Mend any that disagree with the rows that they count."""
    with transaction() as db:
        ids = db.scalars(select(experiments.c.id).order_by(experiments.c.created_at.desc())).all()
    for experiment_id in ids:
        with transaction() as db:
            if mended := db.scalar(select(func.reconcile(experiment_id))):
                log.warning("mended %s counters of experiment %s", mended, experiment_id)


# Each runs when the worker starts, and then after this many seconds.
CHORES = {
    lapse_idle: 1,
    vacuum_coverage: 1,
    reconcile_counters: 3600,
    send_events: 0.1,
    steer_prolific: 1,
}
