"""However a table was saved or typed, it reads as the clean file does."""

import gzip
import io
import json
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest

from oddplot.tables import find_column, read_table
from tests.support.files import TABLES, public_data
from tests.support.tables import read, workbook, zipped

CLEAN = """\
site,day,mass,count
Zürich,2024-01-31,1234.5,3
Bern,2024-02-01,-0.25,
Zürich,2024-02-13,17,12000
"""
EXPECTED = pd.DataFrame(
    {
        "site": ["Zürich", "Bern", "Zürich"],
        "day": pd.to_datetime(["2024-01-31", "2024-02-01", "2024-02-13"]).as_unit("us"),
        "mass": [1234.5, -0.25, 17],
        "count": [3, None, 12000],
    }
)
HEADER, *ROWS = CLEAN.splitlines()
IMPORT_ID = '"{""ImportId"":""QID1""}"'
SEMICOLONS = CLEAN.replace(",", ";")


def lines(*rows):
    return "\n".join(rows) + "\n"


def with_days(*days):
    return (
        CLEAN.replace("2024-01-31", days[0])
        .replace("2024-02-01", days[1])
        .replace("2024-02-13", days[2])
    )


CELLS = [list(EXPECTED), *EXPECTED.astype(object).where(EXPECTED.notna(), None).to_numpy().tolist()]
RECORDS = EXPECTED.to_json(orient="records", date_format="iso")

FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("12000", '"12,000"'),
    "thousands points": SEMICOLONS.replace(".", ",")
    .replace("1234", "1.234")
    .replace("12000", "12.000"),
    "thousands spaces": CLEAN.replace("1234", "1\xa0234").replace("12000", "12 000"),
    "thousands apostrophes": CLEAN.replace("1234", "1'234"),
    "typographic minus": CLEAN.replace("-0.25", "−0.25"),
    "accountants' negatives": CLEAN.replace("-0.25", "(0.25)"),
    "exponents": CLEAN.replace("1234.5", "1.2345E+03"),
    "byte-order mark": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Field work, spring\n\n" + CLEAN,
    "padded title": "Field work,,,\nExported,2024-03-01,,\n,,,\n" + CLEAN,
    "comments": "# a, b, c, d\n# Source: own\n" + CLEAN,
    "group names": "Where,,What,\n" + CLEAN,
    "empty rows": lines(HEADER, "", ROWS[0], ",,,", "   ", *ROWS[1:], ",,,"),
    "empty columns": lines(*(f",{line},," for line in (HEADER, *ROWS))),
    "header again": lines(HEADER, ROWS[0], HEADER, *ROWS[1:]),
    "padded cells": CLEAN.replace(",", " ,  "),
    "padded quotes": lines(*('"' + line.replace(",", '" , "') + '"' for line in (HEADER, *ROWS))),
    "write.csv": lines(f'"",{HEADER}', *(f'"{n}",{row}' for n, row in enumerate(ROWS, 1))).replace(
        "25,", "25,NA"
    ),
    "write.table": lines(
        '"site" "day" "mass" "count"', *(f'"{n}" {row}' for n, row in enumerate(ROWS, 1))
    )
    .replace("25,", "25,NA")
    .replace(",", " "),
    "to_csv": EXPECTED.to_csv(),
    "day first": with_days("31/01/2024", "01/02/2024", "13/02/2024"),
    "month first": with_days("1/31/24", "2/1/24", "2/13/24"),
    "dots": with_days("31.01.2024", "1.2.2024", "13.02.2024"),
    "month names": with_days("31-Jan-24", '"February 1st, 2024"', "Tue 13 Feb 2024"),
    "times and offsets": with_days(
        "2024-01-31T05:30+05:30", "2024-02-01 12:00 AM", "2024-02-13T00:00:00.0Z"
    ),
    "xlsx": workbook(CELLS),
    "xlsx with a title and notes": workbook(
        [["Read me"]], [["Title"], [], *([None, *row] for row in CELLS)]
    ),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped({"survey.csv": CLEAN, "__MACOSX/._survey.csv": ""}),
    "comments throughout": lines(
        "# a = 1", HEADER, "# Adapted", "# 1, 2", *ROWS, "# ", "#  Time: 1"
    ),
    "qualtrics": lines(HEADER, '"Where,\nplease?",When,Mass,7', ",".join([IMPORT_ID] * 4), *ROWS),
    "qualtrics xlsx": workbook([CELLS[0], ["Site", "Day", "Mass", "How many?"], *CELLS[1:]]),
    "parquet": EXPECTED.to_parquet(),
    "parquet with an index": EXPECTED.set_axis([4, 1, 9]).to_parquet(),
    "json": RECORDS,
    "json lines": lines(*map(json.dumps, json.loads(RECORDS))),
    "wrapped json": f'{{"data": {RECORDS}}}',
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_file(form):
    pd.testing.assert_frame_equal(read(FORMS[form]).frame.reset_index(drop=True), EXPECTED)


def test_the_summary_says_what_was_read_and_what_was_skipped():
    summary = read('Title\n\n"";x;y\n"1";1,5;NA\n"2";2,5;b\n').summary
    assert summary.model_dump(exclude_none=True) == {
        "rows": 2,
        "columns": [
            {"name": "x", "type": "number", "missing": 0, "mean": 2},
            {"name": "y", "type": "text", "missing": 1},
        ],
        "source": {"format": "csv", "encoding": "utf-8", "separator": "semicolon", "header_row": 3},
        "notes": [
            "skipped row 2: empty",
            "skipped row 1: above the header",
            "skipped column 1: row numbers, with no name",
            "column 'x': read '1,5' as 1.5, and the others likewise",
            "column 'y': read 'NA' as missing in 1 cell",
        ],
    }


