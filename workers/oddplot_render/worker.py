"""A job draws whatever images one batch of lineups still lacks."""

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

# The library puts these off. Here each of the pool's short-lived processes would import them anew.
import scipy.ndimage
import scipy.stats  # noqa: F401
from sqlalchemy import Connection, Row, ScalarSelect, delete, exists, func, select, update

from oddplot.definition.experiment import SingleLineup
from oddplot.lineups.base import Lineup, LineupSpec
from oddplot.lineups.finished_image import ImageLineup
from oddplot.store import jobs
from oddplot.store.database import autocommit, transaction
from oddplot.store.experiments import StoredExperiment, find_experiment
from oddplot.store.inputs import StoredInputs
from oddplot.store.queue import worker_app
from oddplot.store.schema.base import DOCUMENT_VERSION
from oddplot.store.schema.experiments import coverage, experiments, lineups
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
    with autocommit() as db:
        experiment = find_experiment(db, job.experiment_id)
        if experiment.state == "failed":
            return
        inputs = StoredInputs(db)
        for row in _undrawn(db, job):
            spec = SingleLineup(lineup=row.spec).lineup
            for variant in range(row.drawn, row.images_wanted):
                lineup, png = _drawn(spec, inputs, experiment.seed, variant)
                if not _save_image(experiment, row.id, variant, lineup, png):
                    # This ends the job if the experiment has been deleted.
                    find_experiment(db, experiment.id)
                late = time.monotonic() > turn_ends
                if late and jobs.any_waiting(db, "render", apart_from=experiment.id):
                    jobs.enqueue(db, experiment.id, "render", [job.part])
                    return
    with transaction() as db:
        _open_when_drawn(replace(experiment, db=db).locked())


def _undrawn(db: Connection, job: jobs.Job) -> Sequence[Row[*tuple[Any, ...]]]:
    batch = lineups.c.experiment_id == job.experiment_id, lineups.c.render_batch == job.part
    return db.execute(_UNDRAWN.where(*batch)).all()


def _drawn(spec: LineupSpec, inputs: StoredInputs, seed: int, variant: int) -> tuple[Lineup, Png]:
    """A finished image is copied within the database."""
    if isinstance(spec, ImageLineup):
        png = select(pictures.c.png).filter_by(id=spec.image).scalar_subquery()
        return spec.without_png(inputs), png
    return (lineup := spec.draw(inputs, seed, variant)), lineup.png


def _save_image(
    experiment: StoredExperiment, lineup_id: int, variant: int, lineup: Lineup, png: Png
) -> bool:
    where = experiment.id, lineup_id, variant, secrets.token_hex(16)
    image = list(lineup.data_panels), lineup.layout.model_dump_json(), png
    about = lineup.facts.model_dump_json(), json.dumps(lineup.targets), DOCUMENT_VERSION
    return bool(experiment.db.scalar(select(func.save_image(*where, *image, *about))))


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
