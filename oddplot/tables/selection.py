"""Keeps the rows that `where` asks for, and leaves out a survey's previews."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddplot.errors import InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.body import Body
from oddplot.tables.column import Column
from oddplot.tables.column_types import EMPTY
from oddplot.tables.labels import normal_text
from oddplot.tables.names import find_column, plain_name

# How Qualtrics marks the researcher's own runs.
_PREVIEWS = {
    "Status": ["Survey Preview", "Survey Test", "Offline Survey Preview"],
    "DistributionChannel": ["preview", "test"],
}
_SURVEY_COLUMNS = {"ResponseId", "ResponseID", "RecordedDate"}
_STATUS_CODES, _PREVIEW_CODES = "0|1|2|4|8|9|12|16|17|32|40|48|256", ["1", "2", "9", "17"]


class Condition(NamedTuple):
    column: str
    equal: bool
    values: list[str]


def conditions(options: ReadOptions) -> list[Condition]:
    """Several values for one column are alternatives."""
    values = defaultdict(list)
    for written in options.where:
        name, _, value = written.partition("=")
        values[name.removesuffix("!").strip(), not name.endswith("!")].append(value.strip())
    return [Condition(*key, listed) for key, listed in values.items()]


def select_rows(body: Body, wanted: Sequence[Condition]) -> None:
    # Each is judged on all the rows, so that a value is only called unknown if it is.
    unwanted = {}
    for name, equal, values in wanted:
        column = body.column(name, "where")
        for value in values:
            if not _holds(column, [value]).any() and len(body.rows):
                seen = column.values[:20].to_pylist()
                finding = f"no row has {value!r} in column {column.name!r}, which holds {seen}"
                if equal:
                    raise InputError(finding, "where")
                body.notes += [finding] * bool(value)
        why = f"{name} is {'not ' * equal}{' or '.join(repr(v) if v else 'empty' for v in values)}"
        unwanted[why] = _holds(column, values) != equal
    if not any(c.equal and plain_name(c.column) in map(plain_name, _PREVIEWS) for c in wanted):
        unwanted["a preview or test of the survey"] = _previews(body)
    kept = np.ones(len(body.rows), bool)
    for why, rows in unwanted.items():
        body.leave_out(rows[kept], why)
        kept &= ~rows
    if len(kept) and not kept.any():
        raise InputError(f"every row is left out: {'; '.join(body.left_out)}", "where")


def _previews(body: Body) -> np.ndarray:
    found = np.zeros(len(body.rows), bool)
    for name, marks in _PREVIEWS.items():
        # Its JSON export has them inside an object.
        if spelled := find_column(body.cells, name) or find_column(body.cells, f"values.{name}"):
            column = Column.of(name, body.cells[spelled], body.rows)
            is_survey = name == spelled == "Status" and body.cells.keys() & _SURVEY_COLUMNS
            coded = is_survey and column.matches(_STATUS_CODES).all()
            found |= column.spread(column.among(_PREVIEW_CODES if coded else marks), False)
    return found


def _holds(column: Column, values: list[str]) -> np.ndarray:
    """Whatever the case, or the way a number is written. An empty value stands for missing."""
    wanted = set(map(_plain, values))
    cells = column.values.to_pylist()
    found = [_plain(cell) in wanted or ("" in wanted and cell in EMPTY) for cell in cells]
    return column.spread(np.array(found, bool), "" in wanted)


def _plain(cell: str) -> str:
    whole, point, fraction = cell.partition(".")
    if point and whole.lstrip("-").isdecimal() and fraction.isdecimal():
        return cell.rstrip("0").removesuffix(".")
    return normal_text(cell).casefold()
