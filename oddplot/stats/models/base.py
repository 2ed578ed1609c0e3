"""What the models have in common: answers scored against the data panel, and how a fit can end."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from oddplot.stats.columns import FACTOR, factor_text
from oddplot.tables.names import find_column

COVERAGE = 0.95
# With fewer observers than this, nothing can be said of how observers vary.
MIN_OBSERVERS = 5
# What files call the column that says which lineups share data.
_DATA_SET_COLUMNS = ("data_key", "dataset_id", "data_set_id", "data_id", "data_name")
_YES = {"1", "true", "yes"}

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Interval = tuple[float, float]


class NotFitted(BaseModel, use_attribute_docstrings=True):
    status: Literal["not_applicable", "refused", "not_identified", "not_converged"]
    reason: str


NOT_CONVERGED = NotFitted(
    status="not_converged",
    reason="The fit did not converge. That happens with few answers, or when some observers are"
    " always right and the others never.",
)


def scored(responses: pd.DataFrame) -> pd.DataFrame:
    """The responses, with how each did. For an answer of s picks among m panels, T of them data:

    `pick_share` is the part of the answer that went to the data (T/m if s = 0), and sums to x;
    `visual_power` is detected · (m − s)/(m − 1), as in nullabor; `chance` is T/m.
    """
    choice_codes, choices = pd.factorize(responses["choice"])
    data_codes, data = pd.factorize(responses["data_panel"])
    # Few pairs of choice and data panels are distinct, so each is scored once.
    pair, pairs = pd.factorize(choice_codes * len(data) + data_codes)
    sets = zip(choices[pairs // len(data)], data[pairs % len(data)], strict=True)
    sizes = [(len({*choice} & {*shown}), len(choice), len(shown)) for choice, shown in sets]
    hits, picks, targets = np.array(sizes, np.int16).reshape(-1, 3)[pair].T
    panels = responses["panels"].to_numpy()
    chance = targets / panels
    return responses.assign(
        detected=hits > 0,
        chance=chance,
        pick_share=np.divide(hits, picks, out=chance.copy(), where=picks > 0, dtype=float),
        visual_power=(hits > 0) * (panels - picks) / (panels - 1),
    )


def labels(column: pd.Series) -> tuple[Codes, list[str]]:
    """Each row's level (−1 if missing), and the levels' names, with numbers in numeric order."""
    codes, levels = pd.factorize(column, sort=True)
    return codes, [factor_text(level) for level in levels.tolist()]


def column_for(responses: pd.DataFrame, factor: str) -> str:
    """The column of a factor that a model knows by name, however its name was typed."""
    names = responses.columns
    return find_column(names, factor) or find_column(names, FACTOR + factor) or factor


def data_set_column(responses: pd.DataFrame) -> str | None:
    return next(filter(None, (find_column(responses.columns, n) for n in _DATA_SET_COLUMNS)), None)


def data_sets(responses: pd.DataFrame) -> Codes:
    """A number for each data set. A lineup with no data key has data of its own."""
    lineups = labels(responses["lineup"])[0]
    keys = labels(responses[data_set_column(responses) or "lineup"])[0]
    return np.where(keys < 0, keys.max(initial=0) + 1 + lineups, keys)


def numbers(responses: pd.DataFrame, column: str) -> Floats:
    """An optional numeric column: NaN where it is absent, empty or not a number."""
    if column not in responses:
        return np.full(len(responses), np.nan)
    return pd.to_numeric(responses[column], errors="coerce").to_numpy(float, na_value=np.nan)


def effect_sizes(responses: pd.DataFrame) -> Floats:
    """The factor `effect` without its sign. What is left of 0 by rounding error is 0."""
    sizes = abs(numbers(responses, column_for(responses, "effect")))
    return np.where(sizes < 1e-12, 0, sizes)


def flagged(responses: pd.DataFrame, column: str) -> NDArray[np.bool_]:
    """Where an optional yes-or-no column says yes."""
    if column not in responses:
        return np.zeros(len(responses), bool)
    codes, levels = labels(responses[column].astype(object))
    return np.isin(codes, [i for i, name in enumerate(levels) if name.lower() in _YES])
