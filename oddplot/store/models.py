"""An experiment's stored models, and whether they are of its present responses."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import to_json
from sqlalchemy import Connection, delete, insert, select, text

from oddplot.stats.models.conduct import Timing
from oddplot.stats.models.rates import DetectionRate
from oddplot.stats.models.summary import Models
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.base import DOCUMENT_VERSION
from oddplot.store.schema.results import lineup_models, models

# A digest of all that can change a response's status or a lineup's verdict. An erasure
# deletes the models instead.
_STANDING = text("""
    select e.id, now() as as_of, md5(row(e.state = 'closed', covered, people)::text) as fingerprint
    from experiments e,
    lateral (
        select sum(revision) as revisions, sum(received) as received, sum(wanted) as wanted,
            sum(stopped_after) as stops
        from lineups l join coverage on lineup_id = l.id where l.experiment_id = e.id
    ) covered,
    lateral (
        select sum(hashtext(row(id, standing, excluded_reason is null, lapsed)::text))
        from observers where experiment_id = e.id and not counts and not preview
    ) people
    where e.id = :experiment
""")
_LINEUP_PART = TypeAdapter(tuple[DetectionRate | None, Timing | None])
# How many observers the abridged models list.
FIRST_OBSERVERS = 200


class Standing(NamedTuple):
    """How an experiment's responses stood at one moment."""

    experiment_id: str
    as_of: datetime
    fingerprint: str

    def is_fitted(self, db: Connection) -> bool:
        """Whether the stored models are of these responses, or of later ones."""
        covers = (models.c.fingerprint == self.fingerprint) | (models.c.as_of >= self.as_of)
        own = (models.c.experiment_id == self.experiment_id, models.c.version == DOCUMENT_VERSION)
        return bool(db.scalar(select(covers).where(*own)))


def standing(experiment: StoredExperiment) -> Standing:
    return Standing(*experiment.db.execute(_STANDING, {"experiment": experiment.id}).one())


def save(db: Connection, fitted: Models, read: Standing) -> None:
    """Whole, and in the parts that a page of the report needs."""
    db.execute(delete(models).filter_by(experiment_id=read.experiment_id))
    documents = {
        "document": fitted.model_dump_json(),
        "abridged": fitted.abridged(FIRST_OBSERVERS).model_dump_json(),
    }
    db.execute(insert(models), read._asdict() | documents)
    rates, times = {r.level: r for r in fitted.detection_rates["lineup"]}, fitted.timing_by_lineup
    parts = [
        {"lineup": name, "document": to_json((rates.get(name), times.get(name))).decode()}
        for name in rates | times
    ]
    if parts:
        db.execute(insert(lineup_models).values(experiment_id=read.experiment_id), parts)


def add_lineups(experiment: StoredExperiment, abridged: Models, names: Sequence[str]) -> None:
    """Put these lineups' rates and times back into the abridged models."""
    own = lineup_models.c.experiment_id == experiment.id, lineup_models.c.lineup.in_(names)
    query = select(*lineup_models.c["lineup", "document"]).where(*own)
    for name, document in sorted(experiment.db.execute(query)):
        rate, timing = _LINEUP_PART.validate_json(document)
        if rate:
            abridged.detection_rates["lineup"].append(rate)
        if timing:
            abridged.timing_by_lineup[name] = timing
