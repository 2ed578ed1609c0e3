"""Detection rates by any factor, with bootstrap intervals that resample observers."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy import sparse
from scipy.special import ndtr, ndtri

from oddplot.stats.models.base import COVERAGE, MIN_OBSERVERS, Codes, Floats, Interval, labels

RESAMPLES = 2000
_TAILS = np.array([1 - COVERAGE, 1 + COVERAGE]) / 2
# Resamples are drawn so many at a time, which then fit the processor's cache.
_BLOCK = 16


class RateEstimate(BaseModel, use_attribute_docstrings=True):
    """The 95% intervals are null with under 5 observers, or if they all have the same rate."""

    value: float
    percentile: Interval | None = None
    bca: Interval | None = None


class DetectionRate(BaseModel, use_attribute_docstrings=True):
    level: str
    evaluations: int
    observers: int
    lineups: int
    pick_share: RateEstimate
    """x/K: an answer of s picks gives each 1/s, and one of none gives every panel 1/m."""
    visual_power: RateEstimate
    """The mean of detected · (m − s)/(m − 1), as nullabor's `visual_power`."""


def detection_rates(answers: pd.DataFrame, by: Sequence[pd.Series]) -> list[list[DetectionRate]]:
    """The rates of all answers together, and then at the levels of each of `by`.

    `answers` are scored. One person's answers are alike, so a resample draws whole observers:
    the intervals hold for these lineups and a new crowd.
    """
    if answers.empty:
        return [[] for _ in range(1 + len(by))]
    tallies = _tallies(answers, by)
    _resample(tallies, answers["observer"].nunique())
    return [tally.rates() for tally in tallies]


def _tallies(answers: pd.DataFrame, by: Sequence[pd.Series]) -> list[_Tally]:
    observers, lineups = labels(answers["observer"])[0], labels(answers["lineup"])[0]
    scores = [answers["pick_share"].to_numpy(), answers["visual_power"].to_numpy()]
    if np.array_equal(scores[0], scores[1]):
        del scores[1]

    everything = np.zeros(len(answers), np.intp), ["all"]
    factors = chain([everything], (labels(levels.loc[answers.index]) for levels in by))
    return [_Tally(*factor, observers, lineups, scores) for factor in factors]


def _resample(tallies: Sequence[_Tally], crowd: int) -> None:
    rng = np.random.default_rng(0)
    times_drawn = np.empty((_BLOCK, crowd), np.float32)
    for start in range(0, RESAMPLES, _BLOCK):
        for resample in times_drawn:
            resample[:] = np.bincount(rng.integers(crowd, size=crowd), minlength=crowd)
        by_observer = np.ascontiguousarray(times_drawn.T)
        for tally in tallies:
            tally.weigh(by_observer, slice(start, start + _BLOCK))


class _Tally:
    """One factor's answers and scores, summed by level (rows) and observer (columns)."""

    def __init__(
        self, codes: Codes, levels: list[str], people: Codes, lineups: Codes, scores: list[Floats]
    ) -> None:
        known, ones = codes >= 0, np.ones(len(codes), np.float32)

        def summed(values: np.ndarray, by: Codes) -> sparse.csr_array:
            cells = codes[known].astype(np.int32), by[known].astype(np.int32)
            return sparse.csr_array((values[known], cells), (len(levels), by.max() + 1))

        self.levels, self.lineups = levels, np.diff(summed(ones, lineups).indptr)
        counts, sums = summed(ones, people), [summed(score, people) for score in scores]
        self.evaluations, self.observers = counts.sum(axis=1), np.diff(counts.indptr)
        self.scores = [_Score(own, counts) for own in sums]
        # For resamples, single precision is ample, and going by observer three times as fast.
        self._stacked = sparse.vstack([counts, *sums], "csc", np.float32)
        self._stacked.eliminate_zeros()

    def weigh(self, times_drawn: np.ndarray, resamples: slice) -> None:
        counts, *sums = np.split(self._stacked @ times_drawn, 1 + len(self.scores))
        counts[counts == 0] = np.nan
        for score, own in zip(self.scores, sums, strict=True):
            score.resampled[:, resamples] = own / counts

    def rates(self) -> list[DetectionRate]:
        estimates = [score.estimates() for score in self.scores]
        return [
            DetectionRate(
                level=level,
                evaluations=int(self.evaluations[at]),
                observers=self.observers[at],
                lineups=self.lineups[at],
                pick_share=estimates[0][at],
                visual_power=estimates[-1][at],
            )
            for at, level in enumerate(self.levels)
        ]


class _Score:
    """Its rate at each level. BCa is from Efron (1987), with a jackknife over observers."""

    @np.errstate(all="ignore")
    def __init__(self, sums: sparse.csr_array, counts: sparse.csr_array) -> None:
        starts, observers = counts.indptr[:-1], np.diff(counts.indptr)

        def total(values: np.ndarray) -> Floats:
            return np.add.reduceat(values, starts, dtype=float)

        found, answered, own = total(sums.data), total(counts.data), sums.data / counts.data
        spread = np.maximum.reduceat(own, starts) - np.minimum.reduceat(own, starts)
        without = (found.repeat(observers) - sums.data) / (answered.repeat(observers) - counts.data)
        influence = (total(without) / observers).repeat(observers) - without
        self.rate = found / answered
        self.has_interval = (observers >= MIN_OBSERVERS) & (spread >= 1e-12)
        self.acceleration = total(influence**3) / (6 * total(influence**2) ** 1.5)
        self.resampled = np.empty((len(starts), RESAMPLES), np.float32)

    @np.errstate(all="ignore")
    def estimates(self) -> list[RateEstimate]:
        rate, resampled = self.rate, self.resampled
        # A resample with none of the level's observers is NaN, and sorts last.
        resampled.sort()
        usable = RESAMPLES - np.isnan(resampled).sum(axis=1)
        # Rates of few answers often tie with the estimate; a tie counts half.
        below = sum((resampled < rate[:, None] + tie).sum(axis=1) for tie in (-1e-6, 1e-6)) / 2
        bias = ndtri(np.clip(below / usable, 1 / RESAMPLES, 1 - 1 / RESAMPLES))
        z = bias + ndtri(_TAILS)[:, None]
        shares = [*_TAILS, *ndtr(bias + z / (1 - self.acceleration * z))]
        ends = np.transpose([_at(resampled, share * (usable - 1)) for share in shares]).round(5)
        estimates = [RateEstimate(value=value) for value in rate]
        for at in np.flatnonzero(self.has_interval):
            estimates[at] = RateEstimate(value=rate[at], percentile=ends[at, :2], bca=ends[at, 2:])
        return estimates


def _at(rows: np.ndarray, places: Floats) -> Floats:
    """Each row's value at its place, between two columns."""
    places = np.nan_to_num(places)
    low, high = (rows[range(len(rows)), way(places).astype(int)] for way in (np.floor, np.ceil))
    return np.asarray(low + (high.astype(float) - low) * (places % 1))
