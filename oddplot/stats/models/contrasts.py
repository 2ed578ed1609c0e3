"""How one outcome differs between the levels of a factor, by a mixed model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from oddplot.errors import first_few
from oddplot.stats import multiplicity
from oddplot.stats.models.base import COVERAGE
from oddplot.stats.models.solution import Inference, Sample, Solution, Test
from oddplot.stats.models.terms import Term, matrix, rank

MAX_COMBINATIONS = 200
LEVEL = 1 - COVERAGE
_NO_DEVIATION = 0.01
_NOTABLE_SPREAD = 1.2
# In log odds. Beyond it nearly every group is all right or all wrong.
_HUGE_DEVIATION = 5


class Contrast(BaseModel, use_attribute_docstrings=True):
    """Its numbers are null where the answers do not determine them; the model's notes say why."""

    within: str | None
    """A level of the model's `within`, or null for all levels together."""
    level: str
    baseline: str
    odds_ratio: float | None = None
    """Above 1, the outcome is likelier at `level` than at `baseline`. Null in a model of time."""
    time_ratio: float | None = None
    """In a model of time: above 1, answers take longer at `level`."""
    low: float | None = None
    high: float | None = None
    """The 95% interval."""
    standard_error: float | None = None
    """Of the ratio's logarithm."""
    p_value: float | None = None
    holm: float | None = None
    """Adjusted for the other contrasts: those within levels, or those for all together."""

    @property
    def ratio(self) -> float | None:
        return self.odds_ratio or self.time_ratio


class Estimate(BaseModel, use_attribute_docstrings=True):
    within: str | None
    level: str
    answers: int
    observed: float
    """The share of these answers with the outcome, or the geometric mean of their seconds."""
    fitted: float | None = None
    """The odds, or the seconds, of a typical observer and data set, averaged over other factors."""
    low: float | None = None
    high: float | None = None
    standard_error: float | None = None
    """Of its logarithm."""

    @property
    def ratio(self) -> float | None:
        return self.fitted


class OutcomeModel(BaseModel, use_attribute_docstrings=True):
    status: Literal["fitted"] = "fitted"
    factor: str
    within: str | None
    """As asked, or else the factor with the strongest interaction, if one is significant."""
    adjusted_for: list[str]
    contrasts: list[Contrast]
    """Those within levels come first. Unless `within` was asked for, the pooled ones follow."""
    estimates: list[Estimate]
    test: Test | None
    """Of the factor, in the model with no interaction."""
    interactions: list[Test]
    """With each other factor in turn. Their p-values are adjusted for each other, by Holm."""
    answers: int
    observers: int
    data_sets: int
    variances: dict[str, float]
    """Of the intercepts of `observer` and `data_set`, and for time the `residual`."""
    log_likelihood: float
    singular: bool
    """A variance is estimated as 0."""
    separated: bool
    """Some odds are 0 or infinite."""
    notes: list[str]
    """What to know before leaning on the contrasts."""

    def table(self) -> pd.DataFrame:
        """A row for each contrast."""
        other = "odds_ratio" if "residual" in self.variances else "time_ratio"
        return pd.DataFrame([row.model_dump(exclude={other}) for row in self.contrasts])


@dataclass(frozen=True)
class Question:
    factor: Term
    baseline: int
    within: Term | None
    others: Sequence[Term]
    """To adjust for. `within` is among them."""


