"""A job brings one experiment's p-values up to date."""

from oddplot.store import chores, results
from oddplot.store.database import snapshot, transaction
from oddplot.store.errors import NotFound
from oddplot.store.jobs import Job
from oddplot.store.queue import worker_app


def update_results(job: Job) -> None:
    try:
        with snapshot() as db:
            changes = results.recompute(db, job.experiment_id)
    except NotFound:
        return
    # Apart, because observers wait for the first of these and not for the second.
    with transaction() as db:
        results.set_stops(db, job.experiment_id, changes.stops)
    with transaction() as db:
        results.save(db, changes.rows)


app = worker_app("analysis", update_results, chores=[chores.lapse_idle, chores.vacuum_coverage])
