"""What can make generated panels unfit for their plot."""

from collections.abc import Iterator

import numpy as np

from oddplot.panels import Column, Panels
from oddplot.plots.base import Plot


def all_alike(plot: Plot, panels: Panels) -> bool:
    """Whether every panel holds the same rows."""
    # The first null nearly always differs from the data, which spares a look at the rest.
    return all(_same_sums(plot, some) for some in (panels.take(np.arange(2)), panels))


def _same_sums(plot: Plot, panels: Panels) -> bool:
    """Compares a sum over each panel's rows that any change upsets."""
    rows = next(iter(panels.columns.values())).values.shape[1]
    mixed = np.ones((1, rows)) + plot.in_row_order * np.arange(rows)
    for weight, column in enumerate(panels.columns.values(), 2):
        scaled = column.values / (np.abs(column.values).max() or 1)
        # Some columns are constant but for rounding errors.
        if (spread := scaled.std()) > 1e-13:
            mixed = mixed + weight**0.5 * (scaled - scaled.mean()) / spread
    return bool(np.ptp(np.sin(mixed).mean(axis=1)) < 1e-10)


def off_log_scales(plot: Plot, panels: Panels) -> Iterator[Column]:
    """The columns that are on a log scale, and fall to 0 or below."""
    for field, name in plot.columns().items():
        if getattr(plot, f"log_{field}", False) and panels.columns[name].values.min() <= 0:
            yield panels.columns[name]
