"""A column's quantiles against a distribution's."""

from typing import Literal

import numpy as np
from pydantic import Field
lazy from scipy import special

from oddplot.errors import InputError
from oddplot.families import FAMILIES, FamilyName, Parameters, fit
from oddplot.panels import RESIDUAL, Distribution, Floats, Panels
from oddplot.plots.base import DISTRIBUTION, Plot, Scene
from oddplot.plots.colours import ACCENT
from oddplot.plots.layers import EDGE_TO_EDGE
from oddplot.plots.marks import Lines, Mark, Points, Shapes
from oddplot.plots.scales import Axis, Indices, finite
from oddplot.plots.summaries import Ranked
from oddplot.plots.trends import CONFIDENCE
from oddplot.spec import Label

BAND_VERTICES = 99


class QQ(Plot):
    """A column's quantiles against a distribution's."""

    roles = DISTRIBUTION
    diagnostic = True

    type: Literal["qq"]
    x: Label = RESIDUAL
    """By default a model's residuals."""
    family: FamilyName | None = None
    """By default the distribution of a `dist` null, or else the normal."""
    params: Parameters = Field(default_factory=dict)
    """Those left out are fitted to all panels together."""
    band: bool = False
    """Shade where each point falls 95% of the time, if the line is the truth."""

    def scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        values = np.sort(finite(panels, self.x, "x"), axis=1)
        reference = self._reference(panels, values)
        quantile = np.errstate(all="ignore")(reference.ppf if reference else special.ndtri)
        sizes = _sizes(values)
        expected = quantile(_shares(sizes, values.shape[1]))
        if np.isinf(expected).any() or np.isnan(expected).all():
            raise InputError("its quantiles are too large to draw; rescale the data", "family")
        x_axis, y_axis = Axis.spanning("expected", expected), Axis.of(panels, self.x, values)
        x, y = x_axis.place(expected), y_axis.place(values)
        if reference:
            line = _equality(x_axis, y_axis)
        else:
            line = EDGE_TO_EDGE, _through_quartiles(x_axis, y, EDGE_TO_EDGE)
        # The tails matter most, and are sparse however many rows there are.
        points = Points(x, y, crowd=min(y.shape[1], 600))
        marks: list[Mark] = [Lines(*line, ACCENT, width=1.2), points]
        if self.band:
            ranks, limits = _order_statistics(sizes)
            with np.errstate(all="ignore"):
                low, high = (
                    y_axis.place(ends)
                    if reference
                    else _through_quartiles(x_axis, y, x_axis.place(ends))
                    for ends in map(quantile, limits)
                )
            marks.insert(0, Shapes.band(np.take_along_axis(x, ranks - 1, 1), low, high, ACCENT))
        return Scene(panels.count, x_axis, y_axis, marks)

    def _reference(self, panels: Panels, values: Floats) -> Distribution | None:
        """None stands for any normal distribution, which needs no fit."""
        if self.family is None and not self.params:
            return panels.reference
        if self.family == "normal" and not self.params:
            return None
        # Sorted, so that rounding in the fit does not depend on the order of the panels.
        pooled = np.sort(values[~np.isnan(values)])
        family = self.family or "normal"
        return FAMILIES[family].frozen(fit(family, self.params, pooled))


def _sizes(values: Floats) -> Indices:
    """Each panel's number of values, or one number where all have the same."""
    sizes = Ranked.of_sorted(values).counts
    return sizes[:1] if (sizes == sizes[0]).all() else sizes


def _order_statistics(sizes: Indices) -> tuple[Indices, list[Floats]]:
    """Some ranks, closest in the tails, and the probabilities between which each one's value lies.

    The i-th smallest of n uniform values has the distribution Beta(i, n + 1 − i).
    """
    odds = np.log(sizes.clip(1)) * np.linspace(-1, 1, BAND_VERTICES)
    ranks = np.rint((sizes + 1) * special.expit(odds)).astype(np.intp).clip(1)
    tails = (1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2
    return ranks, [special.betaincinv(ranks, sizes + 1 - ranks, tail) for tail in tails]


def _shares(sizes: Indices, rows: int) -> Floats:
    """The probability at which each sorted value is plotted, as in R's `ppoints`."""
    ranks = np.arange(1, rows + 1)
    offset = np.where(sizes <= 10, 3 / 8, 1 / 2)
    positions = (ranks - offset) / (sizes + 1 - 2 * offset)
    return np.asarray(np.where(ranks <= sizes, positions, np.nan))


def _equality(x_axis: Axis, y_axis: Axis) -> tuple[Floats, Floats]:
    """The part of y = x that both axes reach; nothing if they do not overlap."""
    low, high = max(x_axis.low, y_axis.low), min(x_axis.high, y_axis.high)
    ends = np.array([low, high] if low < high else [np.nan, np.nan])
    return x_axis.place(ends), y_axis.place(ends)


def _through_quartiles(x_axis: Axis, y: Floats, at: Floats) -> Floats:
    """The height of each panel's line, at these positions across."""
    left, right = x_axis.place(special.ndtri([0.25, 0.75]))[0]
    lower, upper = map(Ranked.of_sorted(y).quantile, (0.25, 0.75))
    return np.asarray(lower + (upper - lower) * (at - left) / (right - left))
