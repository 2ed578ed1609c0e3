"""Every model and description of an experiment, from its table of responses."""

from collections.abc import Mapping, Sequence
from heapq import nsmallest
from typing import Self

import pandas as pd
from pydantic import BaseModel

from oddplot.errors import InputError
from oddplot.stats import columns
from oddplot.stats.accounting import statuses
from oddplot.stats.columns import factor_text
from oddplot.stats.comparison_request import ComparisonRequest
from oddplot.stats.models import conduct, screening
from oddplot.stats.models.base import NotFitted, scored
from oddplot.stats.models.comparison import Comparison, compare
from oddplot.stats.models.curves import PowerCurve, power_curves
from oddplot.stats.models.rates import DetectionRate, detection_rates
from oddplot.stats.models.skill import SkillModel, fit_skill
from oddplot.stats.models.targets import by_target
from oddplot.stats.response_table import factor_columns, table_settings
from oddplot.stats.results import LineupResult
from oddplot.tables.names import find_column
from oddplot.tables.questions import ask_about

# A factor with more is a measurement of each lineup, and the rates by lineup say as much.
MAX_LEVELS = 500
_USED = ("seconds", "confidence", "effect", "conventional_p", "attention_check", "data_key")
# No model of the answers reads these, so they are not copied.
_DONE_WITH = [*columns.RULES, *columns.SETTINGS, "turn", "data_panel"]


class Models(BaseModel, use_attribute_docstrings=True):
    stopped_early: bool
    """A stopping rule was in force, which biases the detection rates and the skill model."""
    overall: DetectionRate | None
    """Null until a lineup with a data panel has an evaluation."""
    detection_rates: dict[str, list[DetectionRate]]
    """By `lineup`, and by each factor that has 500 levels at most."""
    target_rates: dict[str, dict[str, list[DetectionRate]]]
    """For each named data panel, as if it were the only one: under `all`, and by each factor."""
    comparison: Comparison | NotFitted
    power_curves: list[PowerCurve]
    skill: SkillModel | NotFitted
    timing: conduct.Timing | None
    timing_by_lineup: dict[str, conduct.Timing]
    confidence: conduct.Mentions | None
    reasons: conduct.Mentions | None
    observers: list[screening.ObserverQuality]
    crowd: screening.Crowd
    exclusions: list[screening.ExclusionStep]

    def most_flagged(self, count: int) -> list[screening.ObserverQuality]:
        """Among equals, shorter names come first, so that o2 is before o10."""
        return nsmallest(count, self.observers, lambda one: (-len(one.flags), len(one.observer)))

    def abridged(self, observers: int) -> Self:
        """With only so many observers, and no rates or times by lineup."""
        people, skill = self.most_flagged(observers), self.skill
        if skill.status == "fitted":
            names = {person.observer for person in people}
            own = [one for one in skill.observers if one.observer in names]
            skill = skill.model_copy(update={"observers": own})
        rates: dict[str, list[DetectionRate]] = {**self.detection_rates, "lineup": []}
        cut = {"observers": people, "skill": skill, "detection_rates": rates}
        return self.model_copy(update=cut | {"timing_by_lineup": {}})


