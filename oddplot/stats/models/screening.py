"""Each observer's quality flags, and what each exclusion rule leaves.

A flag excludes nobody. None looks at the lineups under test: keeping only the observers who find
the data there would find it in any lineup.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel, with_config
from scipy import sparse

from oddplot.stats.columns import UNKNOWN_PICKS
from oddplot.stats.models.base import flagged, labels, numbers

MIN_ANSWERS_TO_FLAG = 5
FAST_SHARE_OF_MEDIAN = 0.25
SAME_CHOICE_SHARE = 0.8

Flag = Literal["failed_check", "fast", "same_choice", "repeated_lineup"]
Rule = Literal[
    "failed_practice",
    "failed_checks",
    "too_fast",
    "withdrawn",
    "by_hand",
    "excluded",
    "dropped_out",
    "pending",
    "practice",
    "check",
    "repeat",
    "surplus",
    "other",
]


# There may be 100,000, and a BaseModel takes five times the memory.
@with_config(use_attribute_docstrings=True)
@dataclass(slots=True)
class ObserverQuality:
    observer: str
    responses: int
    counted: int
    median_seconds: float | None
    checks: int
    checks_failed: int
    flags: list[Flag]
    """`fast`: a median time under a quarter of everyone's. `same_choice`: the same panels in 80%
    of their answers. Both take five answers."""


class Crowd(BaseModel, use_attribute_docstrings=True):
    """The observers together, whether or not they count."""

    observers: int
    flagged: int
    repeating: int
    """Those with the flag `repeated_lineup`."""
    responses_each: tuple[int, int]
    """The fewest and the most."""

    @classmethod
    def of(cls, people: Sequence[ObserverQuality]) -> Self:
        given = [person.responses for person in people] or [0]
        return cls(
            observers=len(people),
            flagged=sum(bool(person.flags) for person in people),
            repeating=sum("repeated_lineup" in person.flags for person in people),
            responses_each=(min(given), max(given)),
        )


class ExclusionStep(BaseModel, use_attribute_docstrings=True):
    rule: Rule | Literal["received"]
    removed: int
    """Responses."""
    responses_left: int
    observers_left: int


def observer_quality(responses: pd.DataFrame) -> list[ObserverQuality]:
    """From all the scored responses, whether or not they count."""
    codes, names = labels(responses["observer"])
    if not names:
        return []
    is_check = flagged(responses, "attention_check") | (responses.get("role", "") == "check")
    # The rule of the database's `score`: data panels are at least half of the picks.
    passed = responses["detected"] & (responses["pick_share"] >= 0.5)
    seconds = pd.Series(numbers(responses, "seconds"))
    medians = seconds.groupby(codes).median()
    given, counted, checks, failed = (
        np.bincount(codes[rows], minlength=len(names))
        for rows in (slice(None), responses["status"] == "counted", is_check, is_check & ~passed)
    )

    def commonest(column: str, rows: slice | NDArray[np.bool_]) -> NDArray[np.intp]:
        """How often each observer has the value that they have most."""
        values = pd.factorize(responses[column])[0][rows]
        shape = len(names), values.max(initial=0) + 1
        times = sparse.csr_array((np.ones(len(values), np.int32), (codes[rows], values)), shape)
        return np.asarray(times.max(axis=1).toarray())

    picked = responses["choice"].to_numpy(bool) & ~flagged(responses, UNKNOWN_PICKS)
    enough = given >= MIN_ANSWERS_TO_FLAG
    raised = {
        "failed_check": failed > 0,
        "fast": enough & (medians < FAST_SHARE_OF_MEDIAN * seconds.dropna().median()),
        "same_choice": enough & (commonest("choice", picked) / given >= SAME_CHOICE_SHARE),
        "repeated_lineup": commonest("lineup", slice(None)) > 1,
    }
    flags = [list(compress(raised, row)) for row in zip(*raised.values(), strict=True)]
    times = medians.astype(object).where(medians.notna(), None)
    figures = (column.tolist() for column in (given, counted, times, checks, failed))
    return list(map(ObserverQuality, names, *figures, flags, strict=True))


def exclusion_steps(responses: pd.DataFrame) -> list[ExclusionStep]:
    """The rules in turn. Each response that does not count is removed by exactly one."""
    rules: tuple[Rule, ...] = get_args(Rule)
    places = {name: place for place, name in enumerate([*rules, "counted"])}
    removed_at = responses["status"].map(places).astype(float).fillna(places["other"])
    if "exclusion" in responses:
        named = (removed_at == places["excluded"]) & responses["exclusion"].isin(rules)
        removed_at = removed_at.mask(named, responses["exclusion"].map(places).astype(float))
    last_removed_at = removed_at.groupby(responses["observer"]).max()
    return [
        ExclusionStep(
            rule=rule,
            removed=(removed_at == place).sum(),
            responses_left=(removed_at > place).sum(),
            observers_left=(last_removed_at > place).sum(),
        )
        for place, rule in enumerate(("received", *rules), -1)
    ]
