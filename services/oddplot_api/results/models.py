"""An experiment's models. They are fitted when a researcher asks, so observers never pay for it."""

import threading
import time
from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import select

from oddplot.stats.models.summary import Models
from oddplot.store import jobs
from oddplot.store.database import snapshot, transaction
from oddplot.store.models import Standing, standing
from oddplot.store.schema.base import DOCUMENT_VERSION
from oddplot.store.schema.results import models
from oddplot_api.context import IdPath, opened

POLL_SECONDS = 0.05
# A service has few threads, and may share them with observers. Further callers do not wait.
_WAITING_ROOM = threading.BoundedSemaphore(3)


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


def current_models(path: IdPath, wait_seconds: float, *, abridged: bool = False) -> FittedModels:
    """The latest models. If they are out of date, ask for a fit, and wait so long for it."""
    with opened(path) as experiment:
        asked = standing(experiment)
        fitted = asked.is_fitted(experiment.db)
    if not fitted:
        with transaction() as db:
            jobs.enqueue(db, experiment.id, "models")
        _wait(asked, wait_seconds)
    with snapshot() as db:
        document = models.c.abridged if abridged else models.c.document
        own = select(models.c.as_of, document.label("document")).filter_by(
            experiment_id=experiment.id, version=DOCUMENT_VERSION
        )
        row, job = db.execute(own).first(), jobs.pending(db, experiment.id, "models")
        return FittedModels(
            up_to_date=asked.is_fitted(db),
            as_of=row.as_of if row else None,
            error=job.error if job else None,
            simulated=experiment.study.simulated,
            models=Models.model_validate_json(row.document) if row else None,
        )


def _wait(asked: Standing, seconds: float) -> None:
    if not _WAITING_ROOM.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            with transaction() as db:
                job = jobs.pending(db, asked.experiment_id, "models")
                if not job or job.failed_at or asked.is_fitted(db):
                    return
    finally:
        _WAITING_ROOM.release()
