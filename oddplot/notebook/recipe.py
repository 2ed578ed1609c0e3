"""What the arguments of `lineup` ask for: any number of panels, as rows or as pictures."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field

from oddplot.errors import InputError, within
from oddplot.lineups.base import Lineup, LoosePanels, Outline, Tryouts, random_stream
from oddplot.lineups.generated import MAX_VALUES, GeneratedLineup
from oddplot.lineups.likeness import Likeness
from oddplot.lineups.memory import TablesInMemory
from oddplot.lineups.supplied import SUPPLIED
from oddplot.notebook.drawn import DrawnLineup, Origin, facts_of
from oddplot.notebook.fits import Fit, is_fit
from oddplot.notebook.frames import (
    Data,
    NullFunction,
    frames_from,
    frames_of,
    numbered_as_read,
    panels_for,
    table_of,
)
from oddplot.nulls import Nulls
from oddplot.panels import Panels
from oddplot.plots import Plots, draw
from oddplot.plots.base import Plot, Scene
from oddplot.plots.scales import Indices
from oddplot.spec import parse
from oddplot.stats.lineup import Facts
lazy from oddplot.notebook.own_plot import Drawn, PlotFunction, is_own_plot

Fields = Mapping[str, Any]
# Or a fitted statsmodels model.
DataArgument = Data | Any
NullsArgument = Fields | str | NullFunction | None
# Or a plotnine plot.
type PlotArgument = Fields | str | PlotFunction | Any

# About that of a panel in a lineup, for which the analyst chose the sizes of their marks.
_LOOSE_SIZE = (192, 192)


class _NoPlot(Plot):
    """Stands in for the analyst's own plot, which names no columns."""

    def scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        raise NotImplementedError


class _Entry(GeneratedLineup):
    """A definition's entry, less what the analyst's own code takes the place of."""

    nulls: Annotated[Nulls, Field(discriminator="type")] = None  # type: ignore[assignment]
    plot: Annotated[Plots, Field(discriminator="type")] = _NoPlot()  # type: ignore[assignment]


