"""The researcher's own replicates, in the layouts that samplers write."""

import numpy as np
import pandas as pd
import pytest

from tests.support.lineups import generate, refusal

DATA = pd.DataFrame({"y": [1.5, np.nan, 2.25, 7.125, 3.0, 4.0]}, index=range(2, 8))
REPLICATES = np.random.default_rng(1).normal(size=(30, 6)).round(0)
WIDE = pd.DataFrame(REPLICATES, columns=[f"y_rep[{i}]" for i in range(1, 7)])
LONG = pd.DataFrame(
    [(d // 15, d % 15, row, REPLICATES[d, row]) for d in range(30) for row in range(6)],
    columns=["chain", "draw", "row", "y"],
)


@pytest.mark.parametrize(
    ("replicates", "fields"),
    [
        (WIDE, {}),
        (WIDE.drop(columns="y_rep[2]"), {}),
        (WIDE.assign(**{"lp__": 0.5, ".draw": range(30)}), {}),
        (WIDE.assign(mu=0.5), {"prefix": "y_rep"}),
        (pd.DataFrame(REPLICATES.T).rename(columns=str), {}),
        (pd.DataFrame(REPLICATES.T).rename(columns=str).reset_index(), {}),
        (LONG, {"draw": ["chain", "draw"]}),
        (LONG.sample(frac=1, random_state=1), {"draw": ["chain", "draw"], "observation": "row"}),
    ],
)
def test_draws_are_read_from_any_layout(replicates, fields):
    values = generate(
        DATA, 30, replicates=replicates, type="draws", column="y", dataset="r", **fields
    )["y"]
    assert list(values[0]) == list(DATA["y"].dropna())
    assert sorted(map(tuple, values[1:])) == sorted(map(tuple, np.delete(REPLICATES, 1, axis=1)))


@pytest.mark.parametrize(
    ("replicates", "fields", "field", "cause"),
    [
        (WIDE[:10], {}, "nulls.dataset", "needs 19"),
        (WIDE[:6], {}, "nulls.draws_in", "rows or the columns"),
        (WIDE.assign(mu=0.5), {}, "nulls.dataset", "prefix"),
        (WIDE.assign(**{"y_rep[1]": np.nan}), {}, "nulls.dataset", "missing"),
        (LONG[1:], {"draw": ["chain", "draw"]}, "nulls.draw", "each row"),
    ],
)
def test_draws_that_do_not_fit_the_data_are_refused(replicates, fields, field, cause):
    nulls = {"type": "draws", "column": "y", "dataset": "r", **fields}
    found, message = refusal(
        {"dataset": "d", "nulls": nulls, "plot": {"type": "ecdf", "x": "y"}}, d=DATA, r=replicates
    )
    assert found == field
    assert cause in message
