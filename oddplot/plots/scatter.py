"""One column against another."""

from typing import Literal

import numpy as np

from oddplot.panels import Panels
from oddplot.plots.base import Plot, Scene
from oddplot.spec import Label


class Scatter(Plot):
    type: Literal["scatter"]
    x: Label
    y: Label

    def columns(self) -> dict[str, str]:
        return {"x": self.x, "y": self.y}

    def scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        return Scene(panels.count, panels.numbers(self.x, "x"), panels.numbers(self.y, "y"))
