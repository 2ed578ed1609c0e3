"""The image file: its size, its frames, and what it must not give away."""

import io
import itertools
import struct
from dataclasses import replace
from typing import get_args

import matplotlib
import numpy as np
import pytest
from PIL import Image

from oddplot.errors import InputError
from oddplot.plots import Canvas, Plots, arrange, draw
from oddplot.plots.base import Scene
from oddplot.plots.colours import GROUP_COLOURS
from oddplot.plots.marks import Points
from oddplot.plots.scales import Axis
from oddplot.spec import parse
from tests.plots.pixels import EVERY_PLOT, SMALL, areas, drawn, ink, panels_of, scene_of

RNG = np.random.default_rng(5)
PANELS = panels_of(
    x=RNG.normal(size=40),
    y=RNG.normal(size=(6, 40)),
    group=RNG.integers(0, 3, (6, 40)),
    **{"class": RNG.integers(0, 2, (6, 40))},
)
every_plot = pytest.mark.parametrize("kind", EVERY_PLOT)


def chunks(png):
    at = 8
    while at < len(png):
        length, name = struct.unpack_from(">I4s", png, at)
        yield name, png[at + 8 : at + 8 + length]
        at += length + 12


def holds(pixels, colour):
    return (np.abs(pixels - colour).max(axis=-1) < 12).any()


def test_these_tests_cover_every_plot_type():
    types = {get_args(plot.model_fields["type"].annotation)[0] for plot in get_args(Plots)}
    assert types <= set(EVERY_PLOT)


@every_plot
def test_moving_the_panels_moves_their_pixels_and_nothing_else(kind):
    order = np.array([3, 0, 5, 1, 2, 4])
    first, second = (
        draw(scene_of(panels, kind, **EVERY_PLOT[kind]), SMALL)[0]
        for panels in (PANELS, PANELS.take(order))
    )
    assert (areas(first, 6)[order] == areas(second, 6)).all()
    rest = [[chunk for chunk in chunks(png) if chunk[0] != b"IDAT"] for png in (first, second)]
    assert rest[0] == rest[1]
    assert [name for name, _ in rest[0]] == [b"IHDR", b"PLTE", b"IEND"]


@every_plot
def test_the_same_seed_gives_the_same_bytes_whatever_matplotlibs_settings(kind):
    first = draw(scene_of(PANELS, kind, **EVERY_PLOT[kind]), SMALL)
    with matplotlib.rc_context({"path.simplify_threshold": 1, "path.snap": False}):
        assert draw(scene_of(PANELS, kind, **EVERY_PLOT[kind]), SMALL) == first


@pytest.mark.parametrize("count", [2, 3, 7, 20, 36])
@pytest.mark.parametrize(
    "canvas",
    [
        Canvas(),
        Canvas(width=300, height=300, axes=True, legend=True),
        Canvas(width=300, height=900, pixel_ratio=1.5),
        Canvas(width=2000, height=300, axes=True),
    ],
)
def test_rectangles_are_equal_apart_and_inside_the_image(count, canvas):
    panels = panels_of(y=np.arange(count * 2).reshape(count, 2), g=["a", "b"])
    png, layout = draw(scene_of(panels, "box", x="g", y="y", color="g"), canvas)
    assert Image.open(io.BytesIO(png)).size == (layout.width, layout.height)
    assert layout.width == canvas.width * canvas.pixel_ratio
    boxes = layout.rectangles
    assert len(boxes) == count
    assert len({(box.width, box.height) for box in boxes}) == 1
    assert boxes == sorted(boxes, key=lambda box: (box.y, box.x))
    assert all(b.x + b.width <= layout.width and b.y + b.height <= layout.height for b in boxes)
    for a, b in itertools.combinations(boxes, 2):
        assert abs(a.x - b.x) > a.width or abs(a.y - b.y) > a.height


def test_a_point_lands_where_its_values_say():
    panels = panels_of(x=[[0], [1], [0.25]], y=[[0], [1], [0.75]])
    darkness = ink(drawn(scene_of(panels, "scatter", x="x", y="y")))[2]
    rows, columns = np.nonzero(darkness > 0.3)
    height, width = darkness.shape
    assert columns.mean() == pytest.approx((0.05 + 0.9 * 0.25) * width, abs=1)
    assert rows.mean() == pytest.approx((0.05 + 0.9 * 0.25) * height, abs=1)


def test_pixel_ratio_enlarges_the_same_picture():
    scene = scene_of(PANELS, "scatter", x="x", y="y")
    plain, dense = (ink(drawn(scene, Canvas(width=600, pixel_ratio=r))).sum() for r in (1, 2))
    assert dense / plain == pytest.approx(4, rel=0.1)


def test_an_oversized_canvas_is_refused():
    with pytest.raises(InputError, match="pixel_ratio: gives an image over 6,000 pixels"):
        parse(Canvas, {"width": 4000, "pixel_ratio": 2})


def test_names_and_values_appear_only_on_request():
    first = scene_of(panels_of(a=[1, 2], b=[1, 2], c=["x", "y"]), "bar", x="a", y="b", colour="c")
    second = scene_of(panels_of(d=[4, 8], e=[4, 8], f=["v", "w"]), "bar", x="d", y="e", color="f")
    assert draw(first, Canvas()) == draw(second, Canvas())
    for canvas in (Canvas(axes=True), Canvas(legend=True)):
        assert draw(first, canvas)[0] != draw(second, canvas)[0]


