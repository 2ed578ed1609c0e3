"""A job fits one experiment's models. It has its own worker, so it never delays the p-values."""

from oddplot.stats.models.summary import fit_models
from oddplot.stats.response_table import analyze_table
from oddplot.store import exports, models
from oddplot.store.database import snapshot, transaction
from oddplot.store.errors import NotFound
from oddplot.store.jobs import Job
from oddplot.store.queue import worker_app


def update_models(job: Job) -> None:
    try:
        with snapshot() as db:
            read = models.standing(db, job.experiment_id)
            if models.is_fitted(db, job.experiment_id, read):
                return
            frame = exports.response_frame(db, job.experiment_id)
    except NotFound:
        return
    # The stored verdicts may lag behind these responses, so they are worked out again.
    fitted = fit_models(frame, analyze_table(frame))
    with transaction() as db:
        models.save(db, job.experiment_id, fitted, read)


app = worker_app("models", update_models)
