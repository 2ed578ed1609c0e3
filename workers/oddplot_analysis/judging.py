"""A job has the machine observer judge an experiment's lineups, while nothing else waits."""

import time
from typing import Any

from sqlalchemy import Connection, Row, select, update

from oddplot.definition.experiment import SingleLineup
from oddplot.errors import InputError
from oddplot.machine.verdict import Verdict, judge_lineup
from oddplot.store import jobs
from oddplot.store.database import autocommit
from oddplot.store.experiments import find_experiment
from oddplot.store.inputs import StoredInputs
from oddplot.store.schema.experiments import coverage, lineups

# After so long, another experiment's lineups have their turn.
TURN_SECONDS = 3

_NEXT = (
    select(*lineups.c["id", "spec", "facts"])
    .where(coverage.c.lineup_id == lineups.c.id, coverage.c.drawn > 0)
    .where(lineups.c.role == "test", ~lineups.c.judged)
    .order_by(lineups.c.id)
    .limit(1)
)


def judge(job: jobs.Job) -> None:
    turn_ends = time.monotonic() + TURN_SECONDS
    with autocommit() as db:
        experiment, inputs = find_experiment(db, job.experiment_id), StoredInputs(db)
        while experiment.study.machine_observer and (lineup := _next(db, job)):
            if time.monotonic() > turn_ends or jobs.any_waiting(db, "render", "models"):
                jobs.enqueue(db, find_experiment(db, experiment.id).id, "judge")
                return
            try:
                spec = SingleLineup(lineup=lineup.spec).lineup
                _save(db, lineup, judge_lineup(spec, inputs, experiment.seed))
            except InputError as error:
                _save(db, lineup, Verdict(p_value=None, sentence=str(error)))


def pass_over(db: Connection, job: jobs.Job, cause: str) -> None:
    """A lineup that keeps failing must not cost the others their verdicts."""
    if job.kind == "judge" and (lineup := _next(db, job)):
        _save(db, lineup, Verdict(p_value=None, sentence=cause))
        jobs.enqueue(db, job.experiment_id, "judge")


def _next(db: Connection, job: jobs.Job) -> Row[*tuple[Any, ...]] | None:
    return db.execute(_NEXT.where(lineups.c.experiment_id == job.experiment_id)).first()


def _save(db: Connection, lineup: Row[*tuple[Any, ...]], verdict: Verdict) -> None:
    """Among the lineup's facts, which no verdict of the crowd's depends on."""
    learnt = {
        "machine_p": verdict.p_value,
        "machine_nulls": verdict.nulls,
        "machine_finding": verdict.finding if verdict.nulls else verdict.sentence,
    }
    db.execute(update(lineups).filter_by(id=lineup.id).values(facts=lineup.facts | learnt))
