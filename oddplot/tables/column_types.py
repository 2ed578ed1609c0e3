"""Decides, column by column, between numbers, dates and text."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from oddplot.errors import Fault, InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.body import Body
from oddplot.tables.column import Column
from oddplot.tables.dates import read_dates, read_day_counts
from oddplot.tables.grid import trim
from oddplot.tables.labels import normalised, read_labels
from oddplot.tables.names import find_column, plain_name
from oddplot.tables.numbers import Mark, Numbers, find_numbers, settle_mark

MISSING_TEXT = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NULL")
# Among labels, these could be meant as they stand.
MISSING_VALUE = (*MISSING_TEXT, "na", "nan", "NAN", "NaT", "null", "None", ".")
_MOST_FAULTS = 20

Values = np.ndarray | pd.Series


def type_columns(
    body: Body, options: ReadOptions, as_text: Collection[str], *, ask: bool = True
) -> pd.DataFrame:
    """Raises all its questions at once. Without `ask`, a column in doubt stays text."""
    texts = {plain_name(name) for name in as_text}
    texts |= {
        plain_name(require_column(body.cells, n, "text_columns")) for n in options.text_columns
    }
    typed: dict[str, Values] = {}
    doubtful: list[Numbers] = []
    shown: set[Mark] = set()
    faults: list[Fault] = []

    for name in body.cells:
        column = text_column(body, name, options)
        mark = "point" if name in body.stored_fractions else options.decimal
        try:
            if plain_name(name) in texts:
                typed[name] = normalised(column).text()
            elif isinstance(found := _read(column, mark, options, body.notes, ask), Numbers):
                if found.in_doubt:
                    doubtful.append(found)
                    continue
                shown |= set(found.marks) if len(found.marks) == 1 and not mark else set()
                typed[name] = _numbers(found, found.marks[0], body.notes)
            else:
                typed[name] = found
        except InputError as error:
            typed[name] = normalised(column).text()
            faults += error.faults * ask
    if faults:
        raise InputError.listing(faults[:_MOST_FAULTS])

    if doubtful:
        mark = settle_mark(doubtful, shown, body.source.separator, body.notes)
        typed |= {each.column.name: _numbers(each, mark, body.notes) for each in doubtful}
    frame = pd.DataFrame({name: typed[name] for name in body.cells}, copy=False)
    frame.index = pd.Index(body.rows, dtype="int64")
    return frame


def text_column(body: Body, name: str, options: ReadOptions) -> Column:
    """The column without its padding, and without what the caller says is missing."""
    column = Column.of(name, trim(body.cells[name]), body.rows)
    scoped = (marker.partition("=") for marker in options.missing)
    own = [value for owner, _, value in scoped if plain_name(owner) == plain_name(name)]
    return without_missing(column, [*options.missing, *own], body.notes)


def without_missing(column: Column, markers: Collection[str], notes: list[str]) -> Column:
    if not markers or not (marked := column.among(markers)).any():
        return column
    spellings = ", ".join(map(repr, column.values.filter(marked).to_pylist()))
    count = int(column.counts[marked].sum())
    notes.append(
        f"column {column.name!r}: read {spellings} as missing in {count:,} cell{'s' * (count > 1)}"
    )
    return column.without(markers)


def require_column(names: Iterable[str], name: str, field: str) -> str:
    if (found := find_column(names, name)) is None:
        raise InputError(f"there is no column {name!r}; the file has {list(names)[:50]}", field)
    return found


def _read(
    column: Column, mark: Mark | None, options: ReadOptions, notes: list[str], ask: bool
) -> Numbers | Values:
    remarks: list[str] = []
    values = without_missing(column, MISSING_VALUE if ask else ["NA"], remarks)
    found: Numbers | Values | None = None
    if len(values.values):
        found = find_numbers(values, mark, notes) or read_dates(values, options.date_order, notes)
    if found is not None:
        notes += remarks
        return found
    labels = normalised(without_missing(column, MISSING_TEXT if ask else (), notes))
    if not len(labels.values):
        return np.full(len(column.codes), np.nan)
    return (read_labels(labels, options.similar_labels, notes) if ask else labels).text()


def _numbers(numbers: Numbers, mark: Mark, notes: list[str]) -> np.ndarray:
    values = numbers.read(mark, notes)
    dates = read_day_counts(numbers.column.name, values, notes)
    return values if dates is None else dates
