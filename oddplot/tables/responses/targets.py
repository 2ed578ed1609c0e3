"""The names of a lineup's data panels, which a frame of responses holds in a column of its own."""

import re

import numpy as np
import pandas as pd

from oddplot.errors import InputError
from oddplot.panel_numbers import NAMED_TARGETS, named_panels, named_text
from oddplot.tables.column import distinct
from oddplot.tables.responses.rows import refuse_rows
from oddplot.tables.summary import quoted

# A later one's names are taken before an earlier one's.
_NAMING = (NAMED_TARGETS, "data_panel in lineups", "data_panel")
_PANEL = re.compile(r"(?<![.0-9])[0-9]{1,9}")
_TOO_MANY_FOR_CHANCE = 10


def take_names(frame: pd.DataFrame, in_order: str | None) -> None:
    """Move the names out of `data_panel`. `in_order` names the panels of cells that have none."""
    for column in [column for column in _NAMING if column in frame]:
        codes, cells = distinct(frame[column])
        if column == "data_panel" and in_order:
            _refuse_if_sorted(cells)
            cells = [_in_order(cell, in_order) for cell in cells]
            if "=" not in "".join(cells):
                raise InputError("no row has as many data panels as there are names", "targets")
        if "=" not in "".join(cells):
            continue
        named, faults = [], {}
        for code, cell in enumerate(cells):
            try:
                named.append(named_panels(cell))
            except ValueError as error:
                faults[code] = f"has {quoted(cell)} for {column}, which {error}"
        wrong = pd.Series(codes, frame.index).map(faults).to_frame("fault")
        refuse_rows(wrong, wrong["fault"].notna(), lambda row: row.fault)
        texts = np.array(list(map(named_text, named)), object)[codes]
        bare = [
            ";".join(map(str, one.values())) or cell for one, cell in zip(named, cells, strict=True)
        ]
        earlier = frame.get(NAMED_TARGETS, "")
        frame[column] = pd.array(np.array(bare, object)[codes], "str")
        frame[NAMED_TARGETS] = pd.array(np.where(texts == "", earlier, texts), "str")


def settle_names(frame: pd.DataFrame) -> None:
    """Number the named panels as `data_panel` does once it is read, which may count from 0."""
    if NAMED_TARGETS not in frame or "data_panel" not in frame:
        return
    cells = frame[NAMED_TARGETS].fillna("").astype("str")
    pairs = list(zip(cells.tolist(), frame["data_panel"].tolist(), strict=True))
    settled: dict[tuple[str, tuple[int, ...]], str | None] = {}
    for cell, panels in set(pairs):
        named = named_panels(cell)
        shift = min(panels, default=0) - min(named.values(), default=0)
        shifted = {name: panel + (shift == 1) for name, panel in named.items()}
        fits = not named or tuple(sorted(shifted.values())) == panels
        settled[cell, panels] = named_text(shifted) if fits else None
    texts = pd.Series([settled[pair] for pair in pairs], frame.index, "str")
    refuse_rows(frame, texts.isna(), lambda _: f"has other panels in {NAMED_TARGETS}")
    frame[NAMED_TARGETS] = texts


def _refuse_if_sorted(cells: list[str]) -> None:
    """Panels placed at random are not all in rising order, unless someone has sorted them."""
    lists = [list(map(int, _PANEL.findall(cell))) for cell in cells]
    several = [panels for panels in lists if len(panels) > 1]
    if len(several) >= _TOO_MANY_FOR_CHANCE and all(one == sorted(one) for one in several):
        raise InputError(
            "every cell of data_panel lists its panels in rising order, so the order does not say"
            " which target is which. Name them in a table of lineups instead, with cells such as"
            " trend=12;cluster=5 under data_panel",
            "targets",
        )


def _in_order(cell: str, listed: str) -> str:
    """A cell with another number of panels, such as a check's, stays as it is."""
    names, panels = re.split("[;,]", listed), _PANEL.findall(cell)
    if "=" in cell or len(panels) != len(names):
        return cell
    return ";".join(map("=".join, zip(names, panels, strict=True)))