def fit_outcome(sample: Sample, question: Question, notes: Sequence[str]) -> OutcomeModel:
    factor, others = question.factor, question.others
    pooled = _Model(sample, question, None)
    without = Solution(sample, matrix(np.ones((len(factor.codes), 1)), others))
    interactions, model = _interactions(pooled, question)
    contrasts = model.contrasts()
    if model is not pooled and not question.within:
        contrasts += pooled.contrasts()
    fit = model.solution.fit
    deviations = dict(zip(("observer", "data_set"), fit.deviations, strict=True)) if fit else {}
    variances = {name: sd**2 * fit.residual_variance for name, sd in deviations.items() if fit}
    if fit and sample.family == "linear":
        variances["residual"] = fit.residual_variance
    return OutcomeModel(
        factor=factor.name,
        within=model.by and model.by.name,
        adjusted_for=[term.name for term in others],
        contrasts=contrasts,
        estimates=list(model.estimates()),
        test=pooled.solution.against(without, factor.name),
        interactions=interactions,
        answers=len(sample.y),
        observers=np.count_nonzero(np.bincount(sample.observer)),
        data_sets=sample.data_sets,
        variances=variances,
        log_likelihood=model.solution.log_likelihood,
        singular=any(sd < _NO_DEVIATION for sd in deviations.values()),
        separated=not model.solution.kept.all(),
        notes=[*model.notes(contrasts), *_notes_on_variances(sample, deviations), *notes],
    )


def _interactions(pooled: _Model, question: Question) -> tuple[list[Test], _Model]:
    """Their tests, and the model to report: with the one asked for, or the most significant."""
    tested = []
    for term in [question.within] if question.within else question.others:
        if term.width * question.factor.width <= MAX_COMBINATIONS:
            model = _Model(pooled.sample, question, term)
            if test := model.solution.against(pooled.solution, term.name):
                tested.append((test, model))
            if question.within:
                return [test] if test else [], model
    tested.sort(key=lambda pair: pair[0].p_value)
    tests = [test for test, _ in tested]
    for test, adjusted in zip(tests, multiplicity.holm([t.p_value for t in tests]), strict=True):
        test.p_value = adjusted
    # A line has no levels to compare within.
    found = (m for test, m in tested if test.p_value <= LEVEL and m.by and m.by.line is None)
    return tests, next(found, pooled)


