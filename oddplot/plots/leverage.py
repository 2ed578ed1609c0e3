"""A model's residuals against their leverage, to show influential rows."""

from typing import Literal

import numpy as np

from oddplot.panels import LEVERAGE, STANDARDIZED_RESIDUAL, Panels
from oddplot.plots.base import ColouredPlot, Scene
from oddplot.plots.layers import level_line, point_cloud
from oddplot.plots.scales import Axis, centred_on_zero, finite, named_or_modelled
from oddplot.plots.trends import Trend
from oddplot.spec import Label


class Leverage(ColouredPlot):
    """Standardised residuals against leverage."""

    type: Literal["leverage"]
    x: Label | None = None
    """By default the leverage."""
    y: Label | None = None
    """By default the standardised residuals."""
    trend: Trend | None = None

    def scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        y_name = named_or_modelled(panels, self.y, STANDARDIZED_RESIDUAL, "y")
        y_axis, y = centred_on_zero(panels, y_name, "y")
        x_name = named_or_modelled(panels, self.x, LEVERAGE, "x")
        leverage = finite(panels, x_name, "x")
        x_axis = Axis.spanning(x_name, leverage, 0)
        groups = self.coloured_groups(panels)
        points = point_cloud(x_axis.place(leverage), y, groups, rng, self.trend)
        return Scene(panels.count, x_axis, y_axis, [level_line(y_axis.place(0)), *points], groups)
