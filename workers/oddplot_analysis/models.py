"""A job fits one experiment's models. It has its own worker, so it never delays the p-values."""

from sqlalchemy import func, select

from oddplot.stats.models.summary import fit_models
from oddplot.stats.response_table import analyze_table
from oddplot.store import jobs, models
from oddplot.store.database import snapshot, transaction
from oddplot.store.experiments import find_experiment
from oddplot.store.frames import response_frame
from oddplot.store.queue import worker_app
from oddplot.store.schema.experiments import experiments
from oddplot_analysis import judging


def update_models(job: jobs.Job) -> None:
    removals = select(func.removals(job.experiment_id))
    with snapshot() as db:
        experiment = find_experiment(db, job.experiment_id)
        read, removed = models.standing(experiment), db.scalar(removals)
        if read.is_fitted(db):
            return
        frame = response_frame(experiment)
    # The stored verdicts may lag behind these responses, so they are worked out again.
    fitted = fit_models(frame, analyze_table(frame))
    del frame
    with transaction() as db:
        db.execute(select(func.lock_models(experiment.id)))
        # It must not be deleted meanwhile.
        kept = select(experiments.c.id).filter_by(id=experiment.id)
        db.execute(kept.with_for_update(read=True, key_share=True))
        find_experiment(db, experiment.id)
        if db.scalar(removals) == removed:
            models.save(db, fitted, read)
        else:
            # Someone has been erased, or has withdrawn, since the responses were read.
            jobs.enqueue(db, experiment.id, "models")


app = worker_app({"models": update_models, "judge": judging.judge}, on_failure=judging.pass_over)
