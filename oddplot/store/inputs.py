"""Uploaded data sets and pictures."""

import hashlib
import io
from datetime import datetime
from typing import Any

import pandas as pd
from sqlalchemy import Connection, Select, Text, cast, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from oddplot.errors import InputError
from oddplot.store.errors import Conflict, NotFound
from oddplot.store.paging import Page, Paging, fetch_page
from oddplot.store.schema.experiments import lineups
from oddplot.store.schema.inputs import datasets, pictures
from oddplot.tables import ReadOptions, TableSummary, read_table


class Dataset(TableSummary):
    id: str
    created_at: datetime


def add_dataset(db: Connection, data: bytes, options: ReadOptions) -> Dataset:
    table = read_table(data, options)
    dataset_id = _digest(data, table.frame)
    summary = table.summary.model_dump(mode="json")
    values = {"id": dataset_id, "parquet": table.frame.to_parquet(), "summary": summary}
    db.execute(insert(datasets).values(values).on_conflict_do_nothing())
    return describe_dataset(db, dataset_id)


def _digest(data: bytes, frame: pd.DataFrame) -> str:
    """Of the file and of what was read from it, so that only options that matter change it."""
    digest = hashlib.sha256(data)
    digest.update(repr(list(frame.columns)).encode())
    digest.update(pd.util.hash_pandas_object(frame).to_numpy().tobytes())
    return digest.hexdigest()[:32]


def _described() -> Select[*tuple[Any, ...]]:
    summary = (datasets.c.summary[field].label(field) for field in TableSummary.model_fields)
    return select(*datasets.c["id", "created_at"], *summary)


def describe_dataset(db: Connection, dataset_id: str) -> Dataset:
    row = db.execute(_described().where(datasets.c.id == dataset_id)).mappings().first()
    if row is None:
        raise NotFound(f"There is no data set {dataset_id!r}.")
    return Dataset(**row)


def list_datasets(db: Connection, paging: Paging) -> Page[Dataset]:
    return fetch_page(db, _described().order_by(datasets.c.created_at.desc()), paging, Dataset)


def remove_dataset(db: Connection, dataset_id: str) -> None:
    describe_dataset(db, dataset_id)
    # Deleting first waits for any experiment that is being made of it; the check then sees that.
    db.execute(delete(datasets).where(datasets.c.id == dataset_id))
    mentions = func.strpos(cast(lineups.c.spec, Text), f'"{dataset_id}"') > 0
    if experiment_id := db.scalar(select(lineups.c.experiment_id).where(mentions).limit(1)):
        raise Conflict(
            "dataset-in-use",
            f"Experiment {experiment_id} has a lineup of this data set. Delete that first.",
        )


class StoredInputs:
    """Resolves a definition's references by id, reading each table once."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, reference: str) -> pd.DataFrame:
        if reference not in self._tables:
            # The lock makes a deletion wait until the lineups that use the data set are stored.
            query = select(datasets.c.parquet).with_for_update(read=True, key_share=True)
            parquet = self._db.scalar(query.where(datasets.c.id == reference))
            if parquet is None:
                raise InputError(f"no data set {reference!r}; upload it to /v1/datasets first")
            self._tables[reference] = pd.read_parquet(io.BytesIO(parquet))
        return self._tables[reference]

    def picture(self, reference: str) -> bytes:
        png = self._db.scalar(select(pictures.c.png).where(pictures.c.id == reference))
        if png is None:
            raise InputError(f"no picture {reference!r}; upload it to /v1/pictures first")
        return bytes(png)