@pytest.mark.parametrize("colour", [None, "g", "h"])
def test_each_shape_differs_from_the_others_and_has_a_key(colour):
    def scene(labels):
        panels = panels_of(x=[[0]] * 6, g=np.arange(6)[:, None], h=["a"])
        panels.columns["g"] = replace(panels.columns["g"], levels=tuple(labels))
        return scene_of(panels, "scatter", x="x", y="x", shape="g", color=colour)

    darkness = ink(drawn(scene("abcdef"), Canvas(pixel_ratio=2)))
    darkness /= darkness.max(axis=(1, 2), keepdims=True)
    assert all(np.abs(a - b).sum() > 15 for a, b in itertools.combinations(darkness, 2))
    assert darkness.sum(axis=(1, 2)) == pytest.approx(darkness[0].sum(), rel=0.1)
    assert draw(scene("abcdef"), Canvas(legend=True)) != draw(scene("abcdeg"), Canvas(legend=True))


def test_eight_groups_keep_their_colours_on_white():
    panels = panels_of(x=[0, 1] * 8, y=np.arange(16) // 2, g=np.arange(16) // 2)
    pixels = drawn(scene_of(panels, "line", x="x", y="y", color="g"), Canvas())[0]
    assert all(holds(pixels, colour) for colour in GROUP_COLOURS)
    assert (pixels[0, 0] == 255).all()


def test_no_colour_buries_another_in_a_crowd():
    x, y = np.random.default_rng(1).normal(size=(2, 20_000))
    panels = panels_of(x=x, y=y, g=np.arange(20_000) // 10_000)
    pixels = drawn(scene_of(panels, "scatter", x="x", y="y", color="g"))[0]
    centre = pixels[70:90, 75:95].mean(axis=(0, 1))
    assert centre == pytest.approx(np.mean(GROUP_COLOURS[:2], axis=0), abs=20)


@pytest.mark.parametrize(("ratio", "shapes"), [(1, 0), (2.5, 0), (2.5, 3)])
def test_a_crowd_is_painted_as_its_points_would_be_one_by_one(ratio, shapes):
    x, y = np.random.default_rng(1).beta(0.7, 2, (2, 1, 18_000))

    def points(rows):
        symbols = (y[:, rows] * shapes).astype(int) if shapes else None
        return Points(x[:, rows], y[:, rows], crowd=18_000, symbols=symbols)

    together, apart = [points(slice(None))], [points(slice(i, None, 18)) for i in range(18)]
    first, second = (
        drawn(Scene(2, Axis("x"), Axis("y"), marks), Canvas(width=400, pixel_ratio=ratio))
        for marks in (together, apart)
    )
    # Agg rounds down to eight bits after every point. A shift of one pixel would differ by 200.
    assert np.abs(first - second).max() < 35
    assert ink(first).sum() == pytest.approx(ink(second).sum(), rel=0.06)


def test_a_dense_line_keeps_a_single_spike():
    y = np.zeros((2, 50_000))
    y[0, 25_000] = 1
    darkness = ink(drawn(scene_of(panels_of(y=y), "line", y="y")))
    top = darkness[:, : darkness.shape[1] // 8]
    assert top[0].max() > 0.4
    assert top[1].max() == 0


def test_a_dense_step_function_is_a_line_and_not_an_area():
    few, many = (
        ink(drawn(scene_of(panels_of(x=np.repeat([0, 1, 5], rows)), "ecdf", x="x")))[0]
        for rows in (1, 5000)
    )
    assert few.sum() <= many.sum() < 1.5 * few.sum()


def test_cells_finer_than_pixels_lose_no_row():
    x = np.tile([0, 1, 0.5], (20, 1)) + np.outer(np.arange(20) / 200, [0, 0, 1])
    scene = scene_of(panels_of(x=x, y=[0, 1, 0.5]), "bin2d", x="x", y="y", bins=200)
    assert (np.count_nonzero(ink(drawn(scene)), axis=(1, 2)) == 3).all()


def test_arranged_pictures_keep_their_order_and_shape():
    colours = [(200, 0, 0), (0, 150, 0), (0, 0, 200), (90, 90, 90)]
    png, layout = arrange([Image.new("RGB", (300, 150), colour) for colour in colours], Canvas())
    pixels = np.asarray(Image.open(io.BytesIO(png)), int)
    for box, colour in zip(layout.rectangles, colours, strict=True):
        inside = pixels[box.y : box.y + box.height, box.x : box.x + box.width]
        rows, columns = np.nonzero((inside == colour).all(axis=-1))
        assert np.ptp(columns) / np.ptp(rows) == pytest.approx(2, rel=0.02)
        assert np.ptp(columns) > 0.98 * box.width


@pytest.mark.parametrize("top", [1.001, 5, 50, 1e5, 1e300])
def test_a_log_axis_has_ticks_whatever_its_range(top):
    scene = scene_of(panels_of(x=[1, top], y=[0, 1]), "scatter", x="x", y="y", log_x=True)
    png, layout = draw(scene, Canvas(axes=True))
    box = layout.rectangles[0]
    below = np.asarray(Image.open(io.BytesIO(png)).convert("L"))[box.y + box.height + 1]
    assert np.count_nonzero(below[box.x : box.x + box.width] < 128) >= 2
