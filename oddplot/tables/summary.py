"""What a reader tells of the file that it read."""

from collections.abc import Sequence
from typing import Literal, cast

import numpy as np
from pydantic import BaseModel

from oddplot.errors import first_few
from oddplot.read_options import Separator
from oddplot.spec import Spec

ColumnType = Literal["number", "date", "text", "empty"]


class TableSource(Spec):
    format: Literal["csv", "xlsx", "xls", "ods", "parquet", "json", "spss", "stata", "r"]
    encoding: str | None = None
    separator: Separator | None = None
    sheet: str | None = None
    header_row: int | None = None


class ColumnSummary(BaseModel, use_attribute_docstrings=True):
    name: str
    type: ColumnType
    missing: int
    mean: float | None = None
    question: str | None = None
    """What must be settled before a lineup can use the column. Until then it is text."""


class TableSummary(BaseModel):
    rows: int
    columns: list[ColumnSummary]
    source: TableSource
    notes: list[str]
    """Whatever was skipped, or read as something other than what is written."""


def name_rows(rows: Sequence[int] | np.ndarray) -> str:
    """`row 3`, `rows 3, 8`, or the first few of many."""
    return f"row{'s' * (len(rows) > 1)} {first_few(cast(Sequence[int], rows))}"


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:57] + "...")
