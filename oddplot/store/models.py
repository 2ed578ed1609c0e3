"""An experiment's models. They are fitted when a researcher asks, so observers never pay for it."""

import threading
import time
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import Connection, Row, func, select, text

from oddplot.stats.models.summary import Models
from oddplot.store import experiments, jobs
from oddplot.store.database import transaction
from oddplot.store.schema import operations
from oddplot.store.schema.models import models

POLL_SECONDS = 0.05
# A service has few threads, and may share them with observers. Further callers do not wait.
_WAITING_ROOM = threading.BoundedSemaphore(3)

# A digest of all that can change a response's status or a lineup's verdict.
_STANDING = text("""
    select now() as as_of, people.erased,
        md5(row(e.state = 'closed', covered, people, answered)::text) as fingerprint
    from experiments e,
    lateral (
        select sum(revision) as revisions, sum(wanted) as wanted, sum(stopped_after) as stops
        from lineups l join coverage on lineup_id = l.id where l.experiment_id = e.id
    ) covered,
    lateral (
        select count(erased_at) as erased,
            sum(hashtext(row(id, standing, excluded_reason is null, lapsed)::text)) as standings
        from observers where experiment_id = e.id and not preview
    ) people,
    lateral (
        select count(*) from lineups l join responses on lineup_id = l.id
        where l.experiment_id = e.id
    ) answered
    where e.id = :experiment
""")
_SAVE = text("""
    insert into models (experiment_id, document, as_of, fingerprint)
    select id, :document, :as_of, :fingerprint from experiments e
    where id = :experiment and :erased = (
        select count(erased_at) from observers where experiment_id = e.id and not preview
    )
    for key share
    on conflict (experiment_id) do update
    set (document, as_of, fingerprint) = (excluded.document, excluded.as_of, excluded.fingerprint)
""")


class Freshness(BaseModel, use_attribute_docstrings=True):
    up_to_date: bool
    """Whether every response stored before this request is in. If not, a fit is under way."""
    as_of: datetime | None
    """When the responses were read. Null until the first fit is done."""
    error: str | None
    """Why the last attempt to fit failed, if it did."""
    simulated: bool
    """The observers are simulated."""


class FittedModels(Freshness):
    models: Models | None


class Standing(NamedTuple):
    """How an experiment's responses stood at one moment."""

    as_of: datetime
    erased: int
    fingerprint: str


def current(experiment_id: str, wait_seconds: float) -> FittedModels:
    """The latest models. If they are out of date, ask for a fit, and wait so long for it."""
    with transaction() as db:
        simulated = experiments.stored(db, experiment_id).study["simulated"]
        asked = standing(db, experiment_id)
        if stale := not is_fitted(db, experiment_id, asked):
            jobs.enqueue(db, experiment_id, "models")
    if stale:
        _wait(experiment_id, asked, wait_seconds)
    with transaction() as db:
        up_to_date = is_fitted(db, experiment_id, asked)
        row = db.execute(select(models).filter_by(experiment_id=experiment_id)).first()
        job = _job(db, experiment_id)
    return FittedModels(
        up_to_date=up_to_date and row is not None,
        as_of=row.as_of if row else None,
        error=job.error if job else None,
        simulated=simulated,
        models=Models.model_validate_json(row.document) if row else None,
    )


def standing(db: Connection, experiment_id: str) -> Standing:
    experiments.stored(db, experiment_id)
    return Standing(*db.execute(_STANDING, {"experiment": experiment_id}).one())


def is_fitted(db: Connection, experiment_id: str, wanted: Standing) -> bool:
    """Whether the stored models are of these responses, or of later ones."""
    covers = (models.c.fingerprint == wanted.fingerprint) | (models.c.as_of >= wanted.as_of)
    return bool(db.scalar(select(covers).where(models.c.experiment_id == experiment_id)))


def save(db: Connection, experiment_id: str, fitted: Models, read: Standing) -> None:
    """If someone has been erased since the responses were read, fit again instead."""
    values = {"experiment": experiment_id, "document": fitted.model_dump_json(), **read._asdict()}
    db.execute(select(func.lock_models(experiment_id)))
    if not db.execute(_SAVE, values).rowcount and _job(db, experiment_id):
        jobs.enqueue(db, experiment_id, "models")


def _wait(experiment_id: str, asked: Standing, seconds: float) -> None:
    if not _WAITING_ROOM.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            with transaction() as db:
                job = _job(db, experiment_id)
                if not job or job.failed_at or is_fitted(db, experiment_id, asked):
                    return
    finally:
        _WAITING_ROOM.release()


def _job(db: Connection, experiment_id: str) -> Row[*tuple[Any, ...]] | None:
    query = select(operations.jobs).filter_by(experiment_id=experiment_id, kind="models")
    return db.execute(query).first()
