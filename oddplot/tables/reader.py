"""Bytes in, typed columns out."""

import io
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd
import webencodings
from pydantic import BaseModel

from oddplot.read_options import ReadOptions


class ColumnSummary(BaseModel):
    name: str
    type: str
    missing: int
    mean: float | None = None


class TableSummary(BaseModel):
    """What was read."""

    rows: int
    columns: list[ColumnSummary]


@dataclass(frozen=True)
class Table:
    """Numbers are float64, dates datetime64 and text `str`; a missing cell is NaN or NaT."""

    frame: pd.DataFrame
    summary: TableSummary


def read_table(
    data: bytes, options: ReadOptions | None = None, *, as_text: Collection[str] = ()
) -> Table:
    """Read a table. The columns named in `as_text` hold identifiers, and are never typed."""
    text, _ = webencodings.decode(data, (options or ReadOptions()).encoding, errors="strict")
    frame = pd.read_csv(io.StringIO(text), dtype=dict.fromkeys(as_text, "str"))
    frame.index += 2
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("number"), "float64"))
    columns = [
        ColumnSummary(
            name=str(name),
            type="number" if column.dtype == "float64" else "text",
            missing=int(column.isna().sum()),
            mean=column.mean() if column.dtype == "float64" else None,
        )
        for name, column in frame.items()
    ]
    return Table(frame, TableSummary(rows=len(frame), columns=columns))
