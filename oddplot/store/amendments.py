"""Changes to what counts after answers have come in. The results that they touch say so."""

from sqlalchemy import ColumnElement, text, update

from oddplot.store import jobs
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.experiments import lineups
from oddplot.store.schema.observers import observers

_COUNTED_IN = text("""
    select lineup_id from trials t where observer_id = :observer and exists (
        select from described_responses r
        where (r.lineup_id, r.observer_id, r.status) = (t.lineup_id, t.observer_id, 'counted')
        offset 0
    )
""")


def amend(experiment: StoredExperiment, reason: str, *which: ColumnElement[bool]) -> None:
    """Mark these lineups' results as changed after answers had come in."""
    own = lineups.c.experiment_id == experiment.id, ~lineups.c.amended.contains([reason])
    marked = lineups.c.amended.concat([reason])
    experiment.db.execute(update(lineups).where(*own, *which).values(amended=marked))
    jobs.enqueue(experiment.db, experiment.id, "analysis")


def withdraw(experiment: StoredExperiment, observer_id: int) -> None:
    """Take their responses out of every result and export, for good. It needs the lock."""
    db, this = experiment.db, update(observers).where(observers.c.id == observer_id)
    # With their responses goes the evidence of an exclusion by hand.
    with db.begin_nested() as trial_run:
        by_hand = this.where(observers.c.excluded_reason.is_not(None))
        excluded = db.execute(by_hand.values(excluded_reason=None)).rowcount
        counted_in = db.scalars(_COUNTED_IN, {"observer": observer_id}).all()
        trial_run.rollback()
    amend(experiment, "excluded_by_hand" if excluded else "withdrawn", lineups.c.id.in_(counted_in))
    db.execute(this.values(standing="withdrawn"))
