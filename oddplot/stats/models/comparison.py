"""Which level of a factor is read best, and how fast: the mixed models that lineup papers report.

    logit P(the data is picked) = factor + other factors + observer + data set

The last two are random intercepts. This module chooses the answers and the factors.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oddplot.errors import InputError
from oddplot.stats.comparison_request import MAX_FACTORS, NO_FACTOR, ComparisonRequest
from oddplot.stats.models.base import (
    MIN_OBSERVERS,
    NOT_CONVERGED,
    Floats,
    NotFitted,
    data_set_column,
    data_sets,
    labels,
    numbers,
)
from oddplot.stats.models.contrasts import MAX_COMBINATIONS, OutcomeModel, Question, fit_outcome
from oddplot.stats.models.mixed import MAX_GROUPS, Family, NotConverged
from oddplot.stats.models.solution import Sample
from oddplot.stats.models.targets import by_target
from oddplot.stats.models.terms import MAX_LEVELS, Term, cells_of, matrix, rank
from oddplot.tables.names import find_column
from oddplot.tables.questions import ask_about

MAX_CELLS = 50_000
# A fit of more can take minutes, which the other models should not wait for.
MANY_ANSWERS = 100_000
# These describe a lineup, but are not varied by its design.
_NOT_ADJUSTED_FOR = ("attention_check", "null_true", "replicate")


class Comparison(OutcomeModel, use_attribute_docstrings=True):
    """The model of whether an answer includes a data panel."""

    data_set_column: str
    """The column that says which lineups share data. With `lineup`, none do."""
    time: OutcomeModel | NotFitted
    """The linear model of log seconds."""
    targets: dict[str, OutcomeModel | NotFitted]
    """Under `trend against cluster`: the odds of trend, in answers with just one of the two."""


@dataclass(frozen=True)
class _Asked:
    factor: str
    within: str | None
    baseline: str | None
    others: list[str]
    chosen: bool
    """The researcher named the others, so none is left out for having many levels."""
    values: Mapping[str, pd.Series]


def compare(
    frame: pd.DataFrame,
    answers: pd.DataFrame,
    factors: Mapping[str, str],
    request: ComparisonRequest,
    *,
    stopped_early: bool = False,
) -> Comparison | NotFitted:
    """`answers` are the scored rows of `frame` that count, and `factors` names its columns."""
    if answers.empty:
        return NotFitted(
            status="not_applicable", reason="No answer to a lineup with a data panel counts."
        )
    if not (asked := _resolve(frame, answers.index, factors, request)):
        return NotFitted(
            status="not_applicable",
            reason="It takes a factor called design, or arms, or another factor that you name.",
        )
    if stopped_early:
        return NotFitted(
            status="refused",
            reason="Early stopping ends a lineup just when one panel is ahead, which biases"
            " detection rates, and unequally between designs. To compare designs, use a fixed K.",
        )
    if len(answers) > MANY_ANSWERS and request.is_default:
        return NotFitted(
            status="refused",
            reason=f"With over {MANY_ANSWERS:,} evaluations the fit can take minutes, so it has to"
            f" be asked for: run oddplot analyze --compare {asked.factor} on the responses.",
        )
    units = pd.DataFrame(
        {name: labels(answers[name])[0] for name in ("observer", "lineup")}
        | {"data_set": data_sets(answers)},
        answers.index,
    )
    detection = _model(answers["detected"].to_numpy(float), "logistic", units, asked)
    if detection.status != "fitted":
        return detection
    seconds = numbers(answers, "seconds")
    log_seconds = np.log(seconds, where=seconds > 0, out=np.full(len(seconds), np.nan))
    return Comparison(
        **dict(detection),
        data_set_column=data_set_column(answers) or "lineup",
        time=_model(log_seconds, "linear", units, asked),
        targets={name: _model(y, "logistic", units, asked) for name, y in _contests(answers)},
    )


def fitted(comparison: Comparison | NotFitted) -> Comparison:
    """For a caller who has no use for anything less."""
    if comparison.status != "fitted":
        raise InputError(f"there is no comparison. {comparison.reason}")
    return comparison


def _resolve(
    frame: pd.DataFrame, rows: pd.Index, factors: Mapping[str, str], request: ComparisonRequest
) -> _Asked | None:
    known = {column: column for column in frame.columns if column not in ("choice", "data_panel")}
    known |= factors

    def find(name: str, field: str) -> str:
        if not (found := find_column(factors, name) or find_column(known, name)):
            listed = ", ".join(factors) or "none"
            raise InputError(f"there is no factor {name!r}; the factors are {listed}", field)
        ask_about(frame, [known[found]])
        return found

    present = [name for each in ("design", "arm") if (name := find_column(factors, each))]
    usual = max(present, key=lambda name: frame[factors[name]].nunique() > 1, default=None)
    if not (factor := find(request.compare, "compare") if request.compare else usual):
        if not request.is_default:
            raise InputError("required, as there is no factor called design", "compare")
        return None
    within = find(request.within, "within") if request.within else None
    if within == factor:
        raise InputError(f"must be another factor than {factor}, which is compared", "within")
    others = [find(name, "adjust_for") for name in request.adjust_for if name != NO_FACTOR]
    if not request.adjust_for:
        apart = (*_NOT_ADJUSTED_FOR, data_set_column(frame))
        others = [*(name for name in factors if factors[name] not in apart), "panels"]
    others = [name for name in dict.fromkeys(others) if name not in (factor, within)]
    values = {name: frame[known[name]].loc[rows] for name in (factor, within, *others) if name}
    if effect := find_column(values, "effect"):
        values[effect] = _unsigned(values[effect])
    if request.baseline and request.baseline not in (levels := labels(values[factor])[1]):
        listed = ", ".join(levels[:MAX_LEVELS])
        raise InputError(f"{factor} has no such level; use one of {listed}", "baseline")
    others = [name for name in others if values[name].nunique(dropna=False) > 1]
    values = {name: values[name] for name in (factor, within, *others) if name}
    return _Asked(factor, within, request.baseline, others, bool(request.adjust_for), values)


def _unsigned(effect: pd.Series) -> pd.Series:
    """As a line, an effect counts by its size, as it does in the other models."""
    return effect if Term.of("", effect.drop_duplicates()).line is None else effect.abs()


def _contests(answers: pd.DataFrame) -> Iterator[tuple[str, Floats]]:
    """Each named target against the first: 1 where it alone was picked, and 0 where that was."""
    found = {name: own["detected"] for name, own in by_target(answers).items()}
    picked = pd.DataFrame(found, answers.index, dtype=float)
    for name in picked.columns[1:]:
        first = picked.columns[0]
        one = picked[name] + picked[first] == 1
        yield f"{name} against {first}", picked[name].where(one).to_numpy()


def _model(
    y: Floats, family: Family, units: pd.DataFrame, asked: _Asked
) -> OutcomeModel | NotFitted:
    """`y` is NaN for the answers that do not have the outcome."""
    if not (known := ~np.isnan(y)).any():
        return NotFitted(status="not_applicable", reason="No answer has this outcome recorded.")
    notes = []
    for name in filter(None, (asked.factor, asked.within)):
        if lacking := np.sum(known & (absent := asked.values[name].isna().to_numpy())):
            notes.append(f"Answers with no {name} are left out: {lacking:,}.")
        known &= ~absent
    y, units = y[known], units[known]
    values = {name: column[known] for name, column in asked.values.items()}
    # No factor's name is empty.
    cell, firsts = cells_of({"": units["lineup"], **values})
    terms = {
        name: Term.of(name, column.iloc[firsts], may_be_line=name != asked.within)
        for name, column in values.items()
    }
    observer, data_set = units["observer"].to_numpy(), units["data_set"].to_numpy()[firsts]
    sample = Sample(y, family, observer, cell, data_set)
    factor, within = terms[asked.factor], terms.get(asked.within or "")
    if obstacle := _obstacle(sample, factor, within):
        return obstacle

    others = [within] if within else []
    for name in asked.others:
        if why := _why_not(terms[name], factor, others, sample, chosen=asked.chosen):
            notes.append(f"The model is not adjusted for {name}, {why}.")
        elif len(np.unique(terms[name].codes)) > 1:
            others.append(terms[name])
    baseline = factor.levels.index(asked.baseline) if asked.baseline in factor.levels else 0
    try:
        return fit_outcome(sample, Question(factor, baseline, within, others), notes)
    except NotConverged:
        return NOT_CONVERGED


def _obstacle(sample: Sample, factor: Term, within: Term | None) -> NotFitted | None:
    observers = len(np.unique(sample.observer))
    if len(factor.levels) < 2:
        reason = f"It takes answers at two or more levels of {factor.name}."
        return NotFitted(status="not_applicable", reason=reason)
    limits = {
        f"{factor.name} has over {MAX_LEVELS} levels": factor.width > MAX_LEVELS,
        f"The two factors make over {MAX_COMBINATIONS} combinations": (
            within and within.width * factor.width > MAX_COMBINATIONS
        ),
        f"The lineups and factors make over {MAX_CELLS:,} combinations": (
            len(sample.data_set) > MAX_CELLS
        ),
        f"There are over {MAX_GROUPS:,} data sets and as many observers": (
            min(observers, sample.data_sets) > MAX_GROUPS
        ),
    }
    for limit in filter(limits.get, limits):
        return NotFitted(status="refused", reason=f"{limit}, which is more than the model takes.")
    lacks = {
        f"It takes answers from {MIN_OBSERVERS} observers or more.": observers < MIN_OBSERVERS,
        "The answers all went the same way, so nothing can be compared.": np.ptp(sample.y) == 0,
        f"Each level of {within and within.name} has only one level of {factor.name}.": (
            within and rank(within.crossed(factor)) == within.width
        ),
    }
    for lack in filter(lacks.get, lacks):
        return NotFitted(status="not_identified", reason=lack)
    return None


def _why_not(
    term: Term, factor: Term, others: list[Term], sample: Sample, *, chosen: bool
) -> str | None:
    """Why adjusting for this as well would spoil the comparison."""
    if len(others) >= MAX_FACTORS:
        return f"as it has {MAX_FACTORS} other factors already"
    if term.width > MAX_LEVELS:
        return f"which has over {MAX_LEVELS} levels"
    pairs = np.unique(sample.data_set * (len(term.levels) + 1) + term.codes)
    if not chosen and term.line is None and len(pairs) == sample.data_sets == term.width > 2:
        return "as each data set has its own level, and an intercept already"

    def room(terms: list[Term]) -> int:
        """How many of the factor's contrasts can be estimated beside these."""
        intercept = np.ones((len(factor.codes), 1))
        return rank(matrix(factor.columns, terms)) - rank(matrix(intercept, terms))

    if room([*others, term]) < room(others):
        return f"which cannot be told apart from {factor.name}"
    return None
