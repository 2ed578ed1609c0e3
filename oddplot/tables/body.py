"""Cuts the table out of a grid: names for its columns, and the rows that are data."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.errors import Fault, InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.column import Column, as_mask
from oddplot.tables.grid import PADDING, Grid, trim
from oddplot.tables.header import HEAD_ROWS, find_header, further_header_rows
from oddplot.tables.labels import normal_text
from oddplot.tables.limits import MAX_NAME_CHARACTERS, check_limit
from oddplot.tables.names import require_column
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
    questions: dict[str, Fault] = field(default_factory=dict)
    """By column, what must be settled before it is used."""
    left_out: dict[str, np.ndarray] = field(default_factory=dict)
    """By reason, the numbers of the rows that were data but are no longer here."""

    def column(self, name: str, option: str = "") -> Column:
        name = self.use(name, option)
        return Column.of(name, self.cells[name], self.rows)

    def use(self, name: str, option: str = "") -> str:
        """The file's spelling of a column that `option` names."""
        if (name := require_column(self.cells, name, option)) in self.questions:
            raise InputError.listing([self.questions[name]])
        return name

    def take(self, places: np.ndarray) -> None:
        self.cells = {name: cells.take(places) for name, cells in self.cells.items()}
        self.rows = self.rows[places]

    def leave_out(self, rows: np.ndarray, why: str) -> None:
        if rows.any():
            self.left_out[why] = self.rows[rows]
            self.take(np.flatnonzero(~rows))


def cut_body(grid: Grid, options: ReadOptions) -> Body:
    notes = list(grid.notes)
    kept = grid.filled(np.ones(len(grid.rows), bool))

    def skip(rows: np.ndarray, why: str) -> None:
        if rows.any():
            notes.append(f"skipped {name_rows(grid.rows[rows])}: {why}")
            kept[rows] = False

    if absent := [row for row in options.skip_rows if row not in grid.rows]:
        raise InputError(f"no row begins at {absent[0]}", "skip_rows")
    skip(~kept, "empty")
    unwanted = kept & np.isin(grid.rows, options.skip_rows)
    kept &= ~unwanted
    if not kept.any():
        raise InputError("the file holds no table: it is empty")

    header = _header(grid, np.flatnonzero(kept), options)
    if header is None:
        names, named_width = grid.names or [""] * len(grid.columns), len(grid.columns)
    else:
        skip(kept & (np.arange(len(kept)) < header), "above the header")
        kept[header] = False
        [names], named_width = grid.cells(np.array([header])), int(grid.widths[header])
        unconfirmed = kept & ~np.isin(grid.rows, options.keep_rows)
        skip(_comments(grid, names, header, unconfirmed), "comments")
        skip(_rows_like(grid, names, kept), "the header again")
        _check_no_other_header(grid, names, kept & unconfirmed)
        unwanted[:header] = False
        for row in further_header_rows(names, grid.cells(np.flatnonzero(kept | unwanted)[:2])):
            further = _rows_like(grid, row, kept | unwanted)
            skip(further, "more of the header")
            unwanted &= ~further
    names = [" ".join(normal_text(name).strip(PADDING).split()) for name in names]
    if header is not None:
        if _lacks_name_for_row_names(grid, named_width, kept):
            names, named_width = ["", *names[:-1]], named_width + 1
        _check_widths(grid, names, named_width, kept, options, notes)

    questions = _tell_apart(names)
    places = _name_columns(grid, names, kept, options.header_row != 0, notes)
    header_row = None if header is None else int(grid.rows[header])
    return Body(
        grid.source.model_copy(update={"header_row": header_row}),
        cells={name: _rows_of(grid.columns[place], kept) for name, place in places.items()},
        rows=grid.rows[kept],
        stored_fractions={name for name, at in places.items() if at in grid.stored_fractions},
        notes=notes,
        questions=questions,
        left_out={"skip_rows names them": grid.rows[unwanted]} if unwanted.any() else {},
    )


def _rows_of(cells: pa.ChunkedArray, kept: np.ndarray) -> pa.ChunkedArray:
    """Most tables lose only rows at the top, which takes no copying."""
    return cells[start:] if kept[(start := int(kept.argmax())) :].all() else cells.filter(kept)


def _name_columns(
    grid: Grid,
    names: list[str],
    kept: np.ndarray,
    has_header: bool,
    notes: list[str],
) -> dict[str, int]:
    """The place of each column that is kept, by name."""
    places = {}
    for place, name in enumerate(names):
        may_be_row_names = place == 0 and has_header
        if name:
            places[name] = place
        elif not len((column := _column(grid, place, kept)).values):
            notes.append(f"skipped column {place + 1}: empty")
        elif may_be_row_names and len(column.values) == kept.sum() and column.characters.isdigit():
            notes.append("skipped column 1: row numbers, with no name")
        else:
            name = _unused(ROW_NAMES if may_be_row_names else f"column_{place + 1}", names)
            places[name] = place
            notes += [f"column {place + 1} has no name, and is called {name!r}"] * has_header
    return places


