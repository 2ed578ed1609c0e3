"""Questions in plain words, and the lineup that asks each of a table."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd
from pydantic import Field

from oddplot.spec import Label, Spec
from oddplot.tables import TableSummary

MAX_GROUPS = 12

type Fields = dict[str, Any]
type Kind = Literal["number", "group", "time", "response", "any"]


class Choice(Spec):
    """What the researcher has chosen so far."""

    question: Label | None = None
    y: Label | None = None
    x: list[Label] = Field(default_factory=list)
    plot: Label | None = None


@dataclass(frozen=True)
class Role:
    label: str
    kind: Kind
    several: bool = False


@dataclass(frozen=True)
class Question:
    text: str
    nulls_are: str
    y: Role
    x: Role | None
    plots: Mapping[str, str]
    """Each type of plot, with its name in the form."""
    lineup: Callable[[Choice, Columns], tuple[Fields, Fields]]
    """Its nulls, and its plot's columns."""


class Columns:
    """A table's columns by what they can stand for, the likeliest first."""

    def __init__(self, summary: TableSummary, frame: pd.DataFrame) -> None:
        usable = (c for c in summary.columns if c.type != "empty" and not c.question)
        self.types = {c.name: c.type for c in usable}
        self.distinct = {name: frame[name].nunique() for name in self.types}
        self._counters = {name for name in self.types if _counts_rows(frame[name])}

    def of(self, kind: Kind) -> list[str]:
        def typed(*types: str) -> list[str]:
            return [name for name, own in self.types.items() if own in types]

        numbers = typed("number")
        numbers.sort(key=lambda name: (name in self._counters, self.distinct[name] <= MAX_GROUPS))
        groups = [c for c in typed("text") + numbers if 2 <= self.distinct[c] <= MAX_GROUPS]
        either = list(dict.fromkeys(numbers + groups))
        return {
            "number": numbers,
            "group": groups,
            "time": typed("date") + sorted(numbers, key=lambda name: name not in self._counters),
            "response": [c for c in either if self.types[c] == "number" or self.distinct[c] == 2],
            "any": either,
        }[kind]


def _counts_rows(column: pd.Series) -> bool:
    """As an id or a year does."""
    return column.dtype.kind in "iuf" and bool((column.diff()[1:] == 1).all())


def _shuffled(chosen: Choice, _: Columns) -> tuple[Fields, Fields]:
    (x,), y = chosen.x, chosen.y
    shown = {"density": {"x": y, "color": x}, "bar": {"x": x, "color": y}}
    return {"type": "permute", "column": y}, shown.get(str(chosen.plot), {"x": x, "y": y})


def _modelled(chosen: Choice, columns: Columns) -> tuple[Fields, Fields]:
    y, *terms = (
        name if name.isidentifier() and name not in ("TRUE", "FALSE") else f"`{name}`"
        for name in (str(chosen.y), *chosen.x)
    )
    yes_or_no = columns.distinct[str(chosen.y)] == 2
    model = {"type": "glm", "family": "binomial"} if yes_or_no else {"type": "lm"}
    return {**model, "formula": f"{y} ~ {' + '.join(terms)}"}, {}


def _normal(chosen: Choice, _: Columns) -> tuple[Fields, Fields]:
    return {"type": "dist", "column": chosen.y, "family": "normal"}, {"x": chosen.y}


QUESTIONS = {
    "groups": Question(
        "Do these groups differ?",
        "the same values, shuffled among the groups",
        Role("Measurement", "number"),
        Role("Groups", "group"),
        {"box": "Box plots", "violin": "Violins", "jitter": "Points", "density": "Densities"},
        _shuffled,
    ),
    "related": Question(
        "Are these two numbers related?",
        "the same values, paired at random",
        Role("Vertical axis", "number"),
        Role("Horizontal axis", "number"),
        {"scatter": "Points", "bin2d": "Counts in a grid"},
        _shuffled,
    ),
    "model": Question(
        "Does this model fit?",
        "data simulated from the fitted linear or logistic model",
        Role("Response", "response"),
        Role("Predictors", "any", several=True),
        {"residual": "Residuals", "scale_location": "Spread of residuals", "qq": "Q-Q plot"},
        _modelled,
    ),
    "normal": Question(
        "Is this normal?",
        "samples from a normal distribution",
        Role("Measurement", "number"),
        None,
        {"qq": "Q-Q plot", "histogram": "Histogram", "density": "Density"},
        _normal,
    ),
    "categories": Question(
        "Are these categories related?",
        "the same categories, paired at random",
        Role("Colours", "group"),
        Role("Bars", "group"),
        {"bar": "Bars"},
        _shuffled,
    ),
    "time": Question(
        "Is there a pattern over time?",
        "the same values, in a random order",
        Role("Measurement", "number"),
        Role("Time", "time"),
        {"line": "Line", "scatter": "Points"},
        _shuffled,
    ),
}


def settled(choice: Choice, columns: Columns) -> Choice | None:
    """The choice, with the likeliest for what it leaves open. None if the table has nothing apt."""
    if choice.question not in QUESTIONS:
        possible = (settled(Choice(question=name), columns) for name in QUESTIONS)
        return next(filter(None, possible), None)
    question = QUESTIONS[choice.question]
    taken = choice.x[:1] or (question.x and question.x.kind == "time" and columns.of("time")[:1])
    ys = sorted(columns.of(question.y.kind), key=lambda name: name in (taken or ()))
    y = _among([choice.y], ys)
    x = _among(choice.x, [c for c in columns.of(question.x.kind) if [c] != y]) if question.x else []
    if not y or (question.x and not x):
        return None
    (plot,) = _among([choice.plot], list(question.plots))
    several = question.x and question.x.several
    return Choice(question=choice.question, y=y[0], x=x if several else x[:1], plot=plot)


def _among(chosen: Sequence[str | None], offered: list[str]) -> list[str]:
    return [one for one in offered if one in chosen] or offered[:1]


def lineup_entry(chosen: Choice, columns: Columns, dataset_id: str, number: int) -> Fields:
    nulls, shown = QUESTIONS[str(chosen.question)].lineup(chosen, columns)
    words = re.sub(r"\W+", "-", " ".join([str(chosen.y), *chosen.x]))[:80].strip("-")
    return {
        "name": f"{number}-{words}-{chosen.plot}",
        "dataset": dataset_id,
        "nulls": nulls,
        "plot": {"type": chosen.plot, **shown},
    }
