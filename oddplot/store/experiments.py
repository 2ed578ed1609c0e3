"""Finding experiments, changing their state and deleting them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, computed_field
from sqlalchemy import Connection, Row, Select, delete, func, select, true, update

from oddplot import config
from oddplot.store import jobs
from oddplot.store.database import lock_experiment
from oddplot.store.errors import Conflict, NotFound
from oddplot.store.paging import Page, Paging, fetch_page
from oddplot.store.schema.experiments import coverage, experiments, images, lineups
from oddplot.store.schema.observers import observers

State = Literal["rendering", "open", "paused", "closed", "failed"]
SettableState = Literal["open", "paused", "closed"]


class Progress(BaseModel):
    lineups: int
    rendered: int
    final: int
    """Lineups that need no more evaluations."""
    evaluations: int
    evaluations_wanted: int
    observers: int
    observers_finished: int


class Experiment(BaseModel):
    id: str
    title: str
    state: State
    error: str | None
    """Why a lineup could not be drawn."""
    simulated: bool
    study_code: str
    preview_code: str
    evaluations_per_lineup: int
    observers_needed: int
    """If nobody drops out or is excluded, and no lineup stops early."""
    created_at: datetime
    progress: Progress

    @computed_field  # type: ignore[prop-decorator]
    @property
    def study_url(self) -> str:
        return f"{config.public_url()}/s/{self.study_code}"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def preview_url(self) -> str:
        """The study as observers see it; nothing answered here counts."""
        return f"{config.public_url()}/s/{self.preview_code}"


def _with_progress() -> Select[*tuple[Any, ...]]:
    e, c = experiments.c, coverage.c
    needed = func.least(c.wanted, c.stopped_after)
    covered = (
        select(
            func.count().label("lineups"),
            func.count().filter(c.drawn > 0).label("rendered"),
            func.count(c.wanted).filter(~c.needy | (e.state == "closed")).label("final"),
            func.sum(func.least(c.eligible, func.coalesce(needed, 0))).label("evaluations"),
            func.sum(needed).label("evaluations_wanted"),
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
        progress.label("progress"),
    ).select_from(experiments.join(covered, true()).join(people, true()))


def stored(db: Connection, experiment_id: str) -> Row[*tuple[Any, ...]]:
    """The experiment's row, or NotFound."""
    row = db.execute(select(experiments).where(experiments.c.id == experiment_id)).first()
    if row is None:
        raise NotFound(f"There is no experiment {experiment_id!r}.")
    return row


def locked(db: Connection, experiment_id: str) -> Row[*tuple[Any, ...]]:
    lock_experiment(db, experiment_id)
    return stored(db, experiment_id)


def describe(db: Connection, experiment_id: str) -> Experiment:
    stored(db, experiment_id)
    query = _with_progress().where(experiments.c.id == experiment_id)
    return Experiment(**db.execute(query).mappings().one())


def list_experiments(db: Connection, paging: Paging) -> Page[Experiment]:
    newest_first = _with_progress().order_by(experiments.c.created_at.desc())
    return fetch_page(db, newest_first, paging, Experiment)


def set_state(db: Connection, experiment_id: str, state: SettableState) -> None:
    current = locked(db, experiment_id).state
    if current == state:
        return
    if current == "closed":
        raise Conflict(
            "study-closed",
            "A closed experiment has final verdicts and cannot reopen. To stop a while, pause.",
        )
    if current not in ("open", "paused"):
        raise Conflict("study-not-open", f"The experiment is not open: its state is {current}.")
    closed_at = func.clock_timestamp() if state == "closed" else None
    change = update(experiments).where(experiments.c.id == experiment_id)
    db.execute(change.values(state=state, closed_at=closed_at))
    if state == "closed":
        jobs.enqueue(db, experiment_id, "analysis")


def remove(db: Connection, experiment_id: str) -> list[str]:
    """Delete the experiment and all that it holds. Returns its images' addresses, to uncache."""
    locked(db, experiment_id)
    own = select(images.c.address).join(lineups).where(lineups.c.experiment_id == experiment_id)
    addresses = list(db.scalars(own))
    # Lineups go first: deleting a stratum would otherwise search all coverage for its rows.
    db.execute(delete(lineups).where(lineups.c.experiment_id == experiment_id))
    db.execute(delete(experiments).where(experiments.c.id == experiment_id))
    return addresses
