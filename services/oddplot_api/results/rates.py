"""Detection rates by the factors that a researcher names."""

from collections.abc import Collection, Sequence

import pandas as pd
from pydantic import Field
from sqlalchemy import func, select

from oddplot.errors import InputError, within
from oddplot.stats.models.base import scored
from oddplot.stats.models.rates import DetectionRate, detection_rates
from oddplot.stats.models.summary import MAX_LEVELS, combinations, groupings, study_factors
from oddplot.store.experiments import StoredExperiment
from oddplot.store.frames import response_frame
from oddplot_api.results.models import FittedModels, Freshness


class LevelRate(DetectionRate, use_attribute_docstrings=True):
    factors: dict[str, str]
    """The level of each factor in `by`. `level` is these, joined by commas."""


class DetectionRates(Freshness):
    stopped_early: bool = False
    """A stopping rule was in force, which biases the rates."""
    overall: DetectionRate | None = None
    levels: list[LevelRate] = Field(default_factory=list)


def fitted_rates(current: FittedModels, factor: str) -> DetectionRates:
    rates = DetectionRates(**current.model_dump(exclude={"models"}))
    if (fitted := current.models) and fitted.overall:
        _check([factor], fitted.detection_rates)
        rates.stopped_early, rates.overall = fitted.stopped_early, fitted.overall
        rates.levels = [
            LevelRate(**dict(rate), factors={factor: rate.level})
            for rate in fitted.detection_rates[factor]
        ]
    return rates


def crossed_rates(experiment: StoredExperiment, factors: Sequence[str]) -> DetectionRates:
    """By each combination of levels. Factors combine in too many ways to be fitted in advance."""
    rates = DetectionRates(
        up_to_date=True,
        as_of=experiment.db.scalar(select(func.now())),
        error=None,
        simulated=experiment.study.simulated,
        stopped_early=bool(experiment.study.analysis.stop_at_lead),
    )
    frame = evaluations(experiment)
    if frame.empty:
        return rates
    known = groupings(frame, study_factors(frame))
    _check(factors, known)
    with within("by"):
        cells, named = combinations(frame, [known[factor] for factor in factors])
    [rates.overall], by_cell = detection_rates(scored(frame), [cells])
    for cell, rate in zip(named, by_cell, strict=True):
        levels = dict(zip(factors, cell, strict=True))
        rate.level = ", ".join(levels.values())
        rates.levels.append(LevelRate(**dict(rate), factors=levels))
    return rates


def evaluations(experiment: StoredExperiment) -> pd.DataFrame:
    return response_frame(experiment, status="counted", role="test")


def _check(factors: Sequence[str], known: Collection[str]) -> None:
    for factor in factors:
        if factor not in known:
            raise InputError(
                f"the lineups with responses have no factor {factor!r} of {MAX_LEVELS} levels or"
                f" fewer; use one of {', '.join(known)}",
                "by",
            )
