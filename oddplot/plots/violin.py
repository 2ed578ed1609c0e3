"""A mirrored density for each group."""

from typing import Literal

import numpy as np

from oddplot.panels import Floats, Panels
from oddplot.plots.base import GroupedPlot, Scene
from oddplot.plots.colours import ACCENT
from oddplot.plots.marks import Lines, Mark, Shapes
from oddplot.plots.summaries import DENSITY_STEPS, Adjust, Ranked, densities

VERTICES = 64


class Violin(GroupedPlot):
    """The density of `y` for each group in `x`, over the group's own range, with its median."""

    type: Literal["violin"]
    adjust: Adjust = 1
    """Multiplies the bandwidth."""

    def scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        slots, y_axis, y = self.slotted_values(panels, ACCENT)
        ranked = Ranked.of(y, slots.groups)
        lowest, median, highest = (ranked.quantile(share)[..., None] for share in (0, 0.5, 1))
        outline = lowest + (highest - lowest) * np.linspace(0, 1, VERTICES)
        density = densities(y, slots.groups, self.adjust)
        widths = _read_off(density, np.concatenate([outline, median], axis=2))
        widths *= 0.52 * slots.width / density.max()
        left, right = slots.centres[:, None] - widths, slots.centres[:, None] + widths
        across = np.concatenate([left[..., :-1], right[..., -2::-1]], axis=2)
        up = np.concatenate([outline, outline[..., ::-1]], axis=2)
        marks: list[Mark] = []
        for colour, chosen in slots.colours:
            sides = left[:, chosen, -1], right[:, chosen, -1]
            marks.append(Shapes(across[:, chosen], up[:, chosen], colour, opacity=0.25))
            marks.append(Lines.segments(sides, (median[:, chosen, 0],) * 2, colour, 2))
        return Scene(panels.count, slots.axis, y_axis, marks, slots.legend)


def _read_off(density: Floats, positions: Floats) -> Floats:
    """Each density at its own positions, by linear interpolation."""
    steps = (np.nan_to_num(positions) * DENSITY_STEPS - 0.5).clip(0, DENSITY_STEPS - 1)
    below, above = (
        np.take_along_axis(density, end(steps).astype(np.intp), axis=2)
        for end in (np.floor, np.ceil)
    )
    return np.asarray(below + (above - below) * (steps % 1))
