"""Describing experiments, changing their state and deleting them."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field, computed_field
from sqlalchemy import Connection, Select, case, delete, exists, func, select, true

from oddplot import config
from oddplot.store.experiments import State, StoredExperiment
from oddplot.store.schema.experiments import coverage, experiments, images, lineups
from oddplot.store.schema.inputs import picture_uses
from oddplot.store.schema.observers import observers
from oddplot.store.schema.webhooks import webhooks
from oddplot_api.paging import Page, Paging, fetch_page
from oddplot_api.pictures import queries as pictures
from oddplot_api.prolific.queries import require_stopped


class Progress(BaseModel):
    lineups: int
    rendered: int
    judged: int
    """By the machine observer."""
    final: int
    """Lineups that need no more evaluations."""
    evaluations: int
    evaluations_wanted: int
    observers: int
    observers_finished: int
    evaluated: int = Field(exclude=True)


class Experiment(BaseModel):
    id: str
    title: str
    state: State
    error: str | None
    """Why lineups could not be drawn, a line for each. Adding lineups clears it."""
    simulated: bool
    study_code: str
    preview_code: str
    evaluations_per_lineup: int
    observers_needed: int
    """If nobody drops out or is excluded, and no lineup stops early."""
    created_at: datetime
    software: dict[str, str] | None
    """The versions that it was made with. Null if they were not recorded."""
    has_webhooks: bool
    platform: str
    """The `type` of the definition's platform."""
    progress: Progress
    phase: str = Field(exclude=True)

    @property
    def is_over(self) -> bool:
        return self.phase in ("complete", "closed")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def study_url(self) -> str:
        return f"{config.public_url()}/s/{self.study_code}"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def preview_url(self) -> str:
        """The study as observers see it; nothing answered here counts."""
        return f"{config.public_url()}/s/{self.preview_code}"


class NotedExperiment(Experiment, use_attribute_docstrings=True):
    notes: list[str]
    """What was left out in reading, and which lineups may be unable to reach the level."""


def _with_progress() -> Select[*tuple[Any, ...]]:
    e, c = experiments.c, coverage.c
    needed = func.least(c.wanted, c.stopped_after)
    counted = func.least(c.eligible, func.coalesce(needed, 0))
    covered = (
        select(
            func.count().label("lineups"),
            func.count(c.wanted).label("evaluated"),
            func.count().filter(lineups.c.judged).label("judged"),
            func.count().filter(c.drawn > 0).label("rendered"),
            func.count(c.wanted).filter(~c.needy | (e.state == "closed")).label("final"),
            func.sum(counted).label("evaluations"),
            func.sum(case((c.retired_at.is_(None), needed), else_=counted)).label(
                "evaluations_wanted"
            ),
        )
        .select_from(lineups.join(coverage))
        .where(lineups.c.experiment_id == e.id)
        .lateral("covered")
    )
    people = (
        select(
            func.count().label("observers"),
            func.count(observers.c.outcome).label("observers_finished"),
        )
        .where(observers.c.experiment_id == e.id, ~observers.c.preview)
        .lateral("people")
    )
    progress = func.to_jsonb(covered.table_valued()).op("||")(func.to_jsonb(people.table_valued()))
    return select(
        *e["id", "state", "error", "study_code", "preview_code", "observers_needed", "created_at"],
        *(
            e.study[field].label(field)
            for field in ("title", "simulated", "evaluations_per_lineup")
        ),
        e.software,
        func.phase(e.id).label("phase"),
        e.study["platform"]["type"].label("platform"),
        exists().where(webhooks.c.experiment_id == e.id).label("has_webhooks"),
        progress.label("progress"),
    ).select_from(experiments.join(covered, true()).join(people, true()))


def describe(experiment: StoredExperiment) -> Experiment:
    query = _with_progress().where(experiments.c.id == experiment.id)
    return Experiment(**experiment.db.execute(query).mappings().one())


def noted(experiment: StoredExperiment, notes: list[str]) -> NotedExperiment:
    return NotedExperiment(**dict(describe(experiment)), notes=notes)


def list_experiments(db: Connection, paging: Paging, among: list[str] | None) -> Page[Experiment]:
    newest_first = _with_progress().order_by(experiments.c.created_at.desc())
    if among is not None:
        newest_first = newest_first.where(experiments.c.id.in_(among))
    return fetch_page(db, newest_first, paging, Experiment)


def titles(db: Connection) -> dict[str, str]:
    query = select(experiments.c.id, experiments.c.study["title"])
    return {row[0]: row[1] for row in db.execute(query.order_by(experiments.c.created_at.desc()))}


def remove(experiment: StoredExperiment) -> list[str]:
    """Delete the experiment and all that it holds. Returns its images' addresses, to uncache."""
    experiment = experiment.locked()
    require_stopped(experiment)
    db = experiment.db
    uploaded = db.scalars(select(picture_uses.c.id).filter_by(experiment_id=experiment.id)).all()
    own = select(images.c.address).join(lineups).where(lineups.c.experiment_id == experiment.id)
    addresses = list(db.scalars(own))
    # Lineups go first: deleting a stratum would otherwise search all coverage for its rows.
    db.execute(delete(lineups).where(lineups.c.experiment_id == experiment.id))
    db.execute(delete(experiments).where(experiments.c.id == experiment.id))
    pictures.remove_unused(db, uploaded)
    return addresses