class _Model:
    """Its first coefficients are the factor's, within each level of `by`."""

    def __init__(self, sample: Sample, question: Question, by: Term | None) -> None:
        self.sample, self.question, self.by = sample, question, by
        self.factor = question.factor
        x = own = by.crossed(self.factor) if by else self.factor.columns
        if by and (by.codes < 0).any():
            x = np.hstack([x, self.factor.columns * (by.codes < 0)[:, None]])
        for term in question.others:
            # One that adds nothing would only leave the estimates undetermined.
            x = wider if rank(wider := matrix(x, [term])) > rank(x) else x
        self.own, self.solution = own, Solution(sample, x)
        self.groups: Sequence[str | None] = by.levels if by else [None]

    def contrasts(self) -> list[Contrast]:
        contrasts = [contrast for at in range(len(self.groups)) for contrast in self._within(at)]
        tested = [contrast for contrast in contrasts if contrast.p_value is not None]
        adjusted = multiplicity.holm([contrast.p_value or 0 for contrast in tested])
        for contrast, holm in zip(tested, adjusted, strict=True):
            contrast.holm = holm
        return contrasts

    def _within(self, group: int) -> Iterator[Contrast]:
        factor, baseline = self.factor, self.question.baseline
        unit = np.eye(factor.width, self.solution.x.shape[1], group * factor.width)
        if factor.line is None:
            pairs = [
                (level, factor.levels[baseline], unit[at] - unit[baseline])
                for at, level in enumerate(factor.levels)
                if at != baseline
            ]
        else:
            pairs = [(f"{factor.name} + 1", factor.name, unit[1])]
        name = "time_ratio" if self.sample.family == "linear" else "odds_ratio"
        for level, against, combination in pairs:
            found = self.solution.infer(combination)
            numbers = _ratios(name, found, factor.unit) if found else {}
            yield Contrast(
                within=self.groups[group],
                level=level,
                baseline=against,
                p_value=found.p_value if found else None,
                **numbers,
            )

    def estimates(self) -> Iterator[Estimate]:
        if self.factor.line is not None:
            return
        sample, x = self.sample, self.solution.x
        weights = sample.sizes * self.solution.kept
        average = weights @ x / max(weights.sum(), 1)
        for column in np.flatnonzero(answers := sample.sizes @ self.own):
            group, level = divmod(int(column), self.factor.width)
            mean = (sample.sizes * sample.means) @ self.own[:, column] / answers[column]
            combination = average.copy()
            combination[: self.own.shape[1]] = np.arange(self.own.shape[1]) == column
            found = self.solution.infer(combination)
            yield Estimate(
                within=self.groups[group],
                level=self.factor.levels[level],
                answers=answers[column],
                observed=np.exp(mean) if sample.family == "linear" else mean,
                **(_ratios("fitted", found) if found else {}),
            )

    def notes(self, contrasts: Sequence[Contrast]) -> Iterator[str]:
        name, kept = self.factor.name, self.solution.kept
        missing = any(contrast.ratio is None for contrast in contrasts)
        if not kept.all():
            yield (
                f"The fit is separated: {self._where(~kept)} the answers all went the same way, so"
                " the odds there are 0 or infinite."
                + " The ratios that need them are left empty." * missing
                + " The ratios that are given hold." * any(contrast.ratio for contrast in contrasts)
            )
        elif missing:
            yield "A ratio is left empty where one of its two levels has no answers to compare."
        if any(contrast.ratio and contrast.low is None for contrast in contrasts):
            yield (
                f"A ratio has no interval where {name} cannot be told from the data set. Show each"
                " level with several data sets, or the same data set at every level."
            )
        spread, p_value = self.solution.excess_spread()
        if p_value <= LEVEL and spread >= _NOTABLE_SPREAD:
            yield (
                f"Lineups of the same data differ {spread:.1f} times as much as the model expects."
                " So the intervals hold for these data sets and new observers; for new data sets"
                " they would be about that much wider."
            )

    def _where(self, separated: NDArray[np.bool_]) -> str:
        """The levels, and the combinations with `by`, that lie wholly in these cells."""
        by, factor = self.by, self.factor
        places = [
            f"{term.name} {level}"
            for term in (factor, *self.question.others)
            for at, level in enumerate(term.levels)
            if term.line is None and separated[term.codes == at].all()
        ]
        if by and factor.line is None:
            whole = [not separated[by.codes == at].all() for at in range(by.width)]
            places += [
                f"{factor.name} {factor.levels[level]} with {by.name} {by.levels[group]}"
                for column, cells in enumerate(self.own.T > 0)
                for group, level in [divmod(column, factor.width)]
                if whole[group] and cells.any() and separated[cells].all()
            ]
        return f"at {first_few(places, between='; ')}," if places else "in some lineups"


def _ratios(name: str, found: Inference, unit: float = 1) -> dict[str, float]:
    """From logarithms, for each one of the factor's own units."""
    logs = {name: found.estimate}
    if found.margin is not None:
        logs |= {"low": found.estimate - found.margin, "high": found.estimate + found.margin}
    with np.errstate(over="ignore"):
        *scaled, error = np.array([*logs.values(), found.error]) / unit
    ratios = dict(zip(logs, np.exp(np.clip(scaled, -700, 700)), strict=True))
    return ratios | {"standard_error": min(error, 1e300)}


def _notes_on_variances(sample: Sample, deviations: dict[str, float]) -> Iterator[str]:
    groups = {name.replace("_", " ") + "s": deviation for name, deviation in deviations.items()}
    if sample.data_sets == 1 and groups.pop("data sets", None) is not None:
        yield "The fit is singular: there is one data set, so the ratios hold for it alone."
    if alike := [name for name, deviation in groups.items() if deviation < _NO_DEVIATION]:
        yield (
            f"The fit is singular: the variance between {' and between '.join(alike)} is estimated"
            " as 0, as happens when they are few or alike. The ratios are those of a model"
            " without it."
        )
    for name, deviation in groups.items():
        if deviation > _HUGE_DEVIATION and sample.family == "logistic":
            yield (
                f"For most {name} the answers all went the same way, which this model fits badly."
                " Do not lean on the size of the ratios."
            )
