"""The four things that plots are made of, and how each is painted on one panel.

Coordinates are positions from 0 to 1. An array's first axis is the panel, or has length 1 for a
mark that is the same in all. NaN is not drawn.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from oddplot.panels import Floats
from oddplot.plots.colours import INK, Colour
from oddplot.plots.crowds import crowd_layer
from oddplot.plots.scales import Indices
from oddplot.plots.symbols import OUTLINES

# The share of a panel left clear on each side of its marks.
MARGIN = 0.05
# The side of a panel, in pixels, for which the sizes of marks are given.
USUAL_SIDE = 180
# Past this many vertices, or points to a pixel, painting what they cover beats painting each.
LONG_LINE = 300
CROWD = 1 / 16


class Surface:
    """One plotting area, used for each panel in turn: it clips, and it stays in the CPU's cache."""

    def __init__(self, width: int, height: int, ratio: float) -> None:
        self.renderer = RendererAgg(width, height, 72)
        self.pixels = np.asarray(self.renderer.buffer_rgba())
        self.inner = width * (1 - 2 * MARGIN), height * (1 - 2 * MARGIN)
        self.to_pixels = Affine2D().scale(*self.inner).translate(width * MARGIN, height * MARGIN)
        # Marks grow with the panel, but more slowly.
        self.zoom = ratio * (np.sqrt(width * height) / ratio / USUAL_SIDE) ** 0.4

    def pen(self, colour: Colour, width: float, *, crisp: bool = False) -> GraphicsContextBase:
        """A crisp pen keeps level and upright lines on whole pixels."""
        pen = self.renderer.new_gc()
        pen.set_foreground(_rgba(colour), isRGBA=True)
        width *= self.zoom
        pen.set_linewidth(max(round(width), 1) if crisp and width else width)
        pen.set_snap(crisp)
        pen.set_joinstyle("miter" if crisp else "bevel")
        return pen


@dataclass(frozen=True)
class Points:
    x: Floats
    y: Floats
    colour: Colour = INK
    crowd: float | None = None
    """How many points compete for room, which sets size and opacity. By default all the rows."""
    symbols: Indices | None = None
    """Each point's place in `SYMBOLS`. By default all are discs."""

    @cached_property
    def radius(self) -> float:
        if self.symbols is not None:
            # A shape needs more pixels than a disc to be recognised.
            return self._by_crowd(3.6, 3, 2.1, 1.3, 0.9)
        return self._by_crowd(2.9, 2.2, 1.45, 0.95, 0.7)

    @cached_property
    def opacity(self) -> float:
        return self._by_crowd(0.85, 0.7, 0.5, 0.25, 0.12)

    def _by_crowd(self, *values: float) -> float:
        """Interpolate between the values for 10, 100, 1,000, 10,000 and 100,000 points."""
        return float(np.interp(np.log10(self.crowd or self.y.shape[1]), [1, 2, 3, 4, 5], values))

    def paint(self, surface: Surface, panel: int) -> None:
        pen, radius = surface.pen(self.colour, 0), self.radius * surface.zoom
        vertices = _vertices(self.x, self.y, panel)
        if self.symbols is None:
            groups = [vertices]
        else:
            symbols = self.symbols[panel % len(self.symbols)]
            groups = [vertices[symbols == symbol] for symbol in range(symbols.max(initial=-1) + 1)]
        height, width = surface.pixels.shape[:2]
        if len(vertices) > CROWD * height * width:
            centres = [surface.to_pixels.transform_affine(group) for group in groups]
            layer = crowd_layer(centres, radius, self.colour, self.opacity, (height, width))
            surface.renderer.draw_image(pen, 0, 0, layer)
            return
        size, fill = Affine2D().scale(radius), _rgba(self.colour, self.opacity)
        for outline, group in zip(OUTLINES, groups, strict=False):
            surface.renderer.draw_markers(pen, outline, size, _path(group), surface.to_pixels, fill)


@dataclass(frozen=True)
class Lines:
    """Lines through the vertices, each from left to right, with a NaN between them."""

    x: Floats
    y: Floats
    colour: Colour = INK
    width: float = 1.5
    crisp: bool = False

    @classmethod
    def segments(
        cls, x: tuple[Floats, Floats], y: tuple[Floats, Floats], colour: Colour, width: float
    ) -> Lines:
        """Level or upright strokes, from the first of each pair to the second."""
        x0, x1, y0, y1, gap = np.broadcast_arrays(*x, *y, np.nan)
        across, up = np.stack([x0, x1, gap], -1), np.stack([y0, y1, gap], -1)
        return cls(across.reshape(len(gap), -1), up.reshape(len(gap), -1), colour, width, True)

    def paint(self, surface: Surface, panel: int) -> None:
        pen = surface.pen(self.colour, self.width, crisp=self.crisp)
        columns = surface.inner[0]
        for vertices in _long_lines_apart(_vertices(self.x, self.y, panel)):
            if len(vertices) > 2 * columns and not np.isnan(vertices).any():
                path, fill = _path(_envelope(vertices, columns)), _rgba(self.colour)
            else:
                path, fill = _path(vertices), None
            surface.renderer.draw_path(pen, path, surface.to_pixels, fill)


