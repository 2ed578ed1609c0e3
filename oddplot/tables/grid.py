"""A file's cells as text, whatever its format, before anything is known of their meaning."""

import array
import itertools
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, time

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.errors import InputError
from oddplot.tables.limits import (
    MAX_CELL_CHARACTERS,
    cell_too_long,
    check_shape,
    check_unpacked,
)
from oddplot.tables.summary import TableSource

PADDING = " \t\r\n\x0b\x0c\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
# Few enough that Python's strings never take much memory, and that the garbage collector rests.
_BATCH_ROWS = 256
_ROW = pa.list_(pa.string())


@dataclass
class Grid:
    source: TableSource
    columns: list[pa.ChunkedArray]
    """Strings, never null."""
    rows: np.ndarray
    """Each row's number, as the user's editor shows it."""
    widths: np.ndarray
    """How many cells each row had, before the short ones were filled up."""
    names: list[str] | None = None
    """For the formats that keep names apart from cells."""
    stored_fractions: set[int] = field(default_factory=set)
    """Columns with fractions that the file stores as numbers: their mark is always a point."""
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for column in self.columns:
            # PostgreSQL cannot store it, and an editor does not show it. Decoding finds it in CSV.
            if self.source.format != "csv" and b"\x00" in joined(column):
                at = pc.index(pc.match_substring(column, "\x00"), True).as_py()
                raise InputError(f"row {self.rows[at]} has a NUL character; remove it")
            if np.asarray(pc.binary_length(column)).max(initial=0) > MAX_CELL_CHARACTERS:
                too_long = np.asarray(pc.utf8_length(column)) > MAX_CELL_CHARACTERS
                if too_long.any():
                    raise cell_too_long(f"row {self.rows[too_long.argmax()]}")

    def filled(self, among: np.ndarray, start: int = 0, enough: int = 1) -> np.ndarray:
        """Which of these rows have `enough` cells that are not empty, from column `start` on."""
        counts = np.zeros(len(among), np.int16)
        for column in self.columns[start:]:
            if (short := among & (counts < enough)).any():
                cells = column if short.all() else column.filter(short)
                counts[short] += np.asarray(pc.binary_length(trim(cells))) > 0
        return counts >= enough

    def cells(self, positions: np.ndarray) -> list[list[str]]:
        """A few rows, in order, without their padding."""
        start, stop = (positions[0], positions[-1] + 1) if len(positions) else (0, 0)
        places = pa.array(positions - start)
        columns = (column[start:stop].take(places).to_pylist() for column in self.columns)
        return [[cell.strip(PADDING) for cell in row] for row in zip(*columns, strict=True)]


def trim(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim(cells, PADDING)


def joined(cells: pa.StringArray | pa.ChunkedArray) -> bytes:
    """The cells' text end to end, which is far quicker to search than each cell."""
    if isinstance(cells, pa.ChunkedArray):
        return b"".join(map(joined, cells.chunks))
    first, last = starts(cells)[[0, -1]]
    return bytes(cells.buffers()[2][first:last])


def starts(cells: pa.StringArray) -> np.ndarray:
    """Where each cell begins in Arrow's memory, and where the last one ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def grid_of_rows(source: TableSource, numbered: Iterable[tuple[int, list[str]]]) -> Grid:
    """Gather (row number, cells) pairs into columns."""
    rows, batches, width, size = array.array("i"), [], 0, 0
    for batch in itertools.batched(numbered, _BATCH_ROWS, strict=False):
        numbers, cells = zip(*batch, strict=True)
        rows.extend(numbers)
        check_shape(len(rows), width := max(width, *map(len, cells)))
        try:
            batches.append(pa.array(cells, _ROW))
        except UnicodeError:
            raise InputError("the file has half of a Unicode character; save it again") from None
        check_unpacked(size := size + batches[-1].nbytes)
    lists = pa.chunked_array(batches, _ROW).combine_chunks()
    firsts, widths = np.asarray(lists.offsets)[:-1], np.asarray(lists.value_lengths())
    places = (pa.array(firsts + place, mask=widths <= place) for place in range(width))
    columns = [pa.chunked_array([lists.values.take(each).fill_null("")]) for each in places]
    return Grid(source, columns, np.asarray(rows), widths)


def grid_of_values(source: TableSource, rows: Iterable[Iterable[object]]) -> Grid:
    """The same, for a format whose cells have types."""
    stored_fractions = set()

    def spell(place: int, value: object) -> str:
        if isinstance(value, float) and not value.is_integer():
            stored_fractions.add(place)
        return as_cell(value)

    spelled = (list(itertools.starmap(spell, enumerate(row))) for row in rows)
    grid = grid_of_rows(source, enumerate(spelled, 1))
    grid.stored_fractions = stored_fractions
    return grid


def grid_of_arrow(source: TableSource, table: pa.Table) -> Grid:
    """The same, for a format whose columns have names and types."""

    def spell(column: pa.ChunkedArray) -> pa.ChunkedArray:
        if pa.types.is_nested(column.type) or "binary" in str(column.type):
            return pa.chunked_array([map(as_cell, column.to_pylist())], pa.string())
        text = column.cast(pa.string()).fill_null("")
        return pc.utf8_upper(text) if pa.types.is_boolean(column.type) else text

    check_shape(*table.shape)
    return Grid(
        source,
        [spell(column) for column in table.columns],
        rows=np.arange(1, len(table) + 1),
        widths=np.full(len(table), table.num_columns),
        names=table.column_names,
        stored_fractions={
            place
            for place, kind in enumerate(table.schema.types)
            if pa.types.is_floating(kind) or pa.types.is_decimal(kind)
        },
    )


def as_cell(value: object) -> str:
    """A value as a clean CSV would have it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bytes():
            text = value.decode(errors="replace")
            return value.hex() if "\ufffd" in text or "\x00" in text else text
        case bool():
            return str(value).upper()
        case float():
            return str(value).removesuffix(".0")
        case date() | time():
            return value.isoformat()
        case dict() | [dict(), *_]:
            return json.dumps(value, ensure_ascii=False, default=str)
        case list():
            return ";".join(map(as_cell, value))
        case _:
            return str(value)
