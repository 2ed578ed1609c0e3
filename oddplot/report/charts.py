"""Where things go in the report's charts. The templates turn these places into SVG."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from oddplot.report.wording import number, percent
from oddplot.stats.models.contrasts import Contrast, Estimate
from oddplot.stats.models.curves import PowerCurve
from oddplot.stats.models.skill import SkillModel

MAX_COLUMNS = 25
_FURTHEST = math.log(999)


class Tick(NamedTuple):
    at: float
    label: str


@dataclass(frozen=True)
class Axis:
    values: Sequence[float]
    """Of the ticks; the first and the last are the axis's ends."""
    transform: Callable[[float], float] = float
    label: Callable[[float], str] = number

    def __call__(self, value: float) -> float:
        """A value's place along the axis, from 0 to 100. One beyond it stays at the end."""
        first, last = self.values[0], self.values[-1]
        low, at, high = map(self.transform, (first, min(max(value, first), last), last))
        return round(100 * (at - low) / (high - low), 2)

    @property
    def ticks(self) -> list[Tick]:
        return [Tick(self(value), self.label(value)) for value in self.values]


SHARES = Axis([0, 0.25, 0.5, 0.75, 1], label=percent)


def linear(high: float, *, least_step: float = 0) -> Axis:
    """Round steps, five at most, that reach from 0 to `high`."""
    rough = max(high / 5 if high > 0 else 1, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    return Axis([step * n for n in range(max(math.ceil(high / step), 1) + 1)])


def ratios(rows: Iterable[Contrast | Estimate]) -> Axis:
    """With a tick at 1, from 1/1,000 to 1,000 at most. Logarithmic, unless all are near 1."""
    logs = [math.log(end) for row in rows for end in (row.ratio, row.low, row.high) if end]
    low, high = max(min([-0.01, *logs]), -_FURTHEST), min(max([0.01, *logs]), _FURTHEST)
    if high - low < math.log(2.5):
        least, most = math.exp(low) - 1, math.exp(high) - 1
        size = linear(most - least).values[1]
        steps = range(math.floor(least / size), math.ceil(most / size) + 1)
        return Axis([1 + size * step for step in steps])
    for step in (2, 5, 10):
        powers = range(math.floor(low / math.log(step)), math.ceil(high / math.log(step)) + 1)
        if len(powers) <= 6:
            break
    return Axis([step**power for power in powers], math.log)


def effects(curves: Sequence[PowerCurve]) -> Axis:
    """Linear, unless that would crowd most of the effects against 0."""
    positive = [point.effect for curve in curves for point in curve.points if point.effect] or [1]
    if max(positive) < 15 * np.median(positive):
        return linear(max(positive))
    top = math.ceil(math.log10(max(positive)))
    bottom = max(round(math.log10(min(positive))), top - 5)
    powers = [10.0**power for power in range(bottom, top + 1)]
    return Axis([0, *powers], lambda value: math.asinh(2 * value / powers[0]))


def series(curve: PowerCurve, field: str) -> list[tuple[float, float]]:
    """Each effect with its share, where the curve has one."""
    values = [(point.effect, getattr(point, field)) for point in curve.points]
    return [(x, getattr(value, "share", value)) for x, value in values if value is not None]


class Histogram(NamedTuple):
    counts: list[int]
    ticks: list[Tick]
    axis: Axis


def histogram(values: Iterable[int], top: int = 0) -> Histogram:
    """Of whole numbers from 0, or a Counter of them, on an axis that reaches `top` at least."""
    times = Counter(values)
    frequencies = [times[value] for value in range(max(top, *times) + 1)]
    width = math.ceil(len(frequencies) / MAX_COLUMNS)
    counts = [sum(frequencies[at : at + width]) for at in range(0, len(frequencies), width)]
    ticks = [
        Tick(100 * (value + 0.5) / (width * len(counts)), number(value))
        for value in linear(len(frequencies) - 1, least_step=1).values
        if value < len(frequencies)
    ]
    return Histogram(counts, ticks, linear(max(counts), least_step=1))


class SkillCurves(NamedTuple):
    axis: Axis
    typical: list[tuple[float, float]]
    observers: list[list[tuple[float, float]]]


def skill_curves(model: SkillModel, panels: int) -> SkillCurves:
    """The chance of detection against effect, for observers evenly spaced from worst to best."""
    axis = linear(min(model.largest_effect, 10 / max(abs(model.slope), 1e-9)))
    effect = np.linspace(0, axis.values[-1], 41)

    def curve(slope: float) -> list[tuple[float, float]]:
        return list(zip(effect, expit(logit(1 / panels) + slope * effect), strict=True))

    return SkillCurves(axis, curve(model.slope), list(map(curve, model.slope_quantiles)))