@dataclass(frozen=True)
class Shapes:
    """Filled polygons, shaped (panels, polygons, vertices)."""

    x: Floats
    y: Floats
    colour: Colour
    opacity: float
    outline: float = 1
    crisp: bool = False

    @classmethod
    def rectangles(
        cls, x: tuple[Floats, Floats], y: tuple[Floats, Floats], colour: Colour, opacity: float
    ) -> Shapes:
        left, right, bottom, top = np.broadcast_arrays(*x, *y)
        across, up = (
            np.stack([left, right, right, left], -1),
            np.stack([bottom] * 2 + [top] * 2, -1),
        )
        return cls(across, up, colour, opacity, crisp=True)

    @classmethod
    def band(cls, x: Floats, low: Floats, high: Floats, colour: Colour) -> Shapes:
        """A pale area between two lines. A vertex with a NaN gives way to a neighbour."""
        # Far outside the panel is as good as infinitely far.
        x, low, high = np.broadcast_arrays(x, low.clip(-100, 100), high.clip(-100, 100))
        whole = ~np.isnan(x + low + high)
        own = np.where(whole, np.arange(x.shape[1]), whole.argmax(axis=1)[:, None])
        kept = np.maximum.accumulate(own, axis=1)
        x, low, high = (np.take_along_axis(values, kept, axis=1) for values in (x, low, high))
        across, up = np.hstack([x, x[:, ::-1]]), np.hstack([low, high[:, ::-1]])
        return cls(across[:, None], up[:, None], colour, 0.2, outline=0)

    def paint(self, surface: Surface, panel: int) -> None:
        polygons = _vertices(self.x, self.y, panel)
        polygons = polygons[~np.isnan(polygons).any(axis=(1, 2))]
        closed = np.concatenate([polygons, polygons[:, :1]], axis=1)
        codes = np.full(closed.shape[:2], Path.LINETO)
        codes[:, 0], codes[:, -1] = Path.MOVETO, Path.CLOSEPOLY
        surface.renderer.draw_path(
            surface.pen(self.colour, self.outline, crisp=self.crisp),
            _path(closed.reshape(-1, 2), codes.ravel()),
            surface.to_pixels,
            _rgba(self.colour, self.opacity),
        )


@dataclass(frozen=True)
class Cells:
    """A grid of shades from 0 (white) to 1, shaped (panels, up, across). It covers other marks."""

    shades: Floats
    colour: Colour

    @cached_property
    def _tints(self) -> NDArray[np.uint32]:
        """The RGBA of 256 shades, each as one integer."""
        tints = 255 - (255 - np.array([*self.colour, 255])) * np.linspace(0, 1, 256)[:, None]
        return np.asarray(tints.round(), np.uint8).view(np.uint32).ravel()

    def paint(self, surface: Surface, panel: int) -> None:
        pixels = surface.pixels.view(np.uint32)[..., 0]
        top, left = (round(size * MARGIN) for size in pixels.shape)
        inner = pixels[top:-top, left:-left]
        shades = (self.shades[panel % len(self.shades), ::-1] * 255).astype(np.uint8)
        for axis in (1, 0):
            # This repeats a cell over its pixels, or keeps the darkest of a pixel's cells.
            cells = np.arange(inner.shape[axis]) * shades.shape[axis] // inner.shape[axis]
            shades = np.maximum.reduceat(shades, cells, axis)
        inner[:] = self._tints.take(shades)


Mark = Points | Lines | Shapes | Cells


def _rgba(colour: Colour, opacity: float = 1) -> tuple[float, float, float, float]:
    return colour[0] / 255, colour[1] / 255, colour[2] / 255, opacity


def _vertices(x: Floats, y: Floats, panel: int) -> Floats:
    across, up = x[panel % len(x)], y[panel % len(y)]
    vertices = np.empty((*np.broadcast(across, up).shape, 2))
    vertices[..., 0], vertices[..., 1] = across, up
    return vertices


def _path(vertices: Floats, codes: np.ndarray | None = None) -> Path:
    path = Path(vertices, codes)
    # Otherwise a user's matplotlib settings would change the image.
    path.should_simplify = False
    return path


def _long_lines_apart(vertices: Floats) -> list[Floats]:
    """Short lines are quicker to paint as one path, and long ones singly."""
    if len(vertices) <= LONG_LINE:
        return [vertices]
    drawn = ~np.isnan(vertices[:, 0] + vertices[:, 1])
    ends = np.flatnonzero(np.diff(drawn, prepend=False, append=False)).reshape(-1, 2)
    if drawn.sum() <= LONG_LINE * len(ends):
        return [vertices]
    return [vertices[start:stop] for start, stop in ends]


def _envelope(vertices: Floats, columns: float) -> Floats:
    """The outline of what a dense line covers.

    Stroking every zigzag within one column of pixels would be slow and would show no more.
    """
    x, y = vertices.T
    column = (x * columns).astype(np.intp)
    starts = np.flatnonzero(np.append(True, column[1:] != column[:-1]))
    ends = np.append(starts[1:], len(x)) - 1
    upper = vertices[np.column_stack([starts, starts, ends])]
    upper[:, 1, 0] = (x[starts] + x[ends]) / 2
    lower = upper.copy()
    upper[:, 1, 1], lower[:, 1, 1] = np.maximum.reduceat(y, starts), np.minimum.reduceat(y, starts)
    # Across a gap in x it narrows to the one stroke that is there.
    gaps = np.concatenate([[True], x[starts[1:]] - x[ends[:-1]] > 1 / columns, [True]])
    kept = np.column_stack([gaps[:-1], np.ones(len(starts), bool), gaps[1:]])
    return np.concatenate([upper[kept], lower[kept][::-1]])
