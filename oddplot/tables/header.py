"""Which of a file's first rows names the columns."""

import re
import statistics

from oddplot.errors import InputError
from oddplot.tables.dates import is_date
from oddplot.tables.numbers import is_number
from oddplot.tables.summary import quoted

Row = list[str]

HEAD_ROWS = 100


def find_header(head: list[Row], numbers: list[int]) -> int:
    """Its place in `head`, the first rows that are not empty. Titles are narrower than data."""
    filled = [sum(map(bool, row)) for row in head]
    several = [count for count in filled if count > 1]
    is_one_column = 2 * len(several) < len(filled) and filled[-1] == 1 and filled[0] == 1
    width = (
        1 if is_one_column or not several else statistics.median_high(several[len(several) // 2 :])
    )

    start = next((at for at in range(len(head) - 1) if not _is_remark(head, at, width)), None)
    start = len(head) - 1 if start is None else start
    place = next((at for at in range(start, len(head)) if filled[at] >= width), start)
    if not (_all_words(head[place]) and any(map(_has_values, head[place + 1 :]))):
        # The first full row is data, so the header is one that leaves a column unnamed.
        for above in range(place - 1, start - 1, -1):
            if filled[above] == width - 1 and _may_lack_a_name(head[above], head[place]):
                place = above
                break

    for above in range(start, place - 1):
        if filled[above] > max(2, width / 2):
            raise _unsure(numbers[above], f"it has fewer cells than row {numbers[place]}")
    if (value := _value_in(head[place])) is not None:
        raise _unsure(numbers[place], f"{quoted(value)} looks like data")
    return place


def _is_remark(head: list[Row], at: int, width: int) -> bool:
    """A comment, a code fence or Excel's sep= line. A header may begin with # too."""
    first = head[at][0]
    if re.match(r"```|sep=.?$", first):
        return True
    if first.startswith("#") and sum(map(bool, head[at])) != width:
        return True
    below = head[at + 1]
    return first.startswith(("# ", "##")) and (below[0].startswith("#") or _all_words(below))


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _has_values(row: Row) -> bool:
    return any(map(_is_value, row))


def _all_words(row: Row) -> bool:
    return not _has_values(row) and "NA" not in row


def _may_lack_a_name(row: Row, data: Row) -> bool:
    """A lone word above two columns is a title, unless the first column holds row names."""
    return sum(map(bool, row)) > 1 or not row[0] or _has_values(data)


def _value_in(header: Row) -> str | None:
    """A cell that is hardly a name. Years, and columns that are simply numbered, are names."""
    values = [cell for cell in header if _is_value(cell)]
    if not values:
        return None
    if all(re.fullmatch("[0-9]{1,4}", value) for value in values):
        whole = [int(value) for value in values]
        years = (
            len(whole) > 1 and whole == sorted(set(whole)) and 1800 < whole[0] < whole[-1] < 2200
        )
        counting = whole == list(range(whole[0], whole[0] + len(whole))) and whole[0] <= 1
        labelled = len(values) < len(header)
        if years or (counting and (not header[0] or len(whole) > 2) and (labelled or not whole[0])):
            return None
    return values[0]


def _unsure(row: int, why: str) -> InputError:
    return InputError(
        f"row {row} may not be the header: {why}; set header_row={row} if it is, header_row to "
        "the row that is, or header_row=0 if there is none",
        "header_row",
    )
