"""Cuts the table out of a grid: names for its columns, and the rows that are data."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.errors import InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.column import Column, as_mask
from oddplot.tables.grid import PADDING, Grid, trim
from oddplot.tables.header import HEAD_ROWS, find_header
from oddplot.tables.labels import normal_text
from oddplot.tables.limits import MAX_NAME_CHARACTERS, check_limit
from oddplot.tables.summary import TableSource, name_rows, quoted

ROW_NAMES = "row_names"
# More short rows than this are a program's habit of leaving off empty cells, and no accident.
_FEW_SHORT_ROWS = 5


@dataclass
class Body:
    """A table whose cells are still text, with their padding."""

    source: TableSource
    cells: dict[str, pa.ChunkedArray]
    rows: np.ndarray
    stored_fractions: set[str]
    notes: list[str]


def cut_body(grid: Grid, options: ReadOptions) -> Body:
    notes = list(grid.notes)
    used = [as_mask(pc.not_equal(trim(column), "")) for column in grid.columns]
    kept = np.logical_or.reduce([np.zeros(len(grid.rows), bool), *used])

    def skip(rows: np.ndarray, why: str) -> None:
        if rows.any():
            notes.append(f"skipped {name_rows(grid.rows[rows])}: {why}")
            kept[rows] = False

    if len(absent := np.setdiff1d(np.array(options.skip_rows, int), grid.rows)):
        raise InputError(f"no row begins at {absent[0]}", "skip_rows")
    skip(~kept, "empty")
    skip(np.isin(grid.rows, options.skip_rows), "as asked")
    if not kept.any():
        raise InputError("the file holds no table: it is empty")

    header = _header(grid, np.flatnonzero(kept), options)
    if header is None:
        names, named_width = grid.names or [""] * len(grid.columns), len(grid.columns)
    else:
        skip(kept & (np.arange(len(kept)) < header), "above the header")
        kept[header] = False
        [names], named_width = grid.cells(np.array([header])), int(grid.widths[header])
        skip(_repeats_of_header(grid, names, kept), "the header again")
    names = [" ".join(normal_text(name).strip(PADDING).split()) for name in names]
    if header is not None:
        if _lacks_name_for_row_names(grid, named_width, kept, used):
            names, named_width = ["", *names[:-1]], named_width + 1
        _check_widths(grid, names, named_width, kept, used, options, notes)

    _check_names(names)
    places = _name_columns(grid, names, kept, used, options.header_row != 0, notes)
    header_row = None if header is None else int(grid.rows[header])
    return Body(
        grid.source.model_copy(update={"header_row": header_row}),
        cells={name: grid.columns[place].filter(kept) for name, place in places.items()},
        rows=grid.rows[kept],
        stored_fractions={name for name, at in places.items() if at in grid.stored_fractions},
        notes=notes,
    )


def _name_columns(
    grid: Grid,
    names: list[str],
    kept: np.ndarray,
    used: list[np.ndarray],
    has_header: bool,
    notes: list[str],
) -> dict[str, int]:
    """The place of each column that is kept, by name."""
    places = {}
    for place, name in enumerate(names):
        may_be_row_names = place == 0 and has_header
        if name:
            places[name] = place
        elif not used[place][kept].any():
            notes.append(f"skipped column {place + 1}: empty")
        elif may_be_row_names and _are_row_numbers(_first_column(grid, kept)):
            notes.append("skipped column 1: row numbers, with no name")
        else:
            name = _unused(ROW_NAMES if may_be_row_names else f"column_{place + 1}", names)
            places[name] = place
            notes += [f"column {place + 1} has no name, and is called {name!r}"] * has_header
    return places


def _first_column(grid: Grid, kept: np.ndarray) -> Column:
    return Column.of("", trim(grid.columns[0].filter(kept)), grid.rows[kept])


def _header(grid: Grid, kept: np.ndarray, options: ReadOptions) -> int | None:
    if grid.names is not None or options.header_row == 0:
        return None
    if options.header_row is None:
        head = kept[:HEAD_ROWS]
        return int(head[find_header(grid.cells(head), grid.rows[head].tolist())])
    if not len(found := kept[grid.rows[kept] == options.header_row]):
        raise InputError(f"row {options.header_row} is empty, skipped or absent", "header_row")
    return int(found[0])


def _repeats_of_header(grid: Grid, names: list[str], kept: np.ndarray) -> np.ndarray:
    """As are left when files are joined end to end."""
    same: np.ndarray = kept & (sum(map(bool, names)) > 1)
    for column, name in zip(grid.columns, names, strict=True):
        if same.any():
            same &= as_mask(pc.equal(trim(column), name))
    return same


def _lacks_name_for_row_names(
    grid: Grid, named_width: int, kept: np.ndarray, used: list[np.ndarray]
) -> bool:
    """R's write.table starts every row but the header with a row name."""
    if not kept.any() or (grid.widths[kept] != named_width + 1).any():
        return False
    if not used[named_width][kept].all():
        return False
    first = _first_column(grid, kept)
    if grid.source.separator == "comma" and first.matches("-?[0-9]+").all():
        # Unless they count the rows, these may be the whole parts of numbers with decimal commas.
        return list(first.values.to_pylist()) == [str(row + 1) for row in range(kept.sum())]
    return len(first.values) == len(first.codes) and not first.matches(r"\d*\.\d+").any()


