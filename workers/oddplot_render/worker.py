"""A job draws whatever images one batch of lineups still lacks."""

import secrets
import time
from collections.abc import Sequence
from typing import Any

# The library puts these off. Here each of the pool's short-lived processes would import them anew.
import scipy.ndimage
import scipy.stats  # noqa: F401
from sqlalchemy import Connection, Row, ScalarSelect, delete, exists, func, insert, select, update

from oddplot.definition.experiment import SingleLineup
from oddplot.lineups.base import Lineup, LineupSpec
from oddplot.lineups.finished_image import ImageLineup
from oddplot.store import jobs
from oddplot.store.database import engine
from oddplot.store.experiments import StoredExperiment, find_experiment
from oddplot.store.inputs import StoredInputs
from oddplot.store.queue import worker_app
from oddplot.store.schema.experiments import coverage, experiments, images, lineups
from oddplot.store.schema.inputs import pictures

type Png = bytes | ScalarSelect[bytes]

# After so long, a job gives way to another experiment's. It is asked for again, and goes on later.
TURN_SECONDS = 0.3

_UNDRAWN = (
    select(*lineups.c["id", "name", "spec", "images_wanted"], coverage.c.drawn)
    .where(coverage.c.lineup_id == lineups.c.id, coverage.c.drawn < lineups.c.images_wanted)
    .order_by(lineups.c.id)
)


def render(job: jobs.Job) -> None:
    turn_ends = time.monotonic() + TURN_SECONDS
    with engine().connect() as db:
        experiment = find_experiment(db, job.experiment_id)
        if experiment.state == "failed":
            return
        inputs = StoredInputs(db)
        for row in _undrawn(db, job):
            spec = SingleLineup(lineup=row.spec).lineup
            for variant in range(row.drawn, row.images_wanted):
                lineup, png = _drawn(spec, inputs, experiment.seed, variant)
                # This ends the job if the experiment has been deleted.
                _save_image(experiment.locked().db, row.id, variant, lineup, png)
                late = time.monotonic() > turn_ends
                if late and jobs.any_waiting(db, "render", apart_from=experiment.id):
                    jobs.enqueue(db, experiment.id, "render", [job.part])
                    db.commit()
                    return
                db.commit()
        _open_when_drawn(experiment.locked())
        db.commit()


def _undrawn(db: Connection, job: jobs.Job) -> Sequence[Row[*tuple[Any, ...]]]:
    batch = lineups.c.experiment_id == job.experiment_id, lineups.c.render_batch == job.part
    return db.execute(_UNDRAWN.where(*batch)).all()


def _drawn(spec: LineupSpec, inputs: StoredInputs, seed: int, variant: int) -> tuple[Lineup, Png]:
    """A finished image is copied within the database."""
    if isinstance(spec, ImageLineup):
        png = select(pictures.c.png).filter_by(id=spec.image).scalar_subquery()
        return spec.without_png(inputs), png
    return (lineup := spec.draw(inputs, seed, variant)), lineup.png


def _save_image(db: Connection, lineup_id: int, variant: int, lineup: Lineup, png: Png) -> None:
    """An image that is already stored stays as it is: observers may have seen it."""
    next_in_turn = update(coverage).filter_by(lineup_id=lineup_id, drawn=variant)
    if not db.execute(next_in_turn.values(drawn=variant + 1)).rowcount:
        return
    db.execute(
        insert(images).values(
            lineup_id=lineup_id,
            variant=variant,
            address=secrets.token_hex(16),
            data_panels=list(lineup.data_panels),
            layout=lineup.layout.model_dump(),
            png=png,
        )
    )
    if variant == 0:
        facts = lineup.facts.model_dump(mode="json")
        own = update(lineups).filter_by(id=lineup_id)
        db.execute(own.values(facts=facts, targets=lineup.targets))


def _open_when_drawn(experiment: StoredExperiment) -> None:
    waiting = exists(_UNDRAWN.where(lineups.c.experiment_id == experiment.id))
    if not experiment.db.scalar(select(waiting)):
        if experiment.state == "rendering":
            experiment.change(state="open")
        jobs.enqueue(experiment.db, experiment.id, "analysis")
        if experiment.study.machine_observer:
            jobs.enqueue(experiment.db, experiment.id, "judge")


def _record_failure(db: Connection, job: jobs.Job, cause: str) -> None:
    """A new study fails whole. One that is running goes on without the lineup at fault."""
    experiment = find_experiment(db, job.experiment_id).locked()
    undrawn = _undrawn(db, job)
    if undrawn:
        cause = f"lineup {undrawn[0].name!r}: {cause}"
    if experiment.state in ("rendering", "failed"):
        experiment.change(state="failed")
    elif undrawn:
        _give_up(db, undrawn[0])
        jobs.enqueue(db, experiment.id, "render", [job.part])
    experiment.change(error=func.concat_ws("\n", experiments.c.error, cause))


def _give_up(db: Connection, lineup: Row[*tuple[Any, ...]]) -> None:
    """One that nobody can have seen is removed, so that it can be added again when mended."""
    if lineup.drawn:
        db.execute(update(lineups).filter_by(id=lineup.id).values(images_wanted=lineup.drawn))
    else:
        db.execute(delete(lineups).filter_by(id=lineup.id))


app = worker_app({"render": render}, on_failure=_record_failure)
