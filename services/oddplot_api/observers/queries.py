"""An experiment's observers as the researcher sees them: by pseudonym, to exclude or erase."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, Text, case, delete, func, select, update

from oddplot.definition.platform import FinishedOutcome, id_digest
from oddplot.errors import InputError
from oddplot.spec import Label, Spec
from oddplot.store.amendments import withdraw
from oddplot.store.database import transaction
from oddplot.store.errors import NotFound
from oddplot.store.experiments import StoredExperiment, find_experiment
from oddplot.store.schema.observers import observers, responses, trials
from oddplot_api.paging import Page, Paging, fetch_page

_O = observers.c
_PSEUDONYM = func.pseudonym(_O.id, type_=Text)
_ANSWERED = select(func.count()).select_from(trials.join(responses))
ANALYSED = (_O.counts & func.has_evaluated(_O.id)).label("analysed")
_OBSERVERS = select(
    _PSEUDONYM.label("observer"),
    func.coalesce(_O.outcome, case((_O.lapsed, "dropped_out"), else_="at_work")).label("progress"),
    ANALYSED,
    _O.arm,
    _ANSWERED.where(trials.c.observer_id == _O.id).scalar_subquery().label("responses"),
    *_O["standing", "excluded_reason", "consent_version", "arrived_at", "finished_at", "erased_at"],
).where(~_O.preview)


class ObserverSummary(BaseModel):
    observer: str
    """The pseudonym that exports use."""
    progress: Literal["at_work", "dropped_out", FinishedOutcome]
    standing: Literal[
        "pending", "passed", "failed_checks", "too_fast", "failed_practice", "withdrawn"
    ]
    """What the study's rules say of them."""
    excluded_reason: str | None
    """Set if you excluded them by hand."""
    analysed: bool
    arm: str | None
    responses: int
    consent_version: str | None
    arrived_at: datetime
    finished_at: datetime | None
    erased_at: datetime | None


class ExclusionByHand(Spec):
    reason: Label


class Erasure(Spec):
    """Name the person by one of `observer` and `external_id`."""

    observer: Label | None = None
    external_id: Label | None = None
    withdraw: bool = False
    """Delete their choices too."""

    def who(self) -> ColumnElement[bool]:
        if bool(self.observer) == bool(self.external_id):
            raise InputError("give either this or external_id", "observer")
        return called(self.observer) if self.observer else _O.external_id == self.external_id


def called(pseudonym: str) -> ColumnElement[bool]:
    return _PSEUDONYM.in_([pseudonym])


def list_observers(experiment: StoredExperiment, paging: Paging) -> Page[ObserverSummary]:
    query = _OBSERVERS.where(_O.experiment_id == experiment.id).order_by(_O.id)
    return fetch_page(experiment.db, query, paging, ObserverSummary)


def set_exclusion(
    experiment: StoredExperiment, who: ColumnElement[bool], reason: str | None
) -> ObserverSummary:
    """Exclude by hand, or with no reason undo that. Nothing is deleted."""
    db, observer_id = experiment.db, _observer_id(experiment.locked(), who)
    db.execute(update(observers).where(_O.id == observer_id).values(excluded_reason=reason))
    return _describe(db, observer_id)


def erase(experiment: StoredExperiment, erasure: Erasure) -> ObserverSummary:
    """Remove all that could identify a person and, if they withdraw, their choices too."""
    experiment = experiment.locked()
    db, observer_id = experiment.db, _observer_id(experiment, erasure.who())
    _unlist(experiment, db.scalar(select(_O.external_id).where(_O.id == observer_id)))
    withdrawn = erasure.withdraw or _describe(db, observer_id).standing == "withdrawn"
    if erasure.withdraw:
        # First, while the trials still tell which lineups get their places back.
        withdraw(experiment, observer_id)
    db.execute(
        update(observers)
        .where(_O.id == observer_id)
        .values(
            external_id=None,
            token=None,
            completion_code=None,
            platform_fields={},
            personal_answers={},
            excluded_reason=case((_O.excluded_reason.is_not(None), "erased")),
            lapsed=_O.outcome.is_(None),
            erased_at=func.now(),
        )
    )
    theirs = trials.c.observer_id == observer_id
    if withdrawn:
        db.execute(delete(trials).where(theirs))
    else:
        given = responses.c.lineup_id.in_(select(trials.c.lineup_id).where(theirs))
        answers = update(responses).where(responses.c.observer_id == observer_id, given)
        db.execute(answers.values(reason=None))
    return _describe(db, observer_id)


def withdrawn_but_stored(experiment: StoredExperiment) -> Sequence[str]:
    """The pseudonyms of those who have withdrawn on their platform, and are yet to be erased."""
    query = select(_PSEUDONYM).where(_O.experiment_id == experiment.id, _O.standing == "withdrawn")
    return experiment.db.scalars(query.where(_O.erased_at.is_(None))).all()


def erase_withdrawn(experiment_id: str) -> int:
    """One at a time, because observers wait meanwhile."""
    with transaction() as db:
        people = withdrawn_but_stored(find_experiment(db, experiment_id))
    for person in people:
        with transaction() as db:
            erase(find_experiment(db, experiment_id), Erasure(observer=person))
    return len(people)


def _unlist(experiment: StoredExperiment, external_id: str | None) -> None:
    study = experiment.document
    if external_id and (listed := study["platform"]["ids"]):
        study["platform"]["ids"] = [entry for entry in listed if entry != id_digest(external_id)]
        experiment.change(study=study)


def _observer_id(experiment: StoredExperiment, who: ColumnElement[bool]) -> int:
    query = select(_O.id).where(_O.experiment_id == experiment.id, ~_O.preview, who)
    observer_id: int | None = experiment.db.scalar(query)
    if observer_id is None:
        raise NotFound("The study has no such observer.")
    return observer_id


def _describe(db: Connection, observer_id: int) -> ObserverSummary:
    return ObserverSummary(**db.execute(_OBSERVERS.where(_O.id == observer_id)).mappings().one())
