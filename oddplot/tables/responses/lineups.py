"""What is known of the lineups from elsewhere: their names, or a table with a row for each."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.errors import InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.body import Body
from oddplot.tables.column import Column, distinct
from oddplot.tables.labels import normal_text, normalised, without_point
from oddplot.tables.names import find_column
from oddplot.tables.reader import read_body
from oddplot.tables.responses.layout import adopt, arrange, find_sources, is_empty
from oddplot.tables.responses.rows import refuse_rows
from oddplot.tables.spreadsheet import unguard_column
from oddplot.tables.summary import name_rows, quoted

IN_LINEUPS = "row in lineups"
_ALSO_CALLED = ("name", "image")
_PICTURE = r"(?i)^.*[/\\]|\.(png|svg|jpe?g|gif|webp)$"


def read_lineups(data: bytes, patterns: dict[str, list[str]]) -> Body:
    """`patterns` rename this table's columns too, where it has them."""
    body = read_body(data, ReadOptions())
    own = {k: v for k, v in patterns.items() if all(find_column(body.cells, name) for name in v)}
    sources = find_sources(body, own)
    if "lineup" not in sources:
        found = (name for also in _ALSO_CALLED if (name := find_column(body.cells, also)))
        sources["lineup"] = {next(found, None) or body.use("lineup"): ()}
    for name in sources.keys() & {"lineup", "data_panel", "panels", "design"}:
        body.use(next(iter(sources[name])))
    adopt(body, arrange(body, sources, ()), sources)
    body.take(np.flatnonzero(~is_empty(body.cells["lineup"])))
    names = unguard_column(pd.Series(normalised(without_point(body.column("lineup"), [])).text()))
    body.cells["lineup"] = pa.chunked_array(names).cast(pa.string())
    return body


def as_known(column: Column, known: Collection[str], notes: list[str]) -> Column:
    """`img/a.png` is the lineup `a`, and `d1, log` is `d1-log`, unless two would become one."""
    column = normalised(without_point(column, notes))
    names = column.values.to_pylist()
    claims = Counter(map(_gist, names)) + Counter(map(_gist, known))
    by_gist = {_gist(name): name for name in known if claims[_gist(name)] == 2}
    exact = set(known)
    matched = [name if name in exact else by_gist.get(_gist(name), name) for name in names]
    if changed := [pair for pair in zip(names, matched, strict=True) if pair[0] != pair[1]]:
        notes.append(f"took {quoted(changed[0][0])} for the lineup {quoted(changed[0][1])}")
    return column.respelled(pa.array(matched, pa.string()))


def _gist(name: str) -> str:
    return re.sub(
        r"(?<=\w)[\s,_-]+(?=\w)", "_", re.sub(_PICTURE, "", normal_text(name).strip())
    ).casefold()


def join(body: Body, ours: dict[str, pa.ChunkedArray], lineups: Body) -> None:
    """Give each response its lineup's cells. A table with observers has a row for each pair."""
    on = [name for name in ("lineup", "observer") if name in lineups.cells and name in ours]
    table = pd.DataFrame(
        {name: pc.utf8_trim_whitespace(cells) for name, cells in lineups.cells.items()}, copy=False
    )
    table = table.set_axis(lineups.rows).drop_duplicates()
    if (twice := table.duplicated(on)).any():
        row, name = table.index[twice][0], table["lineup"][twice].iloc[0]
        raise InputError(f"row {row} names {quoted(name)} again; keep one row", "lineups")
    keys = pd.MultiIndex.from_arrays(
        [pc.utf8_trim_whitespace(ours[name]).to_pandas() for name in on]
    )
    places = pd.MultiIndex.from_frame(table[on]).get_indexer(keys)
    if len(unused := np.delete(table.index, places[places >= 0]).tolist()):
        body.notes.append(f"no response is for {name_rows(unused)} of the table of lineups")
    ours[IN_LINEUPS] = pa.chunked_array([pc.if_else(places < 0, "", "1")])
    for name in table.columns.difference(on, sort=False):
        cells = pa.chunked_array([[*table[name], ""]], pa.string()).take(places % (len(table) + 1))
        if name in ("data_panel", "panels") and name in ours:
            ours[name] = pc.if_else(is_empty(ours[name]), cells, ours[name])
            ours[f"{name} in lineups"] = pc.if_else(is_empty(cells), ours[name], cells)
        elif name not in ours and not find_column(body.cells, name):
            ours[name] = cells
            body.stored_fractions |= {name} & lineups.stored_fractions
            if name in lineups.questions:
                body.questions[name] = lineups.questions[name]


def check_joined(frame: pd.DataFrame) -> None:
    """Once the rows that are no answers are gone. Takes out the columns that `join` left for it."""
    refuse_rows(
        frame,
        frame.pop(IN_LINEUPS).isna(),
        lambda row: f"names lineup {quoted(row.lineup)}, which the table of lineups does not have",
    )
    differs = np.zeros(len(frame), bool)
    for name in ("data_panel", "panels"):
        if f"{name} in lineups" in frame:
            differs |= _numbers(frame[name]) != _numbers(frame.pop(f"{name} in lineups"))
    refuse_rows(
        frame, differs, lambda _: "disagrees with the table of lineups in data_panel or panels"
    )


def _numbers(cells: pd.Series) -> np.ndarray:
    codes, texts = distinct(cells)
    found = (" ".join(sorted(re.findall(r"(?<![.0-9])0*([0-9]+)", text))) for text in texts)
    return np.asarray(np.fromiter(found, object)[codes])
