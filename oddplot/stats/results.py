"""Each lineup's p-values and verdict."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from pydantic import BaseModel
from scipy.stats import binom

from oddplot.stats.lineup import LineupInfo
from oddplot.stats.settings import AnalysisSettings


class Answer(NamedTuple):
    choice: tuple[int, ...]
    data_panels: tuple[int, ...]
    """Where the data was in the image that this observer saw."""


class LineupResult(BaseModel):
    name: str
    evaluations: int
    picks: float
    p_values: dict[str, float | None]
    stopped_early: bool = False


def analyze(
    lineups: Sequence[tuple[LineupInfo, Sequence[Answer]]], settings: AnalysisSettings
) -> list[LineupResult]:
    """Results from each lineup's answers, in the order in which they came to count."""
    return [_result(lineup, answers[: lineup.evaluations_wanted]) for lineup, answers in lineups]


def _result(lineup: LineupInfo, answers: Sequence[Answer]) -> LineupResult:
    picks = sum(Fraction(len(set(choice) & set(data)), len(choice)) for choice, data in answers)
    majumder = binom.sf(float(picks) - 1, len(answers), 1 / lineup.panels) if answers else None
    return LineupResult(
        name=lineup.name, evaluations=len(answers), picks=picks, p_values={"majumder": majumder}
    )
