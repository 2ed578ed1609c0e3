"""CSV and its relatives."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from oddplot.errors import InputError
from oddplot.read_options import Separator
from oddplot.tables.grid import Grid, grid_of_rows, joined
from oddplot.tables.limits import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    cell_too_long,
    check_limit,
    check_shape,
)
from oddplot.tables.numbers import is_number
from oddplot.tables.summary import TableSource

# In order of preference: a comma is the likeliest of them to be part of a cell.
_MARKS: dict[Separator, str] = {
    "tab": "\t",
    "semicolon": ";",
    "pipe": "|",
    "comma": ",",
    "space": " ",
}
_SAMPLE_BYTES = 100_000
_SAMPLE_ROWS = 200
_MOST_SHORT_ROWS = 300


class _BrokenQuotes(InputError):
    pass


def read_delimited(data: bytes, encoding: str, separator: Separator | None) -> Grid:
    """`data` is UTF-8, whatever the file's `encoding` was."""
    lines = max(_count(data, end) for end in "\n\r")
    check_limit(lines, MAX_ROWS, "rows")
    separator = separator or _find_separator(data[:_SAMPLE_BYTES].decode(errors="ignore"))
    source = TableSource(format="csv", encoding=encoding, separator=separator)
    mark = _MARKS[separator]
    check_limit(_count(data, mark), MAX_CELLS, "cells")
    try:
        regular = _regular_grid(source, data, mark, lines)
        return regular or grid_of_rows(source, _numbered_rows(data, mark))
    except _BrokenQuotes:
        # To the csv module, padding after a closing quote is as broken as a quote left open.
        unpadded = re.sub(rf'" +(?=[{mark}\r\n]|\Z)'.encode(), b'"', data)
        return grid_of_rows(source, _numbered_rows(unpadded, mark))


def _count(data: bytes, mark: str) -> int:
    """Much faster than `bytes.count`."""
    if mark.encode() not in data:
        return 0
    text, step = np.frombuffer(data, np.uint8), 2**18
    blocks = (text[start : start + step] for start in range(0, len(text), step))
    return sum(int(np.count_nonzero(block == ord(mark))) for block in blocks)


def _regular_grid(source: TableSource, data: bytes, mark: str, lines: int) -> Grid | None:
    """Arrow is far faster than the csv module, and agrees with it where quotation marks enclose
    whole cells. It reads rows of one width, and leaves us the few others, such as titles."""
    cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}\r\n]*)'
    whole_cells, quotes = rf"^{cell}(?:[{mark}\r\n]{cell})*$", b'"' in data
    if mark == " " or (quotes and not pc.match_substring_regex(data, whole_cells).as_py()):
        return None
    head = itertools.islice(_numbered_rows(data, mark), _SAMPLE_ROWS)
    if not (width := max((len(cells) for _, cells in head), default=0)):
        return None
    check_limit(width, MAX_COLUMNS, "columns")
    if lines * width > MAX_CELLS:
        return None
    short: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        if row.actual_columns > width or len(short) == _MOST_SHORT_ROWS:
            return "error"
        short[row.number - 1] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=mark,
                ignore_empty_lines=False,
                newlines_in_values=quotes,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    widths = np.full(len(table) + len(short), width, np.int32)
    pieces, taken = [], 0
    for count, (place, text) in enumerate(short.items()):
        _, cells = next(_numbered_rows(text.encode(), mark))
        widths[place] = len(cells)
        row = pa.table([[cell] for cell in cells + [""] * (width - len(cells))], names)
        pieces += [table[taken : (taken := place - count)], row]
    columns = pa.concat_tables([*pieces, table[taken:]]).columns
    check_shape(len(widths), width)
    rows = np.arange(1, len(widths) + 1, dtype=np.int32)
    for column in columns if quotes else ():
        if b"\n" in (inside := joined(column)) or b"\r" in inside:
            breaks = np.asarray(pc.count_substring_regex(column, r"\r\n|[\r\n]"))
            rows[1:] += breaks[:-1].cumsum(dtype=np.int32)
    return Grid(source, columns, rows, widths)


def _numbered_rows(data: bytes, mark: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(_lines(data), delimiter=mark, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise cell_too_long(f"row {line}") from None
        raise _BrokenQuotes(
            f"row {line} has a quotation mark that is not closed at the end of its cell; "
            'close it, and write a quotation mark inside a quoted cell as ""'
        ) from None


def _find_separator(sample: str) -> Separator:
    """The mark that splits the most rows, and the most of them into as many cells."""
    if "#" in sample:
        sample = re.sub(r"(?m)^# .*\n", "", sample) or sample
    if _is_one_column_of_numbers(sample):
        return "semicolon" if any(row[1:] for row in _sample_rows(sample, "comma")) else "comma"
    marks = [name for name in _MARKS if name != "space"]
    scores = {name: _evenness(sample, name) for name in marks}
    best = max(scores, key=scores.__getitem__)
    if _is_split_by_spaces(sample) and _evenness(sample, "space") > scores[best]:
        return "space"
    if scores[best]:
        return best
    # One column: any mark will do that leaves its cells whole.
    whole = (name for name in reversed(marks) if {*map(len, _sample_rows(sample, name))} <= {1})
    return next(whole, "comma")


def _sample_rows(sample: str, separator: Separator) -> Iterator[list[str]]:
    reader = csv.reader(_lines(sample.encode()), delimiter=_MARKS[separator], skipinitialspace=True)
    return itertools.islice((row for row in reader if "".join(row).strip()), _SAMPLE_ROWS)


def _lines(data: bytes) -> Iterator[str]:
    """StringIO would take four bytes a character."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _evenness(sample: str, separator: Separator) -> int:
    """The rows that it splits, plus the most of them that it splits alike."""
    if _MARKS[separator] not in sample:
        return 0
    widths = list(map(len, _sample_rows(sample, separator)))
    below_titles = list(itertools.dropwhile(lambda width: width == 1, widths))
    split = Counter(width for width in below_titles if width > 1)
    mostly_split = len(below_titles) > 1 and 2 * split.total() > len(below_titles)
    first_is_split = widths[:1] > [1]
    return split.total() + max(split.values()) if first_is_split or mostly_split else 0


def _is_one_column_of_numbers(sample: str) -> bool:
    """Under a lone name, `1,5` is a number and not two cells."""
    rows = _sample_rows(sample, "semicolon")
    if len(header := next(rows, [])) != 1 or re.search(r"[,\t|\" ]", header[0]):
        return False
    return {len(row) == 1 and is_number(row[0].strip()) for row in rows} == {True}


def _is_split_by_spaces(sample: str) -> bool:
    """As R's write.table does it, or mostly numbers: prose is not to be split into words."""
    rows = ([*filter(None, row)] for row in _sample_rows(sample, "space"))
    if len(header := next(rows, [])) < 2 or re.search(r"[,;|\t]", "".join(header)):
        return False
    if min(map(len, below := list(rows)), default=0) < 2:
        return False
    cells = [cell for row in below for cell in row]
    return 2 * sum(map(is_number, cells)) > len(cells) or bool(re.match(r'"[^"\n]*" "', sample))
