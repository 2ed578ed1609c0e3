"""How an experiment's study on Prolific stood at the last look."""

import contextlib
from datetime import datetime

from pydantic import BaseModel, computed_field
from sqlalchemy import Connection, func, select

from oddplot.definition.platform import PROLIFIC_HOME
from oddplot.prolific import steering
from oddplot.store.database import snapshot
from oddplot.store.errors import Conflict, Unavailable
from oddplot.store.experiments import StoredExperiment, find_experiment
from oddplot.store.schema.observers import observers
from oddplot.store.schema.prolific import bonus_payments, bonuses, recruitments
from oddplot_api.observers.queries import withdrawn_but_stored

_WHO = func.coalesce(observers.c.external_id, func.pseudonym(observers.c.id))
_PAYMENTS = (
    select(bonus_payments, func.json_object_agg(_WHO, bonuses.c.amount).label("amounts"))
    .select_from(bonus_payments.join(bonuses).join(observers))
    .group_by(bonus_payments.c.id)
    .order_by(bonus_payments.c.id)
)


class BonusPayment(BaseModel, use_attribute_docstrings=True):
    id: int
    total: int
    """With fees and VAT."""
    confirmed: bool
    """If not, it may or may not have been paid, and waits for you to settle it."""
    sent_at: datetime
    amounts: dict[str, int]
    """By participant id."""


class Recruiting(BaseModel, use_attribute_docstrings=True):
    """Money is in pence or cents."""

    study_id: str
    status: str
    """Prolific's own word, such as `UNPUBLISHED` or `ACTIVE`."""
    currency: str
    reward: int
    places: int
    taken: int
    committed: int
    """Prolific's figure for the places and the bonuses so far, with fees and VAT."""
    budget: int
    withdrawn: int
    """How many have returned their submission, and are yet to be erased."""
    bonus_payments: list[BonusPayment]
    note: str | None
    """Why it is not recruiting all that the lineups need."""
    error: str | None
    """Why the last look failed."""
    checked_at: datetime | None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def url(self) -> str:
        return f"{PROLIFIC_HOME}researcher/workspaces/studies/{self.study_id}"


def describe(experiment_id: str) -> Recruiting:
    with snapshot() as db:
        payments = db.execute(_PAYMENTS.where(bonus_payments.c.experiment_id == experiment_id))
        return Recruiting(
            **steering.stored(db, experiment_id)._mapping,
            withdrawn=len(withdrawn_but_stored(find_experiment(db, experiment_id))),
            bonus_payments=[BonusPayment(**row) for row in payments.mappings()],
        )


def refreshed(experiment_id: str) -> Recruiting:
    """After a look of its own. If that fails, `error` says why."""
    with contextlib.suppress(Conflict, Unavailable):
        steering.keep_in_step(experiment_id)
    return describe(experiment_id)


def has_study(db: Connection, experiment_id: str) -> bool:
    return bool(db.scalar(select(recruitments.c.study_id).filter_by(experiment_id=experiment_id)))


def require_stopped(experiment: StoredExperiment) -> None:
    """Once the experiment is gone, nothing here could stop Prolific from recruiting for it."""
    row = experiment.db.execute(select(recruitments).filter_by(experiment_id=experiment.id)).first()
    is_live = row and row.status in (*steering.RECRUITING, "PAUSED")
    # If Prolific will not answer, the researcher has been told so, and must stop it there.
    if row and is_live and not (experiment.state == row.phase == "closed" and row.error):
        raise Conflict("still-recruiting", "The study has not stopped on Prolific. Close it first.")
