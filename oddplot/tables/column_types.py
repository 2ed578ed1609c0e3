"""Decides, column by column, between numbers, dates and text."""

import re
import string
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.errors import InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.body import Body
from oddplot.tables.column import Column, as_mask
from oddplot.tables.dates import dates_if_days, read_dates
from oddplot.tables.labels import normalised, read_labels
from oddplot.tables.names import plain_name, require_column
from oddplot.tables.numbers import Mark, Numbers, check_not_lists, find_numbers, settle_mark

MISSING_TEXT = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NULL")
# Among labels, these could be meant as they stand.
MISSING_VALUE = (*MISSING_TEXT, "na", "nan", "-nan", "NAN", "NaT", "null", "None", ".")
# Where an answer belongs, None may well be one.
EMPTY = ("", *(marker for marker in MISSING_VALUE if marker != "None"))
_SHOWS_POINT = re.compile(r"\.([0-9]{1,2}|[0-9]{4,})$|^-?0\.")
_SAMPLE_CELLS = 100

Tidy = Callable[[Column], Column]
"""Settles the spelling of a column that is kept as text."""
Values = np.ndarray | pd.arrays.ArrowStringArray


def type_columns(
    body: Body,
    options: ReadOptions,
    as_text: Collection[str],
    tidy: Tidy = normalised,
    *,
    exact: bool = False,
) -> pd.DataFrame:
    """A column in doubt stays text. Its question is added to the body's.

    In an `exact` table every cell is as it was meant, so labels stay and nothing is asked.
    """
    chosen = (require_column(body.cells, name, "text_columns") for name in options.text_columns)
    texts = {plain_name(name) for name in (*as_text, *chosen)}
    typed: dict[str, Values] = {}
    numbers: list[Numbers] = []
    # The decimal marks that some column leaves in no doubt.
    shown: set[Mark] = set()

    @contextmanager
    def or_text(*names: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            for name in names:
                typed[name] = normalised(text_column(body, name, options, [])).text()
                if not exact:
                    body.questions.setdefault(name, error.faults[0])

    for name in body.cells:
        mark = "point" if name in body.stored_fractions else options.decimal
        with or_text(name):
            if plain_name(name) in texts:
                typed[name] = tidy(text_column(body, name, options, body.notes)).text()
                continue
            if not options.missing and (plain := _plain_fractions(body, name, mark)) is not None:
                typed[name] = dates_if_days(name, plain, body.notes)
                shown |= set() if mark else {"point"}
                continue
            column = text_column(body, name, options, body.notes)
            if not isinstance(found := _read(column, mark, options, body.notes, exact), Numbers):
                typed[name] = found
                continue
            if not found.in_doubt:
                typed[name] = found.read(found.marks[0], body.notes)
            if not mark:
                numbers.append(found)
                shown |= set(found.marks) if len(found.marks) == 1 else set()

    for each in numbers:
        with or_text(each.column.name):
            check_not_lists(each, shown, body.source.separator)
    if doubtful := [each for each in numbers if each.in_doubt]:
        with or_text(*(each.column.name for each in doubtful)):
            mark = settle_mark(doubtful, shown, body.source.separator, body.notes)
            typed |= {each.column.name: each.read(mark, body.notes) for each in doubtful}
    index = pd.Index(body.rows.astype(np.int64), copy=False)
    return pd.DataFrame({name: typed[name] for name in body.cells}, index, copy=False)


def text_column(body: Body, name: str, options: ReadOptions, notes: list[str]) -> Column:
    """The column without its padding, and without what the caller says is missing."""
    column = Column.of(name, body.cells[name], body.rows)
    scoped = (marker.partition("=") for marker in options.missing)
    own = [value for owner, _, value in scoped if plain_name(owner) == plain_name(name)]
    return without_missing(column, [*options.missing, *own], notes)


def without_missing(column: Column, markers: Collection[str], notes: list[str]) -> Column:
    if not markers or not (marked := column.among(markers)).any():
        return column
    spellings = ", ".join(map(repr, column.values.filter(marked).to_pylist()))
    count = int(column.counts[marked].sum())
    notes.append(
        f"column {column.name!r}: read {spellings} as missing in {count:,} cell{'s' * (count > 1)}"
    )
    return column.without(markers)


def _plain_fractions(body: Body, name: str, mark: Mark | None) -> np.ndarray | None:
    """A short cut for measurements, whose many distinct values are slow to judge one by one.

    Once a cell shows that the mark is a point, no rule applies to a cell that Arrow can convert.
    """
    cells = body.cells[name]
    if mark == "comma" or not any(map(_SHOWS_POINT.search, cells[:_SAMPLE_CELLS].to_pylist())):
        return None
    # R writes NA where others leave the cell empty.
    if (absent := np.asarray(pc.binary_length(cells)) <= len("NA")).any():
        absent[absent] = as_mask(pc.is_in(cells.filter(absent), pa.array(["", "NA"])))
    try:
        known = pc.if_else(absent, None, cells) if absent.any() else cells
        values: np.ndarray = np.require(known.cast(pa.float64()), requirements="W")
    except pa.ArrowInvalid:
        return None
    if not (np.isfinite(values) | absent).all():
        return None
    if absent.any():
        without_missing(Column.of(name, cells.filter(absent), body.rows), ["NA"], body.notes)
    return values


def _read(
    column: Column, mark: Mark | None, options: ReadOptions, notes: list[str], exact: bool
) -> Numbers | Values:
    remarks: list[str] = []
    values = without_missing(column, ["NA"] if exact else MISSING_VALUE, remarks)
    found: Numbers | Values | None = None
    if _may_hold_values(values):
        found = read_dates(values, options.date_order, notes)
        found = find_numbers(values, mark, notes) if found is None else found
    if found is not None:
        notes += remarks
        return found
    labels = normalised(without_missing(column, () if exact else MISSING_TEXT, notes))
    if not len(labels.values):
        return np.full(len(column.codes), np.nan)
    return (labels if exact else read_labels(labels, options.similar_labels, notes)).text()


def _may_hold_values(column: Column) -> bool:
    """Numbers and dates have digits, which need not be ASCII's, or are infinite."""
    text = column.characters
    return column.has_any(string.digits) or not text.isascii() or b"inf" in text.lower()
