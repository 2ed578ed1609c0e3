"""P-values that need no model of the observers, only panels that are exchangeable."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import comb


def rank(totals: Sequence[int], data_panels: Sequence[int]) -> float:
    """The share of all sets of T panels that drew at least as many picks as the T data panels.

    For one data panel, that is the number of panels with c_j ≥ x, divided by m.
    """
    x, targets = sum(totals[panel - 1] for panel in data_panels), len(data_panels)
    if targets == 1:
        return sum(total >= x for total in totals) / len(totals)
    return _subsets_reaching(totals, targets, x) / comb(len(totals), targets)


def rank_among_nulls(totals: Sequence[int], data_panels: Sequence[int], panel: int) -> float:
    """One data panel's rank in the lineup without the other data panels."""
    nulls = [total for number, total in enumerate(totals, 1) if number not in data_panels]
    return rank([totals[panel - 1], *nulls], [1])


def _subsets_reaching(totals: Sequence[int], size: int, goal: int) -> int:
    """Take or leave each panel, largest first, and settle a partial set once its fate is sure."""
    ordered = sorted(totals, reverse=True)
    sums = [0, *accumulate(ordered)]
    reaching = 0
    partial = Counter({(size, goal): 1})
    for index, total in enumerate(ordered):
        left = len(ordered) - index
        undecided: Counter[tuple[int, int]] = Counter()
        for (places, short), ways in partial.items():
            if sums[-1] - sums[-1 - places] >= short:
                reaching += ways * comb(left, places)
            elif sums[index + places] - sums[index] >= short:
                undecided[places - 1, short - total] += ways
                undecided[places, short] += ways
        partial = undecided
    return reaching
