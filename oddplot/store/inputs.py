"""Uploaded data sets and pictures."""

import hashlib
import io

import pandas as pd
from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from oddplot.errors import InputError
from oddplot.store.schema.inputs import datasets, pictures
from oddplot.tables import ReadOptions, TableSummary, read_table


class Dataset(TableSummary):
    id: str


def add_dataset(db: Connection, data: bytes, options: ReadOptions) -> Dataset:
    table = read_table(data, options)
    dataset_id = hashlib.sha256(data).hexdigest()[:32]
    summary = table.summary.model_dump(mode="json")
    values = {"id": dataset_id, "parquet": table.frame.to_parquet(), "summary": summary}
    db.execute(insert(datasets).values(values).on_conflict_do_nothing())
    return Dataset(id=dataset_id, **summary)


class StoredInputs:
    """Resolves a definition's references by id, reading each table once."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, reference: str) -> pd.DataFrame:
        if reference not in self._tables:
            parquet = self._db.scalar(select(datasets.c.parquet).where(datasets.c.id == reference))
            if parquet is None:
                raise InputError(f"no data set {reference!r}; upload it to /v1/datasets first")
            self._tables[reference] = pd.read_parquet(io.BytesIO(parquet))
        return self._tables[reference]

    def picture(self, reference: str) -> bytes:
        png = self._db.scalar(select(pictures.c.png).where(pictures.c.id == reference))
        if png is None:
            raise InputError(f"no picture {reference!r}; upload it to /v1/pictures first")
        return bytes(png)
