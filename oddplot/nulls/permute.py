"""Null hypothesis: one column is independent of all the others."""

from typing import Literal

import numpy as np
import pandas as pd

from oddplot.nulls.base import NullGenerator
from oddplot.panels import Panels, require_columns
from oddplot.spec import Label


class Permute(NullGenerator):
    type: Literal["permute"]
    column: Label

    def columns(self, frame: pd.DataFrame) -> list[str]:
        require_columns(frame, {"column": self.column})
        return [self.column]

    def generate(self, frame: pd.DataFrame, nulls: int, rng: np.random.Generator) -> Panels:
        panels = Panels.repeating(frame, 1 + nulls)
        values = panels.columns[self.column].values.repeat(1 + nulls, axis=0)
        rng.permuted(values[1:], axis=1, out=values[1:])
        return panels.with_values({self.column: values})
