"""Matplotlib axes without ticks, which cost more to build than most panels cost to draw."""

import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis, Tick, XAxis, YAxis
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform, Transform


class _Tickless(Axis):
    def get_major_ticks(self, numticks: int | None = None) -> list[Tick]:
        # Code that has just set some ticks expects to get as many back.
        return self.majorTicks[:1] * numticks if numticks else []

    def get_minor_ticks(self, numticks: int | None = None) -> list[Tick]:
        return []

    def get_majorticklabels(self) -> list[Text]:
        return []

    def set_tick_params(self, *args: Any, **options: Any) -> None:
        pass

    def set_clip_path(self, *args: Any, **options: Any) -> None:
        pass


class _XAxis(_Tickless, XAxis):
    pass


class _YAxis(_Tickless, YAxis):
    pass


class _UnitSquare(Rectangle):
    def get_patch_transform(self) -> Transform:
        """Every mark is clipped to it, and matplotlib would work this out anew for each."""
        return IdentityTransform()


class BareAxes(Axes):
    def _gen_axes_patch(self) -> Rectangle:
        return _UnitSquare((0, 0), 1, 1)

    def _init_axis(self) -> None:
        self.xaxis, self.yaxis = _XAxis(self, clear=False), _YAxis(self, clear=False)


def bare_axes(size: tuple[int, int]) -> Callable[[], Axes]:
    """Makes axes that each fill a figure of their own, in which a point is one CSS pixel."""
    figure = Figure((size[0] / 72, size[1] / 72), dpi=72)
    # Copying takes less than half the time of building.
    return partial(pickle.loads, pickle.dumps(figure.add_axes(BareAxes(figure, (0, 0, 1, 1)))))
