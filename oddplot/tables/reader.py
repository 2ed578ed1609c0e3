"""Bytes in, typed columns out."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from oddplot.errors import Fault, InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.body import Body, cut_body
from oddplot.tables.column_types import Tidy, type_columns
from oddplot.tables.exports import is_export, read_export
from oddplot.tables.formats import read_grid
from oddplot.tables.labels import normalised
from oddplot.tables.questions import ask_about, keep_questions
from oddplot.tables.selection import conditions, select_rows
from oddplot.tables.summary import ColumnSummary, TableSummary, name_rows
from oddplot.tables.totals import check_labelled_rows, check_sums

_MOST_NOTED_QUESTIONS = 10


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    """Numbers are finite float64, dates datetime64 and text `str`; a missing cell is NaN or NaT.

    The index is each row's number in the file.
    """
    summary: TableSummary


def read_table(
    data: bytes,
    options: ReadOptions | None = None,
    *,
    as_text: Collection[str] | None = (),
    ask: bool = True,
) -> Table:
    """Read a table in any of our formats, or raise an InputError that says what to set.

    The columns named in `as_text`, in any case, hold identifiers and are never typed; None stands
    for all. Without `ask`, a column's question waits in the frame until `ask_about` raises it.
    """
    options = options or ReadOptions()
    body = read_body(data, options)
    if not len(body.rows):
        raise InputError(
            f"the file has column names, {list(body.cells)[:10]}, but no rows below them"
        )
    select_rows(body, conditions(options))
    body.notes += [f"left out {name_rows(rows)}: {why}" for why, rows in body.left_out.items()]
    frame = read_frame(body, options, body.cells if as_text is None else as_text)
    typed = {str(name): column.values for name, column in frame.items()}
    if not is_export(body):
        check_labelled_rows(body, options.keep_rows)
        check_sums((v for v in typed.values() if v.dtype == float), body.rows, options.keep_rows)
    if ask:
        ask_about(frame, frame.columns)
    body.notes += [
        f"cannot use column {name!r} yet: {q.message}" for name, q in body.questions.items()
    ][:_MOST_NOTED_QUESTIONS]
    columns = [_describe(name, values, body.questions.get(name)) for name, values in typed.items()]
    summary = TableSummary(rows=len(frame), columns=columns, source=body.source, notes=body.notes)
    return Table(frame, summary)


def read_body(data: bytes, options: ReadOptions) -> Body:
    return cut_body(read_grid(data, options), options)


def read_frame(
    body: Body, options: ReadOptions, as_text: Collection[str], tidy: Tidy = normalised
) -> pd.DataFrame:
    if is_export(body):
        frame = read_export(body, options, tuple(as_text))
    else:
        frame = type_columns(body, options, as_text, tidy)
    keep_questions(frame, body.questions)
    return frame


def _describe(name: str, column: Any, question: Fault | None) -> ColumnSummary:
    missing = int(np.count_nonzero(pd.isna(column)))
    if question:
        return ColumnSummary(name=name, type="text", missing=missing, question=question.message)
    if missing == len(column):
        return ColumnSummary(name=name, type="empty", missing=missing)
    if column.dtype != float:
        is_date = column.dtype.kind == "M"
        return ColumnSummary(name=name, type="date" if is_date else "text", missing=missing)
    known = column[~np.isnan(column)] if missing else column
    # Scaling by a power of two is exact, and keeps the sum of huge values finite.
    scale = 2.0**32 if np.abs(known).max() > 1e290 else 1.0
    mean = float((known / scale).mean()) * scale
    return ColumnSummary(name=name, type="number", missing=missing, mean=mean)
