"""A lineup of the researcher's data among nulls that we generate."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from oddplot.errors import within
from oddplot.lineups.base import Inputs, Lineup, LineupSpec, Outline, PanelCount, random_stream
from oddplot.nulls import Nulls
from oddplot.panels import require_columns
from oddplot.plots import Canvas, Plots, draw
from oddplot.spec import Label
from oddplot.stats.lineup import Facts


class GeneratedLineup(LineupSpec):
    marker = "nulls"

    dataset: Label
    """A path in a definition file; a data set's id over HTTP."""
    panels: PanelCount = 20
    nulls: Annotated[Nulls, Field(discriminator="type")]
    plot: Annotated[Plots, Field(discriminator="type")]
    canvas: Canvas = Canvas()

    def check(self, inputs: Inputs) -> Outline:
        key = f"{self.dataset} {sorted(self._rows(inputs).columns)}"
        return Outline(self.panels, data_key=key, nulls_key=self.nulls.model_dump_json())

    def draw(self, inputs: Inputs, seed: int, variant: int = 0) -> Lineup:
        nulls_rng = random_stream(seed, "nulls", self.nulls.model_dump_json(), variant)
        panels = self.nulls.generate(self._rows(inputs), self.panels - 1, nulls_rng)
        rng = random_stream(seed, "lineup", self.name, variant)
        order = rng.permutation(self.panels)
        png, layout = draw(self.plot.scene(panels.take(order), rng), self.canvas)
        return Lineup(png, layout, (int(order.argmin()) + 1,), Facts(nulls="exact"))

    def _rows(self, inputs: Inputs) -> pd.DataFrame:
        with within("dataset"):
            frame = inputs.table(self.dataset)
        with within("nulls"):
            used = self.nulls.columns(frame)
        with within("plot"):
            require_columns(frame, self.plot.columns())
        return frame[list(dict.fromkeys([*used, *self.plot.columns().values()]))].dropna()
