"""How observers went about it: their times, confidence and reasons. All take scored answers."""

import numpy as np
import pandas as pd
from pydantic import BaseModel

from oddplot.stats.models.base import numbers

MAX_MENTIONS = 30
COLUMNS = ("lineup", "chance", "detected", "pick_share", "seconds", "confidence", "reason")


class Times(BaseModel, use_attribute_docstrings=True):
    """In seconds."""

    answers: int
    lower_quartile: float
    median: float
    upper_quartile: float


class Timing(BaseModel, use_attribute_docstrings=True):
    all: Times
    detected: Times | None
    """Of the answers that include a data panel."""
    missed: Times | None
    """Of those that do not, where there was one."""


class Mention(BaseModel, use_attribute_docstrings=True):
    text: str
    answers: int
    pick_share: float | None
    """Their mean x/K, on the lineups that have a data panel."""


class Mentions(BaseModel, use_attribute_docstrings=True):
    answers: int
    distinct: int
    commonest: list[Mention]


def timing(answers: pd.DataFrame) -> tuple[Timing | None, dict[str, Timing]]:
    """Of all answers together, and of each lineup's."""
    timed = answers[["lineup", "detected"]].assign(
        missed=~answers["detected"] & (answers["chance"] > 0), seconds=numbers(answers, "seconds")
    )
    timed = timed.dropna(subset="seconds")
    overall = _timings(timed.assign(lineup=0))
    return next(iter(overall.values()), None), _timings(timed)


def _timings(timed: pd.DataFrame) -> dict[str, Timing]:
    detected, missed = _times(timed[timed["detected"]]), _times(timed[timed["missed"]])
    return {
        lineup: Timing(all=times, detected=detected.get(lineup), missed=missed.get(lineup))
        for lineup, times in _times(timed).items()
    }


def _times(timed: pd.DataFrame) -> dict[str, Times]:
    seconds = timed.groupby("lineup")["seconds"]
    sizes = seconds.size()
    quartiles = seconds.quantile(np.array([0.25, 0.5, 0.75])).to_numpy().reshape(-1, 3)
    return {
        str(lineup): Times(answers=size, lower_quartile=low, median=median, upper_quartile=high)
        for (lineup, size), (low, median, high) in zip(sizes.items(), quartiles, strict=True)
    }


def mentions(answers: pd.DataFrame, column: str) -> Mentions | None:
    """How often each confidence or reason was given, and how those answers did.

    Letter case is ignored, and an answer counts for each of several reasons joined by `;`.
    """
    if column not in answers:
        return None
    shares = answers["pick_share"].where(answers["chance"] > 0)
    whole = shares.groupby(answers[column].rename("text"))
    given = whole.agg(answers="size", scored="count", total="sum").reset_index()
    parts = given.assign(text=given["text"].astype("str").str.split(";")).explode("text")
    parts = parts.assign(text=parts["text"].astype("str").str.strip())
    parts = parts[parts["text"] != ""]
    if parts.empty:
        return None
    groups = parts.groupby(parts["text"].str.lower().to_numpy()).agg(
        {"text": "min", "answers": "sum", "scored": "sum", "total": "sum"}
    )
    commonest = groups.sort_values("answers", ascending=False, kind="stable").head(MAX_MENTIONS)
    return Mentions(
        answers=given["answers"][parts.index.unique()].sum(),
        distinct=len(groups),
        commonest=[
            Mention(text=text, answers=count, pick_share=total / scored if scored else None)
            for text, count, scored, total in commonest.itertuples(index=False)
        ],
    )
