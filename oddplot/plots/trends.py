"""Fitted lines and smoothers, for all panels at once."""

from typing import Literal

import numpy as np

from oddplot.panels import Floats
from oddplot.plots.summaries import bin_of, tally

Trend = Literal["line", "smooth"]

SPAN = 2 / 3
BINS = 512
VERTICES = 49


def fit_trend(x: Floats, y: Floats, kind: Trend) -> tuple[Floats, Floats]:
    """The vertices of each panel's trend, over the range of its own x.

    A smoother is Cleveland's (1979) local linear regression with tricube weights, without the
    robustness steps. Weights are taken at the middles of narrow bins, and the bandwidths from all
    panels together, so each sum that it needs is one matrix product.
    """
    if np.isnan(y).any():
        x = np.where(np.isnan(y), np.nan, x)
    bins = bin_of(x, BINS)
    counts = tally(bins, BINS)
    starts, stops = np.fmin.reduce(x, axis=1)[:, None], np.fmax.reduce(x, axis=1)[:, None]
    vertices = 2 if kind == "line" else VERTICES
    grid = np.linspace(np.fmin.reduce(starts)[0], np.fmax.reduce(stops)[0], vertices)
    if kind == "line":
        weights, ridge = np.ones((BINS, 1)), np.array(1e-15)
    else:
        distances = np.abs((np.arange(BINS)[:, None] + 0.5) / BINS - grid)
        reach = _reach(distances, counts.sum(axis=0))
        # The ridge keeps a tight cluster's slope from being carried far across a gap.
        weights, ridge = (1 - np.minimum(distances / reach, 1) ** 3) ** 3, (0.01 * reach) ** 2
    total = counts @ weights
    total[total == 0] = np.nan
    mean_x, mean_y, mean_xx, mean_xy = (
        tally(bins, BINS, values) @ weights / total for values in (x, y, x * x, x * y)
    )
    slope = (mean_xy - mean_x * mean_y) / ((mean_xx - mean_x**2).clip(0) + ridge)
    across = grid.clip(starts, stops)
    # Rounded, as the last bits of a matrix product depend on where in it a panel is.
    up = (mean_y + slope * (across - mean_x)).round(10)
    # One vertex beyond each end is drawn, moved back to the end itself.
    return across, np.where(np.abs(across - grid) <= grid[1] - grid[0], up, np.nan)


def _reach(distances: Floats, counts: Floats) -> Floats:
    """From each vertex, the distance that takes in `SPAN` of the rows, and two bins more."""
    order = distances.argsort(axis=0, kind="stable")
    enough = (counts[order].cumsum(axis=0) >= SPAN * counts.sum()).argmax(axis=0)
    vertices = np.arange(VERTICES)
    return np.asarray(distances[order[enough, vertices], vertices] + 2 / BINS)
