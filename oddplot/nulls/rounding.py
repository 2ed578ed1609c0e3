"""Data that were written down to a few digits have ties and stripes. Nulls need the same."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from oddplot.panels import Floats

# A grid finer than this share of the data's range cannot be seen.
_FINEST_DECADES = 6


@dataclass(frozen=True)
class Rounding:
    """To multiples of `units` × 10^`exponent`, or not at all where `units` is 0."""

    units: int = 0
    exponent: int = 0

    @classmethod
    def of(cls, values: Floats) -> Self:
        """The coarsest grid that holds all the values, such as 0.01, 0.5 or 25."""
        coarsest = math.floor(math.log10(np.ptp(values))) + 1
        for exponent in range(coarsest, coarsest - _FINEST_DECADES - 1, -1):
            if _whole(values[:100], exponent) and _whole(values, exponent):
                counts = np.rint(values / 10.0**exponent).astype(np.int64)
                return cls(int(np.gcd.reduce(counts)), exponent)
        return cls()

    @property
    def step(self) -> float:
        return self.units * 10.0**self.exponent

    def __call__(self, values: Floats) -> Floats:
        if not self.units:
            return values
        counts: Floats = np.rint(values / self.step) * self.units
        # 3 / 10 is the number that a file's "0.3" is read as, and 3 × 0.1 is not.
        return counts / 10.0**-self.exponent if self.exponent < 0 else counts * 10.0**self.exponent


def _whole(values: Floats, exponent: int) -> bool:
    counts = values / 10.0**exponent
    return bool(np.abs(counts).max() < 1e15 and np.abs(counts - np.rint(counts)).max() < 1e-7)