def _column(grid: Grid, place: int, kept: np.ndarray) -> Column:
    return Column.of("", grid.columns[place].filter(kept), grid.rows[kept])


def _header(grid: Grid, kept: np.ndarray, options: ReadOptions) -> int | None:
    if grid.names is not None or options.header_row == 0:
        return None
    if options.header_row is None:
        head = kept[:HEAD_ROWS]
        return int(head[find_header(grid.cells(head), grid.rows[head].tolist())])
    if not len(found := kept[grid.rows[kept] == options.header_row]):
        raise InputError(f"row {options.header_row} is empty, skipped or absent", "header_row")
    return int(found[0])


def _comments(grid: Grid, names: list[str], header: int, kept: np.ndarray) -> np.ndarray:
    """Lines that begin with a lone #, as CmdStan puts above, among and below its draws."""
    if not (marked := as_mask(pc.starts_with(grid.columns[0], "#"))).any():
        return marked
    marked = as_mask(pc.match_substring_regex(grid.columns[0], r"^#+(\s|$)"))
    # Only in a file that opens with comments can one have commas, and still be no row of data.
    cells = sum(map(bool, names))
    enough = cells if marked[:header].any() else min(cells, 2)
    comments: np.ndarray = kept & marked & ~grid.filled(marked, enough=enough)
    return comments


def _rows_like(grid: Grid, row: list[str], kept: np.ndarray) -> np.ndarray:
    """A header's row comes again where files were joined end to end."""
    same: np.ndarray = kept & (sum(map(bool, row)) > 1)
    for column, cell in zip(grid.columns, row, strict=True):
        if same.any():
            same &= as_mask(pc.equal(trim(column), cell))
    return same


def _check_no_other_header(grid: Grid, names: list[str], kept: np.ndarray) -> None:
    """Participants' files may differ in the order of their columns, and be joined all the same."""
    named = kept & as_mask(pc.is_in(grid.columns[0], pa.array([*filter(None, names)], pa.string())))
    places = np.flatnonzero(named)[:HEAD_ROWS]
    # Where most rows begin with a column's name, the names are data, as in a ranking.
    if not 0 < 2 * named.sum() < kept.sum():
        return
    for place, row in zip(places, grid.cells(places), strict=True):
        moved = any(
            cell != name and cell in names for cell, name in zip(row, names, strict=True) if cell
        )
        if moved and 2 * len({*row} & {*names} - {""}) > max(len(names), 4):
            raise InputError(
                f"row {grid.rows[place]} names the columns again, in another order; join the files "
                f"by the names of their columns, or set keep_rows={grid.rows[place]} if it is data"
            )


def _lacks_name_for_row_names(grid: Grid, named_width: int, kept: np.ndarray) -> bool:
    """R's write.table starts every row but the header with a row name."""
    if not kept.any() or (grid.widths[kept] != named_width + 1).any():
        return False
    if not grid.filled(kept, named_width)[kept].all():
        return False
    first = _column(grid, 0, kept)
    if grid.source.separator == "comma" and first.matches("-?[0-9]+").all():
        # Unless they count the rows, these may be the whole parts of numbers with decimal commas.
        return list(first.values.to_pylist()) == [str(row + 1) for row in range(kept.sum())]
    return len(first.values) == len(first.codes) and not first.matches(r"\d*\.\d+").any()


def _check_widths(
    grid: Grid,
    names: list[str],
    named_width: int,
    kept: np.ndarray,
    options: ReadOptions,
    notes: list[str],
) -> None:
    """A row with too many or too few cells may have its values under the wrong names."""
    needed = max((place + 1 for place, name in enumerate(names) if name), default=0)
    unconfirmed = kept & ~np.isin(grid.rows, options.keep_rows)
    wide = kept & (grid.widths > named_width)
    long = grid.filled(wide, named_width)
    short = kept & (grid.widths < needed)
    if long.any():
        raise _too_many(grid, long.argmax(), named_width, "header_row or separator if mistaken")
    # Only when every row ends in a spare separator is it surely no comma inside a cell.
    if wide.sum() < kept.sum() and (wide & unconfirmed).any():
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


def _tell_apart(names: list[str]) -> dict[str, Fault]:
    """Rename each column that has an earlier one's name, and put that name in question."""
    check_limit(max(map(len, names), default=0), MAX_NAME_CHARACTERS, "characters in a column name")
    questions: dict[str, Fault] = {}
    for place, name in enumerate(names):
        if re.search("[\x00-\x08]", name):
            raise InputError(f"the column name {quoted(name)} has a control character; remove it")
        if name and (first := names.index(name)) < place:
            names[place] = _unused(f"{name} (column {place + 1})", names)
            message = (
                f"columns {first + 1} and {place + 1} are both called {quoted(name)}; rename one, "
                "or set header_row if another row names the columns"
            )
            questions.setdefault(name, Fault("", message))
    return questions


def _unused(name: str, names: list[str]) -> str:
    return _unused(f"{name}_", names) if name in names else name
