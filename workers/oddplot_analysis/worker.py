"""A job brings one experiment's p-values up to date."""

from sqlalchemy import Connection, func, select

from oddplot.definition.study import Study
from oddplot.stats.results import analyze
from oddplot.store import experiments, results
from oddplot.store.database import snapshot, transaction
from oddplot.store.jobs import Job
from oddplot.store.queue import worker_app


def update_results(job: Job) -> None:
    with snapshot() as db:
        study = Study.model_validate(experiments.stored(db, job.experiment_id).study)
        lineups = results.to_analyze(db, job.experiment_id)
    computed = analyze(list(lineups.values()), study.analysis)
    with transaction() as db:
        results.save(db, list(lineups), computed)


def lapse_idle_observers(db: Connection) -> None:
    db.execute(select(func.lapse_idle_observers()))


app = worker_app("analysis", update_results, chores=[lapse_idle_observers])