@dataclass(frozen=True)
class Recipe:
    entry: GeneratedLineup
    inputs: TablesInMemory
    frame: pd.DataFrame
    """The data with the types that the analyst gave them."""
    own_nulls: NullFunction | None
    own_plot: Any
    origin: Origin

    @classmethod
    def of(
        cls,
        data: DataArgument,
        nulls: NullsArgument = None,
        plot: PlotArgument = None,
        tryouts: Tryouts | None = None,
        /,
        **fields: Any,
    ) -> Self:
        """From the arguments of `lineup`, less the seed."""
        design = None
        if is_fit(data):
            with within("data"):
                fit = Fit.of(data)
            data, design, plot = fit.table.frame, pd.DataFrame(fit.table.added), plot or fit.plot
            if nulls is None or (isinstance(nulls, Mapping) and "type" not in nulls):
                nulls = {**fit.nulls, **(nulls or {})}
        for name, given in {"nulls": nulls, "plot": plot}.items():
            if given is None:
                raise InputError("required, unless the data are a fitted statsmodels model", name)
        own_nulls = nulls if callable(nulls) else None
        own_plot = None if isinstance(plot, Mapping | str) or not is_own_plot(plot) else plot
        entry = {"name": "lineup", **fields, "dataset": "data"}
        entry |= {} if own_nulls else {"nulls": _as_mapping(nulls)}
        entry |= {} if own_plot else {"plot": _as_mapping(plot)}
        with within("data"):
            if isinstance(data, pd.DataFrame):
                frame = numbered_as_read(data)
                tables = {} if own_nulls else {"data": table_of(pd.concat([data, design], axis=1))}
            else:
                tables = {"data": (frame := table_of(data))}
        if isinstance(nulls, Mapping) and "dataset" in nulls:
            with within("nulls.dataset"):
                tables["draws"] = table_of(nulls["dataset"])
            entry["nulls"] = {**nulls, "dataset": "draws"}
        parsed = parse(_Entry, entry)
        if parsed.replicates:
            raise InputError(
                "one call draws one lineup; pass replicate=1, 2 and so on", "replicates"
            )
        for name in ("conventional_test", "distance"):
            if (own_nulls or own_plot) and getattr(parsed, name):
                raise InputError("needs nulls and a plot that are both oddplot's own", name)
        inputs = TablesInMemory(tables)
        if own_nulls or own_plot:
            # The analyst's code may show any column, so it ties every lineup of these data.
            outline = Outline(parsed.panels, whole := _digest(frame), None)
            origin = Origin(parsed, outline, partial(Likeness, frozenset([whole])))
        else:
            outline = parsed.check(inputs, tryouts or Tryouts())
            origin = Origin(parsed, outline, partial(_likeness, parsed, inputs, frame))
        return cls(parsed, inputs, frame, own_nulls, own_plot, origin)

    @property
    def is_definition(self) -> bool:
        """Whether a definition file could say the same."""
        return not (self.own_nulls or self.own_plot)

    def loose_panels(self, seed: int, nulls: int) -> LoosePanels:
        entry = self.entry
        if self.is_definition:
            return entry.loose_panels(self.inputs, seed, nulls)
        room = MAX_VALUES // len(self.frame) if self.own_nulls else entry.most_nulls(self.inputs)
        frames, rng = self._frames(min(nulls, room), seed), random_stream(seed, "loose", entry.name)
        panels = (
            Drawn.of(self.own_plot, frames, _LOOSE_SIZE, rng).pictures(_LOOSE_SIZE)
            if self.own_plot
            else self._scene(frames, rng)
        )
        approximate = not (self.own_nulls or entry.nulls.exact)
        return LoosePanels(panels, (1,) * entry.data_panel_count(), approximate)

    def draw(self, tryouts: Tryouts) -> DrawnLineup:
        entry, seed = self.entry, tryouts.seed
        order, data_panels, rng = entry.shuffle(seed)
        nulls, loose = entry.panels - len(data_panels), partial(self.loose_panels, seed)
        shuffled = partial(self._frames, nulls, seed, order)
        if self.is_definition:
            drawn = tryouts.image(entry, self.inputs)
            facts = partial(facts_of, entry, self.inputs, seed)
            return DrawnLineup(entry.name, seed, drawn, facts, shuffled, self.origin, loose)
        frames = shuffled()
        if self.own_plot:
            size = entry.canvas.model_copy(update={"pixel_ratio": 1}).grid(entry.panels).area
            png, layout = Drawn.of(self.own_plot, frames, size, rng).image(entry.canvas)
        else:
            png, layout = draw(self._scene(frames, rng), entry.canvas)
        drawn = Lineup(png, layout, data_panels, self._facts(len(frames[0])))
        outline = replace(self.origin.outline, rows_dropped=drawn.facts.rows_dropped or 0)
        origin, known = replace(self.origin, outline=outline), drawn.facts.model_copy
        return DrawnLineup(entry.name, seed, drawn, known, frames.copy, origin, loose)

    def _frames(self, nulls: int, seed: int, order: Indices | None = None) -> list[pd.DataFrame]:
        """Each panel's rows, with all their columns. Without an order, the data come first."""
        if self.own_nulls:
            rng = random_stream(seed, "nulls", self.entry.replicate)
            frames = frames_from(self.own_nulls, self.frame, nulls, rng)
        else:
            rows, panels = self.entry.every_column(self.inputs, nulls, seed)
            frames = frames_of(panels, rows, self.frame)
        return frames if order is None else [frames[panel] for panel in order]

    def _scene(self, frames: list[pd.DataFrame], rng: np.random.Generator) -> Scene:
        panels = panels_for(self.entry.plot, frames)
        with within("plot"):
            scene = self.entry.plot.scene(panels, rng)
        if all(column.shared for column in panels.columns.values()):
            raise InputError("every panel is the same; show a column that the nulls change", "plot")
        return scene

    def _facts(self, rows: int) -> Facts:
        if self.own_nulls:
            return SUPPLIED
        dropped = len(self.inputs.table("data")) - rows
        exact = self.entry.nulls.exact
        return Facts(nulls="exact" if exact else "approximate", rows_dropped=dropped)


def _likeness(entry: GeneratedLineup, inputs: TablesInMemory, frame: pd.DataFrame) -> Likeness:
    hidden, shown = entry.likeness(inputs)
    return Likeness(hidden, shown | {_digest(frame)})


def _digest(frame: pd.DataFrame) -> str:
    """Of the content, whatever the rows' order and the columns' names."""
    columns = (
        cells.astype(float if pd.api.types.is_any_real_numeric_dtype(cells) else "str")
        for _, cells in frame.items()
    )
    rows = sum(pd.util.hash_pandas_object(cells, index=False).to_numpy() for cells in columns)
    return str(pd.util.hash_array(np.atleast_1d(rows)).sum())


def _as_mapping(given: object) -> object:
    return {"type": given} if isinstance(given, str) else given
