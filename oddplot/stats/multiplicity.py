"""P-values adjusted for testing many lineups."""

from collections.abc import Sequence

import numpy as np


def holm(p_values: Sequence[float]) -> list[float]:
    """The i-th smallest of n becomes the largest (n−j+1)·p_j for j ≤ i. Holm (1979)."""
    order = np.argsort(p_values)
    scaled = np.take(p_values, order) * np.arange(len(order), 0, -1)
    return list(np.maximum.accumulate(scaled).clip(max=1)[order.argsort()].tolist())


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """The i-th smallest of n becomes the least n·p_j/j for j ≥ i (1995)."""
    order = np.argsort(p_values)[::-1]
    scaled = np.take(p_values, order) * (len(order) / np.arange(len(order), 0, -1))
    return list(np.minimum.accumulate(scaled)[order.argsort()].tolist())
