"""A lineup whose data and nulls come as one table: long, as nullabor makes it, or wide."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from oddplot.errors import InputError, within
from oddplot.lineups.base import Inputs, Lineup, LoosePanels, Outline, Tryouts, random_stream
from oddplot.lineups.likeness import Likeness, outlook
from oddplot.lineups.supplied import SUPPLIED, NumberedLineup
from oddplot.panels import Column, Panels, resolve_column
from oddplot.plots import Canvas, Plots, check_labels, draw
from oddplot.spec import Label, Spec
from oddplot.tables import find_column
from oddplot.tables.names import numbered_columns
from oddplot.tables.questions import ask_about


class PanelTable(Spec):
    dataset: Label
    """A path in a definition file; a data set's id over HTTP."""
    panel_column: Label | None = None
    """Numbers each row's panel, from 1. By default `.sample`, or else `panel`."""
    where: Annotated[dict[Label, Label | bool], Field(max_length=20)] = Field(default_factory=dict)
    """For a table that holds several lineups: the value that each column has in this one's rows."""
    wide: Annotated[dict[Label, Label | list[Label]], Field(max_length=20)] = Field(
        default_factory=dict
    )
    """For a table with a column for each panel: a name for their values, and the columns, as a list
    or with a star for the panel's number: `{Y: P*}`."""

    def wide_columns(self, frame: pd.DataFrame) -> dict[str, list[str]]:
        """By the name of their values, the panels' columns in order."""
        with within("wide"):
            found = {
                value: numbered_columns(frame.columns, names, value)
                for value, names in self.wide.items()
            }
            for value, names in found.items():
                ask_about(frame, names)
                if len({frame[name].dtype for name in names if frame[name].notna().any()}) > 1:
                    raise InputError(f"the columns {names} do not hold one type of value", value)
        if len({len(names) for names in found.values()}) > 1 or (found and self.panel_column):
            raise InputError(
                "give each value a column for every panel, and no panel_column", "wide"
            )
        return found

    def rows(self, inputs: Inputs) -> tuple[pd.DataFrame, pd.Series]:
        """The lineup's rows, and each one's panel."""
        with within("dataset"):
            frame = inputs.table(self.dataset)
        for name, value in self.where.items():
            frame = frame[_equals(_column(frame, name, f"where.{name}"), str(value))]
            if frame.empty:
                raise InputError(f"no row has {name} = {value}", f"where.{name}")
        if wide := self.wide_columns(frame):
            frame = _lengthened(frame, wide)
        name = self.panel_column or next(
            (name for name in (".sample", "panel") if find_column(frame.columns, name)), ".sample"
        )
        if not self.panel_column and not find_column(frame.columns, name):
            raise InputError(
                f"no column {name!r} numbers the panels; name the one that does or, if each panel"
                " has its own column, set `wide`, as in `wide: {Y: P*}`. The table has"
                f" {', '.join(frame.columns[:30])}",
                "panel_column",
            )
        panel = _column(frame, name, "panel_column")
        count = panel.nunique()
        if not 2 <= count <= 36 or set(panel.unique()) != set(range(1, count + 1)):
            found = ", ".join(str(value).removesuffix(".0") for value in panel.unique()[:40])
            raise InputError(
                f"column {name!r} should number 2 to 36 panels from 1, with no gap or empty cell;"
                f" it holds {found or 'nothing'}",
                "panel_column",
            )
        return frame, panel.astype(np.intp)