def test_rows_are_numbered_as_in_an_editor():
    assert list(read('x,y\n\n1,"two\nlines"\n2,b\n').frame.index) == [3, 5]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x\n1,5\n2\n", {"x": [1.5, 2]}),
        ("body mass\n1.5\n2\n", {"body mass": [1.5, 2]}),
        ("My title\n\nx\n1\n2\n", {"x": [1, 2]}),
        ("name\nNew York\nBern, CH\nOslo\n", {"name": ["New York", "Bern, CH", "Oslo"]}),
        ("x y\n1  2.5\n3  4\n", {"x": [1, 3], "y": [2.5, 4]}),
        ("x,y\n1.234,2.345\n3.456,100\n", {"x": [1.234, 3.456], "y": [2.345, 100]}),
        ('x,y\n"12,669",1\n214,2\n', {"x": [12669, 214], "y": [1, 2]}),
        ("id,n\n007,1\n8,2\n", {"id": ["007", "8"], "n": [1, 2]}),
        ("id\n12345678901234567891\n1\n", {"id": ["12345678901234567891", "1"]}),
        ("id,n\naB,1\nAb,2\n", {"id": ["aB", "Ab"], "n": [1, 2]}),
        ("picks,n\n7,1\n5;14,2\n3,3\n", {"picks": ["7", "5;14", "3"], "n": [1, 2, 3]}),
        ("v,n\n1.2.10,1\n1.3.11,2\n", {"v": ["1.2.10", "1.3.11"], "n": [1, 2]}),
        ("ok,n\ntrue,1\nFalse,2\n", {"ok": ["TRUE", "FALSE"], "n": [1, 2]}),
        ("p,mass (kg)\n5%,1 kg\n7.5%,2 kg\n", {"p": [5, 7.5], "mass (kg)": [1, 2]}),
        ('"",x\n"Fiat",1\n"Volvo",2\n', {"row_names": ["Fiat", "Volvo"], "x": [1, 2]}),
        ("place,2020,2021\na,1,2\n", {"place": ["a"], "2020": [1], "2021": [2]}),
        (",a,b\n0,,x\n1,5,y\n2,6,z\n", {"a": [None, 5, 6], "b": ["x", "y", "z"]}),
        ("x,y\n1,2,\n3,4,\n", {"x": [1, 3], "y": [2, 4]}),
        (",0,1\n0,5,6\n", {"0": [5], "1": [6]}),
        ("#,x\n1,a\n2,b\n", {"#": [1, 2], "x": ["a", "b"]}),
        ("g,n\nTotal,1\nmen,2\nTotal,4\n", {"g": ["Total", "men", "Total"], "n": [1, 2, 4]}),
        ("tag,n\n# 1,1\n#2,\n", {"tag": ["# 1", "#2"], "n": [1, None]}),
        ("date,n\n45322,1\n", {"date": [pd.Timestamp("2024-01-31")], "n": [1]}),
        ('[{"choice": [5, 14]}, {"choice": [3]}]', {"choice": ["5;14", "3"]}),
    ],
)
def test_an_unusual_but_clear_file_needs_no_question(content, expected):
    assert read(content).frame.replace({np.nan: None}).to_dict("list") == expected


def test_one_column_may_write_its_dates_in_many_ways():
    written = {
        "Wed, 3 January 2024 1:05 PM": "2024-01-03 13:05",
        "September 22nd, 2024": "2024-09-22",
        "31.12.99 12:00 am": "1999-12-31",
        "2024/2/29T23:59:58.25-0530": "2024-03-01 05:29:58.25",
        "7Mar2024": "2024-03-07",
    }
    table = read("n;when\n" + "".join(f"1;{cell}\n" for cell in written))
    assert table.frame["when"].tolist() == list(map(pd.Timestamp, written.values()))


def test_points_are_thousands_where_no_program_would_write_fractions_so():
    counts = [214, *range(7560, 7572)]
    content = "n;g\n" + "".join(f"{count:,};a\n".replace(",", ".") for count in counts)
    assert read(content).frame["n"].tolist() == counts


def test_a_merged_cell_labels_all_its_rows():
    book = openpyxl.load_workbook(io.BytesIO(workbook([["g", "x"], ["a", 1], [None, 2]])))
    book.active.merge_cells("A2:A3")
    book.save(file := io.BytesIO())
    assert read(file.getvalue()).frame["g"].tolist() == ["a", "a"]


def test_identifiers_are_never_typed():
    table = read_table(b"Pic ID,n\nNA,1\n1e3,2\n1E3,3\n", as_text=["pic_id"])
    assert table.frame["Pic ID"].tolist() == ["NA", "1e3", "1E3"]


def test_a_column_is_found_whatever_its_case_unless_two_would_match():
    assert find_column(["TOTAL BILL", "tip"], "total_bill") == "TOTAL BILL"
    assert find_column(["Tip", "tip"], "tip") == "tip"
    assert find_column(["Tip", "tip"], "TIP") is None


@pytest.mark.parametrize("folder", [None, "tables", "panels", "responses", "reference"])
def test_published_files_read_as_pandas_reads_them(folder):
    paths = list((public_data(folder) if folder else TABLES).glob("*.csv"))
    assert paths
    for path in paths:
        ours = read_table(path.read_bytes()).frame.reset_index(drop=True)
        theirs = pd.read_csv(path)
        dates = {name: "datetime64[us]" for name in theirs if name == "date"}
        pd.testing.assert_frame_equal(
            ours, theirs.astype(dates), check_dtype=False, rtol=1e-14, atol=0
        )
