"""Uploaded data sets and pictures, as lineups read them."""

import io
from collections.abc import Container

import pandas as pd
from sqlalchemy import Connection, bindparam, select

from oddplot.errors import InputError
from oddplot.layout import Layout
from oddplot.pictures import examine
from oddplot.store.schema.inputs import datasets, pictures

_LAYOUT = select(pictures.c.layout).filter_by(id=bindparam("id"))


def stored_png(db: Connection, digest: str) -> bytes:
    """Empty if there is none."""
    return bytes(db.scalar(select(pictures.c.png).filter_by(id=digest)) or b"")


def stored_layout(db: Connection, digest: str) -> Layout | None:
    if (row := db.execute(_LAYOUT, {"id": digest}).first()) is None:
        return None
    return Layout(**row.layout) if row.layout else examine(stored_png(db, digest))


class StoredInputs:
    """Resolves a definition's references by id, and remembers which it was asked for."""

    def __init__(self, db: Connection, reach: Container[str] | None = None) -> None:
        """With `reach`, any other id is treated as unknown."""
        self._db = db
        self._reach = reach
        self.tables: dict[str, pd.DataFrame] = {}
        self.pictures: set[str] = set()

    def table(self, reference: str) -> pd.DataFrame:
        if reference not in self.tables:
            parquet = self._db.scalar(select(datasets.c.parquet).filter_by(id=reference))
            if parquet is None or not self._reaches(reference):
                raise InputError(f"no data set {reference!r}; upload it to /v1/datasets first")
            self.tables[reference] = pd.read_parquet(io.BytesIO(parquet))
        return self.tables[reference]

    def picture(self, reference: str) -> bytes:
        return self._known(reference, stored_png(self._db, reference))

    def layout(self, reference: str) -> Layout:
        return self._known(reference, stored_layout(self._db, reference))

    def _known[T](self, reference: str, picture: T | None) -> T:
        if not picture or not self._reaches(reference):
            raise InputError(f"no picture {reference!r}; upload it to /v1/pictures first")
        self.pictures.add(reference)
        return picture

    def _reaches(self, reference: str) -> bool:
        return self._reach is None or reference in self._reach