def fit_models(
    frame: pd.DataFrame,
    results: Sequence[LineupResult],
    also_by: Sequence[str] = (),
    request: ComparisonRequest | None = None,
) -> Models:
    """`frame` is as `read_responses` gives it, and `results` are `analyze_table`'s for it.

    Everything but `observers` and `exclusions` rests on the evaluations that those results count.
    `also_by` names further columns to give detection rates by, or several joined by commas.
    """
    ask_about(frame, _USED)
    # The models group by text many times over, which is quick once it is numbered.
    text = [name for name, kind in frame.dtypes.items() if kind == "str"]
    frame = frame.reset_index(drop=True).astype(dict.fromkeys(text, "category"))
    responses = scored(frame).assign(status=statuses(frame, results))
    counted = responses["status"] == "counted"
    tests = [result.name for result in results if result.role == "test"]
    tested = responses["lineup"].isin(tests) & responses["chance"].between(0, 1, "neither")
    answers = responses.drop(columns=_DONE_WITH, errors="ignore")[counted & tested]
    stopped_early = bool(table_settings(frame).stop_at_lead) or any(
        result.stopped_early for result in results
    )
    factors = study_factors(frame)
    by = {name: frame[column] for name, column in groupings(frame, factors).items()}
    by |= {name: _asked_for(frame, factors, name) for name in also_by if name not in by}
    overall, *rates = detection_rates(answers, list(by.values()))
    by_factor = {name: levels for name, levels in by.items() if name not in ("lineup", "all")}
    skill = fit_skill(answers)
    evaluations = responses.filter(conduct.COLUMNS)[counted]
    timing, timing_by_lineup = conduct.timing(evaluations)
    observers = screening.observer_quality(responses)
    return Models(
        stopped_early=stopped_early,
        overall=next(iter(overall), None),
        detection_rates=dict(zip(by, rates, strict=True)),
        target_rates={
            name: dict(
                zip(["all", *by_factor], detection_rates(own, [*by_factor.values()]), strict=True)
            )
            for name, own in by_target(answers).items()
        },
        comparison=compare(
            frame, answers, factors, request or ComparisonRequest(), stopped_early=stopped_early
        ),
        power_curves=power_curves(answers, results),
        skill=skill,
        timing=timing,
        timing_by_lineup=timing_by_lineup,
        confidence=conduct.mentions(evaluations, "confidence"),
        reasons=conduct.mentions(evaluations, "reason"),
        observers=observers,
        crowd=screening.Crowd.of(observers),
        exclusions=screening.exclusion_steps(responses),
    )


def study_factors(frame: pd.DataFrame) -> dict[str, str]:
    """The columns of the lineups' factors, and of the observers' arms, under the factors' names."""
    factors = {
        column if name == "lineup" else name: column
        for name, column in factor_columns(frame).items()
    }
    if (arm := find_column(frame.columns, "arm")) and arm not in factors.values():
        factors = {factors["arm"] if name == "arm" else name: c for name, c in factors.items()}
        factors["arm"] = arm
    return {name: column for name, column in factors.items() if frame[column].notna().any()}


def groupings(frame: pd.DataFrame, factors: Mapping[str, str]) -> dict[str, str]:
    """The columns that rates are given by."""
    few = {name: c for name, c in factors.items() if frame[c].nunique() <= MAX_LEVELS}
    return {"lineup": "lineup", **few}


def combinations(frame: pd.DataFrame, by: Sequence[str]) -> tuple[pd.Series, list[list[str]]]:
    """Each row's combination of levels, by number, and the levels of each."""
    cells = frame.groupby(list(by))
    if cells.ngroups > MAX_LEVELS:
        raise InputError(f"{', '.join(by)} make over {MAX_LEVELS} levels; pool some first")
    levels = cells.size().index.to_frame().itertuples(index=False)
    return cells.ngroup(), [list(map(factor_text, cell)) for cell in levels]


def _asked_for(frame: pd.DataFrame, factors: Mapping[str, str], asked: str) -> pd.Series:
    known = {column: column for column in frame.columns} | dict(factors)
    names = [asked] if asked in known else [name.strip() for name in asked.split(",")]
    for name in names:
        if name not in known:
            listed = ", ".join(frame.columns)
            raise InputError(f"there is no column {name!r} to give rates by; use one of {listed}")
    by = list(dict.fromkeys(known[name] for name in names))
    ask_about(frame, by)
    cell, levels = combinations(frame, by)
    joined = pd.Index([", ".join(one) for one in levels])
    return cell.map(dict(enumerate(joined))).astype(pd.CategoricalDtype(joined.unique()))
