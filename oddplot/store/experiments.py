"""An experiment, looked up once for a request or a job."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from sqlalchemy import Connection, select, update

from oddplot.definition.study import Study
from oddplot.store.database import lock_experiment
from oddplot.store.errors import Conflict, NotFound
from oddplot.store.schema.base import DOCUMENT_VERSION
from oddplot.store.schema.experiments import experiments

State = Literal["rendering", "open", "paused", "closed", "failed"]


@dataclass(frozen=True)
class StoredExperiment:
    """An experiment's row, and the transaction that read it."""

    db: Connection
    id: str
    state: State
    seed: int
    software: dict[str, str] | None
    document: dict[str, Any]

    @cached_property
    def study(self) -> Study:
        return Study.model_validate(self.document)

    def locked(self) -> StoredExperiment:
        """As it stands once it is this transaction's turn. Its observers wait until the commit."""
        lock_experiment(self.db, self.id)
        return find_experiment(self.db, self.id)

    def change(self, **values: Any) -> None:
        self.db.execute(update(experiments).filter_by(id=self.id).values(values))


def find_experiment(db: Connection, experiment_id: str) -> StoredExperiment:
    columns = experiments.c["version", "id", "state", "seed", "software", "study"]
    row = db.execute(select(*columns).filter_by(id=experiment_id)).first()
    if row is None:
        raise NotFound(f"There is no study {experiment_id!r}.")
    if row.version > DOCUMENT_VERSION:
        raise Conflict("newer-version", "A newer oddplot stored this study. Upgrade this one.")
    return StoredExperiment(db, *row[1:])