def _are_row_numbers(column: Column) -> bool:
    return len(column.values) == len(column.codes) and bool(column.matches("[0-9]+").all())


def _check_widths(
    grid: Grid,
    names: list[str],
    named_width: int,
    kept: np.ndarray,
    used: list[np.ndarray],
    options: ReadOptions,
    notes: list[str],
) -> None:
    """A row with too many or too few cells may have its values under the wrong names."""
    needed = max((place + 1 for place, name in enumerate(names) if name), default=0)
    unconfirmed = kept & ~np.isin(grid.rows, options.keep_rows)
    long = kept & np.logical_or.reduce([np.zeros_like(kept), *used[named_width:]])
    short = kept & (grid.widths < needed)
    if long.any():
        raise _too_many(grid, long.argmax(), named_width, "header_row or separator if mistaken")
    # Only when every row ends in a spare separator is it surely no comma inside a cell.
    if (wide := kept & (grid.widths > named_width)).sum() < kept.sum() and (
        wide & unconfirmed
    ).any():
        at = (wide & unconfirmed).argmax()
        raise _too_many(grid, at, named_width, f"keep_rows={grid.rows[at]} if the last is spare")
    if short.sum() <= _FEW_SHORT_ROWS and (short & unconfirmed).any():
        at = (short & unconfirmed).argmax()
        raise InputError(
            f"row {grid.rows[at]} has only {grid.widths[at]} of {needed} cells; complete it, or "
            f"set skip_rows={grid.rows[at]} if it is not data, or keep_rows={grid.rows[at]} if "
            "its last cells are missing"
        )
    if short.any():
        notes.append(f"took the last cells of {name_rows(grid.rows[short])} for missing")


def _too_many(grid: Grid, at: np.intp, named_width: int, otherwise: str) -> InputError:
    return InputError(
        f"row {grid.rows[at]} has {grid.widths[at]} cells, but the header has {named_width}; "
        f"put a cell that holds a {grid.source.separator} in quotation marks, or set "
        f"skip_rows={grid.rows[at]}, or {otherwise}"
    )


def _check_names(names: list[str]) -> None:
    check_limit(max(map(len, names), default=0), MAX_NAME_CHARACTERS, "characters in a column name")
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            first, second, *_ = (place + 1 for place, other in enumerate(names) if other == name)
            raise InputError(
                f"columns {first} and {second} are both called {quoted(name)}; rename one, or set "
                "header_row if another row names the columns"
            )
        if re.search("[\x00-\x08]", name):
            raise InputError(f"the column name {quoted(name)} has a control character; remove it")


def _unused(name: str, names: list[str]) -> str:
    return _unused(f"{name}_", names) if name in names else name
