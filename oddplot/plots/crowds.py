"""Many translucent points as one image, at a cost that hardly grows with their number.

Agg centres every point on a pixel, and the logarithms of the light that each lets through add up.
So counting the points at each pixel gives the same picture as painting them one by one.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from oddplot.panels import Floats
from oddplot.plots.colours import Colour
from oddplot.plots.symbols import OUTLINES


def crowd_layer(
    centres: Sequence[Floats], radius: float, colour: Colour, opacity: float, shape: tuple[int, int]
) -> NDArray[np.uint8]:
    """RGBA pixels, bottom row first. `centres` holds each symbol's points, in pixels."""
    height, width = shape
    # No symbol's corner is further out.
    reach = math.ceil(1.6 * radius)
    stride = width + 2 * reach + 1
    logs = np.zeros((height + 2 * reach + 2) * stride, np.float32)
    for symbol, points in enumerate(centres):
        pixels = np.ceil(points[:, 1] - 1.5) * stride + np.rint(points[:, 0])
        counts = np.bincount(pixels[pixels >= 0].astype(np.intp)).astype(np.float32)
        for log, places in _stamp(symbol, radius, opacity, reach).items():
            share = log * counts
            for row, column in places:
                logs[row * stride + column :][: len(share)] += share
    alpha = (255.5 - 255 * np.exp(logs, out=logs)).astype(np.uint8).reshape(-1, stride)
    layer = np.full((*shape, 1), np.array([*colour, 0], np.uint8).view(np.uint32)).view(np.uint8)
    layer[..., 3] = alpha[reach : reach + height, reach : reach + width]
    return layer


@lru_cache(maxsize=64)
def _stamp(symbol: int, radius: float, opacity: float, reach: int) -> dict[float, list[list[int]]]:
    """The pixels that one point dims, by the logarithm of the light that it lets through there."""
    side = 2 * reach + 1
    samples = np.arange(16 * side) + 0.5 - 8 * side
    grid = np.stack(np.meshgrid(samples, samples), -1).reshape(-1, 2)
    inside = OUTLINES[symbol].transformed(Affine2D().scale(16 * radius)).contains_points(grid)
    covered = inside.reshape(side, 16, side, 16).mean(axis=(1, 3))
    return {
        math.log1p(-opacity * share): np.argwhere(covered == share).tolist()
        for share in np.unique(covered[covered > 0])
    }
