"""One column against another."""

from typing import Literal

import numpy as np

from oddplot.panels import Panels
from oddplot.plots.base import ColouredPlot, Scene
from oddplot.plots.layers import point_cloud
from oddplot.plots.scales import position
from oddplot.plots.trends import Trend
from oddplot.spec import Label


class Scatter(ColouredPlot):
    """One column against another."""

    type: Literal["scatter"]
    x: Label
    y: Label
    trend: Trend | None = None
    """A least-squares line or a smoother, for each colour."""
    log_x: bool = False
    log_y: bool = False

    def scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        x_axis, x = position(panels, self.x, "x", log=self.log_x)
        y_axis, y = position(panels, self.y, "y", log=self.log_y)
        groups = self.coloured_groups(panels)
        return Scene(
            panels.count, x_axis, y_axis, point_cloud(x, y, groups, rng, self.trend), groups
        )
