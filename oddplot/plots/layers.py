"""Marks that several plot types use."""

import numpy as np

from oddplot.panels import Floats
from oddplot.plots.colours import ACCENT, GUIDE, INK, Colour
from oddplot.plots.marks import Lines, Mark, Points, Shapes
from oddplot.plots.scales import Groups
from oddplot.plots.trends import Trend, fit_trend

EDGE_TO_EDGE = np.array([[-0.1, 1.1]])


def level_line(height: Floats) -> Lines:
    return Lines(EDGE_TO_EDGE, height, GUIDE, width=1, crisp=True)


def point_cloud(x: Floats, y: Floats, groups: Groups, trend: Trend | None = None) -> list[Mark]:
    """Points, and a trend for each group.

    The largest group is drawn first, so that a rare one shows. Drawing in the order of the rows
    would give away a data panel whose file is sorted by group.
    """
    sizes = np.bincount(groups.codes.ravel() + 1)[1:]
    order = np.argsort(-sizes, kind="stable").tolist()
    heights = {group: groups.only(group, y) for group in order}
    marks: list[Mark] = [Points(x, heights[group], groups.colours(INK)[group]) for group in order]
    if trend:
        colours = groups.colours(ACCENT)
        marks += [Lines(*fit_trend(x, heights[g], trend), colours[g], width=2) for g in order]
    return marks


def bars(sides: tuple[Floats, Floats], ends: tuple[Floats, Floats], colour: Colour) -> Shapes:
    """Bars of no length are left out."""
    base, tip = ends
    return Shapes.rectangles(sides, (base, np.where(tip == base, np.nan, tip)), colour, 0.45)
