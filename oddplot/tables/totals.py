"""Rows that sit among the data but are about it: totals and footnotes."""

import math
import re
from collections.abc import Collection, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.errors import InputError
from oddplot.tables.body import Body
from oddplot.tables.column import Column
from oddplot.tables.grid import PADDING, joined
from oddplot.tables.summary import quoted

_TOTAL = r"(?i:(?:grand |sub-?)?totals?|totaal|totale|gesamt|summe|合計|合计):?"
_STATISTIC = r"(?i:sum|mean|average|overall):?"
_FOOTNOTE = r"(?i:[#*].*\s.*|(?:notes?|sources?)\b.+|.*: .*)"
_LAST_ROWS = 3
_FEWEST_SUMMANDS = 4


def check_labelled_rows(body: Body, keep_rows: Collection[int]) -> None:
    """Before typing, so that a row called Total is not just text in a column of numbers."""
    if len(body.rows) < 2 or len(body.cells) < 2:
        return
    last = {name: cells[-_LAST_ROWS:].to_pylist() for name, cells in body.cells.items()}
    for place, (name, cells) in enumerate(body.cells.items()):
        # A total may stand anywhere in the first column, and otherwise only at the end.
        pattern = f"{_TOTAL}|{_STATISTIC}" if place < 2 else _TOTAL
        if any(re.fullmatch(pattern, cell.strip(PADDING)) for cell in last[name]) or (
            place == 0 and _mentions(cells, pattern)
        ):
            _check_labels(Column.of(name, cells, body.rows), keep_rows)
    if body.rows[-1] not in keep_rows:
        _check_footnote([cells[-1].strip(PADDING) for cells in last.values()], body.rows)


def _mentions(cells: pa.ChunkedArray, pattern: str) -> bool:
    whole = pa.scalar(joined(cells), pa.string())
    return bool(pc.match_substring_regex(whole, pattern).as_py())


def _check_labels(column: Column, keep_rows: Collection[int]) -> None:
    places = np.arange(len(column.values))
    statistic = column.matches(_STATISTIC) & np.isin(places, column.codes[-_LAST_ROWS:])
    # A label that comes again and again is a category.
    named = (column.matches(_TOTAL) | statistic) & (column.counts == 1)
    suspect = column.spread(named | column.matches("(?i:sub-?total)"), False)
    if (suspect := suspect & ~np.isin(column.rows, list(keep_rows))).any():
        at = suspect.argmax()
        label = quoted(column.first(places == column.codes[at]))
        raise _ask(column.rows[at], f"looks like a totals row: it has {label} in {column.name!r}")


def _check_footnote(last: list[str], rows: np.ndarray) -> None:
    if any(last[1:]):
        return
    note = Column.of("", pa.chunked_array([last[:1]]), rows[-1:])
    apart = rows[-1] - rows[-2] > 1 and note.matches(r".*\pL.* .*").any()
    if apart or note.matches(_FOOTNOTE).any():
        raise _ask(rows[-1], f"looks like a footnote: {quoted(last[0])}")


def check_sums(numbers: Iterable[np.ndarray], rows: np.ndarray, keep_rows: Collection[int]) -> None:
    """A last row that adds up the others is a totals row, whatever it is called."""
    if len(rows) <= _FEWEST_SUMMANDS or rows[-1] in keep_rows:
        return
    sums = given = largest = 0
    for column in numbers:
        above, last = column[:-1], float(column[-1])
        given += not math.isnan(last)
        with np.errstate(all="ignore"):
            adds_up = math.isclose(np.nansum(above), last, rel_tol=1e-6)
        if adds_up and last and (above > 0).sum() >= _FEWEST_SUMMANDS:
            sums += 1
            largest += bool(abs(last) > np.nanmax(np.abs(above)))
    # Whole numbers of both signs add up to an ordinary one by chance, but not in two columns.
    if 2 * sums > given and (sums > 1 or largest):
        raise _ask(rows[-1], "looks like a totals row: it is the sum of the rows above")


def _ask(row: int, finding: str) -> InputError:
    return InputError(
        f"row {row} {finding}; set skip_rows={row} to leave it out, "
        f"or keep_rows={row} if it is data"
    )
