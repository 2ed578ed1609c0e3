"""What holds for any table."""

import contextlib
import csv
import io
from datetime import datetime

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from oddplot.errors import InputError
from oddplot.tables.responses import read_responses
from oddplot.tables.spreadsheet import guard, unguard_column
from tests.support.tables import read, workbook

quick = settings(max_examples=40, deadline=None, database=None, derandomize=True)

numbers = st.floats(allow_nan=False, allow_infinity=False)
moments = st.datetimes(datetime(1700, 1, 1), datetime(2200, 1, 1))
labels = st.sampled_from(
    ["plain", 'a "quote"', "a, b; c", "two\nlines", "tab\there", "é表", "#1 x"]
)
any_text = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\x00"), max_size=8)
awkward = st.sampled_from(
    ["NA", "007", "7", "a", "A", " a", "a ", "Total", "=1+1", "'=x", "-", "\r"]
)
CELLS = ["1.5", "0.25", "1.234", "007", "1e3", "+.5", "0x1", "inf", "nan", "", " 2.5", '"3.5"']
CELLS += ["NA", '"a""b"', 'a"b', '"a"b', ' "a"', '"a\nb"', '"1,5"']


@quick
@given(
    rows=st.lists(st.tuples(labels, numbers, moments), min_size=1, max_size=4),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|."]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    above=st.sampled_from(["", "\ufeff", "A title\n\n", "# a comment\n"]),
    index=st.booleans(),
)
def test_a_table_survives_however_it_is_written(rows, marks, line_end, above, index):
    frame = pd.DataFrame(rows, columns=["label", "value", "moment"])
    separator, decimal = marks
    text = above + frame.to_csv(
        sep=separator, decimal=decimal, lineterminator=line_end, index=index
    )
    try:
        table = read(text)
    except InputError as question:
        assert "could mark decimals or thousands" in str(question)  # noqa: PT017
        table = read(text, decimal="point" if decimal == "." else "comma")
    assert table.frame.to_dict("list") == frame.to_dict("list")


@quick
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=4), st.sampled_from(",.' "))
def test_thousands_marks_are_read_once_the_decimal_mark_is_known(values, mark):
    text = "n\tg\n" + "".join(f"{value:,}\ta\n".replace(",", mark) for value in values)
    assert read(text, decimal="comma" if mark == "." else "point").frame["n"].tolist() == values


@settings(quick, max_examples=200)
@given(st.lists(st.sampled_from([*',;\t\n\n"# .-[]{}:a1', "NA", "1.234", "1/2/03", "Total", "é"])))
def test_any_text_is_read_or_refused_with_a_message(pieces):
    with contextlib.suppress(InputError):
        table = read("".join(pieces))
        assert table.summary.rows == len(table.frame) > 0


@settings(quick, max_examples=150)
@given(st.lists(st.tuples(*[st.sampled_from(CELLS)] * 2), min_size=1, max_size=4))
def test_a_regular_file_reads_the_same_below_a_title(rows):
    """Regular files and plain fractions each take a short cut, which a lone " or an option bars."""

    def outcome(text, **options):
        with contextlib.suppress(InputError):
            return read(text, separator="comma", **options).frame.to_csv(index=False)

    text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)
    assert outcome(text, header_row=1) == outcome(f'5" Title\n{text}', header_row=2, missing="?")


@quick
@given(st.lists(st.lists(st.sampled_from(["a", '"b,\r\nc"', '"\n""d"']), max_size=3), max_size=5))
def test_short_rows_and_cells_of_several_lines_are_numbered_alike_by_both_parsers(rows):
    def frame(title):
        text = "\n".join([title, "x,y,z", *map(",".join, rows), "e,f,g"])
        lines = range(3, text.count("\n") + 2)
        return read(text, separator="comma", header_row=2, keep_rows=list(lines)).frame

    pd.testing.assert_frame_equal(frame("Title"), frame('5" Title'))


@quick
@given(st.data())
def test_a_damaged_binary_file_is_read_or_refused_with_a_message(data):
    parquet = pd.DataFrame({"x": [1.5, 2], "g": ["a", "b"]}).to_parquet()
    damaged = bytearray(data.draw(st.sampled_from([parquet, WORKBOOK])))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(InputError):
        assert read(bytes(damaged)).summary.rows > 0


WORKBOOK = workbook([["x", "g"], [1.5, "a"]])


@quick
@given(st.lists(any_text | awkward))
def test_guarding_against_formulas_can_be_undone(texts):
    guarded = pd.Series([guard(text) for text in texts], dtype="str")
    assert not any(text.lstrip(" ").startswith(("=", "+", "@", "\t", "\r")) for text in guarded)
    assert unguard_column(guarded).tolist() == texts


@quick
@given(st.lists(st.tuples(*[any_text.filter(bool) | awkward] * 4), min_size=1, max_size=6))
def test_our_own_export_comes_back_exactly_and_without_a_question(rows):
    texts = ["observer", "lineup", "reason", "design"]
    writer = csv.writer(file := io.StringIO())
    writer.writerow([*texts, "panels", "data_panel", "choice", "status", "turn", "factor_x"])
    for row, choice in zip(rows, ["7", "5;14", ""] * 2, strict=False):
        writer.writerow([*map(guard, row), 20, 3, choice, "counted", 1, guard(row[0])])
    frame = read_responses(file.getvalue().encode())
    assert list(frame[texts].itertuples(index=False, name=None)) == rows
