"""Our own responses.csv, in which every cell is as it was meant and nothing needs asking."""

import pandas as pd

from oddplot.read_options import ReadOptions
from oddplot.tables.body import Body
from oddplot.tables.column import Column
from oddplot.tables.column_types import type_columns
from oddplot.tables.spreadsheet import unguard_column

_TEXT = ("observer", "lineup", "data_panel", "choice", "status", "reason")
# Two names that differ only by a space are two lineups.
_VERBATIM = ("observer", "lineup", "design", "reason")


def is_export(body: Body) -> bool:
    return body.cells.keys() >= {*_TEXT, "panels", "turn"}


def read_export(body: Body, options: ReadOptions, as_text: tuple[str, ...]) -> pd.DataFrame:
    if body.source.separator == "comma" and not options.decimal:
        options = options.model_copy(update={"decimal": "point"})
    frame = type_columns(body, options, (*_TEXT, *as_text), exact=True)
    for name in body.cells.keys() & _VERBATIM:
        frame[name] = Column.of(name, body.cells[name], body.rows, padded=True).text()
    for name in frame.columns[frame.dtypes == "str"]:
        frame[name] = unguard_column(frame[name])
    frame.columns = pd.Index(unguard_column(pd.Series(frame.columns, dtype="str")))
    return frame
