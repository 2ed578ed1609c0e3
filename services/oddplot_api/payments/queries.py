"""Who took part, by their platform's id. Being paid is apart from being analysed."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import func, select

from oddplot.definition.platform import FinishedOutcome
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.observers import observers
from oddplot_api.observers.queries import ANALYSED

_O = observers.c
_PARTICIPANTS = select(
    _O.external_id,
    func.pseudonym(_O.id).label("observer"),
    func.coalesce(_O.outcome, "unfinished").label("outcome"),
    func.coalesce(_O.outcome == "completed", False).label("completed"),
    ANALYSED,
    _O.completion_code.label("code"),
    _O.arrived_at,
    _O.finished_at,
    (_O.standing == "withdrawn").label("withdrawn"),
    _O.platform_fields.label("parameters"),
    # Previews, erased observers and imported responses have nobody to pay.
).where(~_O.preview, _O.token.is_not(None))


class Participation(BaseModel, use_attribute_docstrings=True):
    external_id: str
    observer: str | None = None
    """The pseudonym that exports use."""
    outcome: Literal[FinishedOutcome, "unfinished", "unknown"] = "unknown"
    completed: bool = False
    """They answered everything that they were given, and are due their pay."""
    analysed: bool = False
    code: str | None = None
    """The completion code that they were shown."""
    arrived_at: datetime | None = None
    finished_at: datetime | None = None
    withdrawn: bool = False
    """They returned their submission or revoked their consent, so no export has their answers."""
    parameters: dict[str, str] = {}
    """What the study kept of their link."""


def participants(
    experiment: StoredExperiment, external_id: str | None = None
) -> list[Participation]:
    """Everyone who began, in order of arrival; or only the one with this id."""
    endings = experiment.document["platform"]["outcomes"]
    query = _PARTICIPANTS.where(_O.experiment_id == experiment.id).order_by(_O.id)
    if external_id is not None:
        query = query.where(_O.external_id == external_id)
    people = [Participation(**row) for row in experiment.db.execute(query).mappings()]
    for person in people:
        person.code = endings.get(person.outcome, {}).get("code") or person.code
    return people
