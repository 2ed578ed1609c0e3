"""Counting one lineup's picks exactly, so that ties are ties."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from oddplot.stats.lineup import LineupInfo


class Answer(NamedTuple):
    choice: tuple[int, ...]
    data_panels: tuple[int, ...]
    """Where the data was in the image that this observer saw."""


class Tally(NamedTuple):
    """All that the p-values need of a lineup's evaluations. Picks are whole numbers of 1/`unit`."""

    evaluations: int
    saved: int
    """The evaluations that the stopping rule made unnecessary."""
    unit: int
    totals: Sequence[int]
    on_data: int
    null_pairs: int
    """Pairs of picks of null panels by two different observers, in 1/`unit`²."""
    agreeing_pairs: int
    """Those of the pairs that fell on the same panel."""


def tally(lineup: LineupInfo, answers: Sequence[Answer], stop_at_lead: int | None = None) -> Tally:
    """Count the answers in order, up to K of them or until the stopping rule fires.

    An answer with s picks gives each 1/s; one with none gives every panel 1/m.
    """
    m, k = lineup.panels, lineup.evaluations_wanted or len(answers)
    answers = answers[:k]
    stop = stop_at_lead and stopping_point([a.choice for a in answers], m, k, stop_at_lead)
    distinct = Counter(answers[:stop])
    unit = math.lcm(*(len(answer.choice) or m for answer in distinct))
    # Without its last panel, a Rorschach lineup has as many nulls as any other.
    left_out = set(lineup.data_panels or [m])

    totals = [0] * m
    on_data = own_pairs = own_agreeing_pairs = 0
    for (choice, data_panels), times in distinct.items():
        picked = choice or range(1, m + 1)
        weight = unit // len(picked)
        on_nulls = 0
        for panel in picked:
            totals[panel - 1] += times * weight
            on_data += times * weight * (panel in data_panels)
            on_nulls += panel not in left_out
        own_pairs += times * (weight * on_nulls) ** 2
        own_agreeing_pairs += times * weight**2 * on_nulls

    nulls = [total for panel, total in enumerate(totals, 1) if panel not in left_out]
    return Tally(
        evaluations=distinct.total(),
        saved=k - stop if stop else 0,
        unit=unit,
        totals=totals,
        on_data=on_data,
        null_pairs=sum(nulls) ** 2 - own_pairs,
        agreeing_pairs=sum(total**2 for total in nulls) - own_agreeing_pairs,
    )


def stopping_point(choices: Sequence[tuple[int, ...]], m: int, k: int, lead: int) -> int | None:
    """After how many answers a panel leads all others by `lead`, or by more than remain of K.

    The rule is blind to which panel is the data, so the rank test stays exact.
    """
    unit = math.lcm(*{len(choice) for choice in choices if choice})
    totals = [0] * m
    for count, choice in enumerate(choices, 1):
        for panel in choice:
            totals[panel - 1] += unit // len(choice)
        second, first = sorted(totals)[-2:]
        if first - second >= lead * unit or first - second > (k - count) * unit:
            return count
    return None