class PanelDataLineup(NumberedLineup):
    marker = "panel_data"

    panel_data: PanelTable
    plot: Annotated[Plots, Field(discriminator="type")]
    canvas: Canvas = Canvas()

    def columns_read(self, inputs: Inputs) -> dict[str, set[str]]:
        with within("panel_data"):
            frame, panel = self.panel_data.rows(inputs)
        named = [*self.plot.columns().values(), *self.panel_data.where, str(panel.name)]
        read = {resolve_column(frame, name, "plot") for name in named}
        table = inputs.table(self.panel_data.dataset)
        if wide := self.panel_data.wide_columns(table):
            read = read - {*wide, ".sample"} | {name for names in wide.values() for name in names}
        return {self.panel_data.dataset: read}

    def likeness(self, inputs: Inputs) -> Likeness:
        frame, panel = self.panel_data.rows(inputs)
        named = {name: _column(frame, name, "plot") for name in self.plot.columns().values()}
        data = [pd.DataFrame(named)[panel == number] for number in self.data_panels]
        return Likeness(
            frozenset(outlook(rows, named, in_order=self.plot.in_row_order) for rows in data),
            frozenset(outlook(rows, self.plot.placing_columns()) for rows in data),
        )

    def check(self, inputs: Inputs, tryouts: Tryouts) -> Outline:
        frame, panels, dropped = self._read(inputs)
        self.check_data_panels(panels.count)
        with within("plot"):
            scene = self.plot.scene(panels, random_stream(0))
        check_labels(scene, self.canvas)
        # Any plot of these rows has its data in the same place, whichever columns it shows.
        key = pd.util.hash_pandas_object(frame, index=False).sum()
        return Outline(panels.count, data_key=str(key), nulls_key=None, rows_dropped=dropped)

    def draw(self, inputs: Inputs, seed: int, variant: int = 0) -> Lineup:
        _, panels, dropped = self._read(inputs)
        scene = self.plot.scene(panels, random_stream(seed, "lineup", self.name))
        facts = SUPPLIED.model_copy(update={"rows_dropped": dropped})
        return Lineup(*draw(scene, self.canvas), self.data_panels, facts, self.targets)

    def loose_panels(self, inputs: Inputs, seed: int, nulls: int) -> LoosePanels:
        scene = self.plot.scene(self._read(inputs)[1], random_stream(seed, "lineup", self.name))
        return LoosePanels(scene, self.data_panels)

    def _read(self, inputs: Inputs) -> tuple[pd.DataFrame, Panels, int]:
        """The rows, the panels of those that are complete, and how many are not."""
        with within("panel_data"):
            frame, panel = self.panel_data.rows(inputs)
        named = self.plot.columns().items()
        rows = pd.DataFrame({name: _column(frame, name, f"plot.{field}") for field, name in named})
        complete = rows.notna().all(axis=1)
        if emptied := set(panel.unique()) - set(panel[complete].unique()):
            raise InputError(f"panel {min(emptied)} has no row without a missing value", "plot")
        return frame, stacked(rows[complete], panel[complete]), int((~complete).sum())


def _column(frame: pd.DataFrame, name: str, field: str) -> pd.Series:
    return frame[resolve_column(frame, name, field)]


def _lengthened(frame: pd.DataFrame, wide: dict[str, list[str]]) -> pd.DataFrame:
    """The long table. Any other column is the same in every panel."""
    shared = frame.drop(columns=[name for names in wide.values() for name in names])
    return pd.concat(
        shared.assign(
            **{value: frame[name] for value, name in zip(wide, names, strict=True)},
            **{".sample": float(panel)},
        )
        for panel, names in enumerate(zip(*wide.values(), strict=True), 1)
    ).reset_index(drop=True)


def _equals(column: pd.Series, value: str) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column == pd.to_numeric(value, errors="coerce")
    if value in ("True", "False"):
        return column.astype("str").str.title() == value
    return column.astype("str") == value


def stacked(rows: pd.DataFrame, panel: pd.Series) -> Panels:
    """Each column shaped (panels, rows), with the shorter panels padded."""
    place = panel.to_numpy() - 1, panel.groupby(panel).cumcount().to_numpy()
    count, longest = (int(indices.max()) + 1 for indices in place)
    columns = {}
    for name, series in rows.items():
        column = Column.of(series)
        values = np.full((count, longest), np.nan)
        values[place] = column.values[0]
        shared = (values == values[0]).all()
        columns[str(name)] = replace(column, values=values[:1] if shared else values)
    return Panels(count, columns)
