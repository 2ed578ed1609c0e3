"""The shapes of points. All have the area of the unit circle, so none has more ink than another."""

import numpy as np
from matplotlib.path import Path

from oddplot.panels import Floats


def _polygon(corners: int, turn: float, *radii: float) -> Floats:
    """Corners at equal angles, clockwise from `turn` degrees, that take the radii in rotation."""
    angles = np.radians(turn + 360 * np.arange(corners) / corners)
    x, y = np.resize(radii or 1, corners) * np.array([np.sin(angles), np.cos(angles)])
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    return np.asarray(np.column_stack([x, y]) * np.sqrt(np.pi / area))


# A disc, a triangle, a cross, a square, a triangle on its tip and a diamond. The first three are
# the easiest to tell apart when small.
SYMBOLS = (
    _polygon(24, 0),
    _polygon(3, 0),
    _polygon(12, -15, 1, 1, 0.366),
    _polygon(4, 45),
    _polygon(3, 180),
    _polygon(4, 0),
)
OUTLINES = (
    Path.unit_circle(),
    *(Path(np.vstack([corners, corners[:1]]), closed=True) for corners in SYMBOLS[1:]),
)
