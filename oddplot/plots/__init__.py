"""Plot types. A new one is a file in this package and a name in `Plots`."""

from oddplot.plots.drawing import Canvas, draw
from oddplot.plots.scatter import Scatter

Plots = Scatter

__all__ = ["Canvas", "Plots", "draw"]
