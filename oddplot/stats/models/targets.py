"""Answers scored against each of a lineup's named data panels."""

import numpy as np
import pandas as pd

from oddplot.panel_numbers import NAMED_TARGETS, named_panels
from oddplot.stats.models.base import scored

# With more, the names are those of single lineups' panels, which their own results describe.
MAX_NAMES = 10


def by_target(answers: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By name: the answers to the lineups that have it, scored as if it were the only data."""
    if NAMED_TARGETS not in answers:
        return {}
    codes, cells = pd.factorize(answers[NAMED_TARGETS], use_na_sentinel=False)
    named = [{} if pd.isna(cell) else named_panels(cell) for cell in cells]
    names = sorted({name for one in named for name in one})
    if len(names) > MAX_NAMES:
        return {}
    picks = answers[["observer", "lineup", "panels", "choice"]]
    targets = {}
    for name in names:
        panel = np.fromiter(((one.get(name),) for one in named), object)[codes]
        has_it = np.array([name in one for one in named])[codes]
        targets[name] = scored(picks.assign(data_panel=panel)[has_it])
    return targets
