"""Fitted lines and smoothers and their bands, for all panels at once."""

from typing import Literal

import numpy as np
lazy from scipy import special

from oddplot.panels import Floats
from oddplot.plots.scales import Indices
from oddplot.plots.summaries import bin_of, tally

Trend = Literal["line", "smooth"]

CONFIDENCE = 0.95
SPAN = 2 / 3
BINS = 512
VERTICES = 49


class LocalLines:
    """A weighted least-squares line at each vertex of each panel's trend.

    A smoother is Cleveland's (1979) local linear regression with tricube weights, without the
    robustness steps. Weights are taken at the middles of narrow bins, and the bandwidths from all
    panels together, so each sum that it needs is one matrix product.
    """

    def __init__(self, x: Floats, y: Floats, kind: Trend) -> None:
        if np.isnan(y).any():
            x = np.where(np.isnan(y), np.nan, x)
        self.x, self.y, self.bins = x, y, bin_of(x, BINS)
        self.ends = np.fmin.reduce(x, axis=1)[:, None], np.fmax.reduce(x, axis=1)[:, None]
        self.vertices = 2 if kind == "line" else VERTICES
        counts, sum_x, sum_y, sum_xx, sum_xy = (
            tally(self.bins, BINS, values) for values in (None, x, y, x * x, x * y)
        )
        self.moments = counts, sum_x, sum_xx
        if kind == "line":
            distances = np.zeros((BINS, 1))
            weights, ridge = np.ones((BINS, 1)), np.array(1e-15)
        else:
            distances = np.abs((np.arange(BINS)[:, None] + 0.5) / BINS - self._grid(VERTICES))
            reach = _reach(distances, counts.sum(axis=0))
            # The ridge keeps a tight cluster's slope from being carried far across a gap.
            weights, ridge = _cube(1 - _cube(np.minimum(distances / reach, 1))), (0.01 * reach) ** 2
        self.distances, self.weights = distances, weights
        self.total = counts @ weights
        self.total[self.total == 0] = np.nan
        self.mean_x, self.mean_y, mean_xx, mean_xy = (
            sums @ weights / self.total for sums in (sum_x, sum_y, sum_xx, sum_xy)
        )
        self.spread = (mean_xx - self.mean_x**2).clip(0) + ridge
        self.slope = (mean_xy - self.mean_x * self.mean_y) / self.spread

    def curve(self) -> tuple[Floats, Floats]:
        """The vertices of each panel's trend, over the range of its own x."""
        return self._along(self.vertices)

    def band(self) -> tuple[Floats, Floats, Floats]:
        """Vertices, and below and above each the ends of its 95% confidence interval.

        The fit is Ly, so its variance is σ² times a row of L's sum of squares. σ² is the residual
        sum of squares over n − tr(2L − LᵀL) degrees of freedom, which for a line are n − 2.
        """
        lines = self.distances.argmin(axis=1)[self.bins]
        residuals = self.y - _of(self.mean_y, lines)
        residuals -= _of(self.slope, lines) * (self.x - _of(self.mean_x, lines))
        own, squares = self._influence(self.x, lines)
        freedom = np.nansum(1 - 2 * own + squares, axis=1, keepdims=True)
        freedom[freedom < 0.5] = np.nan
        variance = np.nansum(residuals**2, axis=1, keepdims=True) / freedom
        across, up = self._along(VERTICES)
        _, squares = self._influence(across, np.arange(VERTICES)[None] % self.total.shape[1])
        half = np.sqrt(variance * squares) * special.stdtrit(freedom, 0.5 + CONFIDENCE / 2)
        return across, up - half.round(10), up + half.round(10)

    def _influence(self, x: Floats, lines: Indices) -> tuple[Floats, Floats]:
        """In those lines' fits at x: the weight of a row there, and all weights' sum of squares."""
        squared = [sums @ self.weights**2 / self.total**2 for sums in self.moments]
        total, mean, spread, ones, sum_x, sum_xx = (
            _of(values, lines) for values in (self.total, self.mean_x, self.spread, *squared)
        )
        tilt = (x - mean) / spread
        level = 1 - tilt * mean
        squares = level**2 * ones + 2 * level * tilt * sum_x + tilt**2 * sum_xx
        return (level + tilt * x) / total, squares.clip(0)

    def _grid(self, vertices: int) -> Floats:
        starts, stops = self.ends
        return np.linspace(np.fmin.reduce(starts)[0], np.fmax.reduce(stops)[0], vertices)

    def _along(self, vertices: int) -> tuple[Floats, Floats]:
        grid = self._grid(vertices)
        across = grid.clip(*self.ends)
        # Rounded, as the last bits of a matrix product depend on where in it a panel is.
        up = (self.mean_y + self.slope * (across - self.mean_x)).round(10)
        # One vertex beyond each end is drawn, moved back to the end itself.
        return across, np.where(np.abs(across - grid) <= grid[1] - grid[0], up, np.nan)


def _cube(values: Floats) -> Floats:
    """Ten times as fast as a power."""
    return values * values * values


def _of(values: Floats, lines: Indices) -> Floats:
    return np.take_along_axis(values, lines, axis=1)


def _reach(distances: Floats, counts: Floats) -> Floats:
    """From each vertex, the distance that takes in `SPAN` of the rows, and two bins more."""
    order = distances.argsort(axis=0, kind="stable")
    enough = (counts[order].cumsum(axis=0) >= SPAN * counts.sum()).argmax(axis=0)
    vertices = np.arange(VERTICES)
    return np.asarray(distances[order[enough, vertices], vertices] + 2 / BINS)
