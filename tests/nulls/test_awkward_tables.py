"""Awkward data give a right lineup or a refusal that names the field."""

import numpy as np
import pandas as pd
import pytest

from tests.support.lineups import drawn, generate, refusal, table

LM = {"type": "lm", "formula": "Volume ~ Girth"}
AWKWARD = pd.DataFrame(
    {
        "x": np.arange(12.0),
        "y": [3.1, 0, 2.5, 7, 1.5, 9, 4, 4, 6.2, 8, 2, 5],
        "twice": np.arange(12.0) * 2 + 1,
        "same": 5.0,
        "huge": np.arange(1.0, 13) ** 2 * 1e200,
        "half": list("aaaaaabbbbbb"),
        "third": list("abc") * 4,
        "sparse": [1, 2, *[np.nan] * 10],
    }
)
XY = {"type": "scatter", "x": "x", "y": "y"}
RESIDUAL = {"type": "residual"}


@pytest.mark.parametrize(
    ("nulls", "plot", "field", "cause"),
    [
        ({"type": "permute", "column": "z"}, XY, "nulls.column", "no column 'z'"),
        ({"type": "permute", "column": "y"}, {**XY, "x": "z"}, "plot.x", "no column 'z'"),
        ({"type": "permute", "column": "same"}, {**XY, "y": "same"}, "nulls.column", "same value"),
        ({"type": "permute", "column": "y", "within": "x"}, XY, "nulls.within", "does not vary"),
        ({"type": "permute", "column": "sparse"}, XY, "dataset", "2 rows"),
        ({"type": "permute", "column": "half"}, XY, "plot", "every panel"),
        (
            {"type": "permute", "column": "y"},
            {"type": "histogram", "x": "y"},
            "plot",
            "every panel",
        ),
        (
            {"type": "permute", "column": "y", "within": "half"},
            {"type": "box", "x": "half", "y": "y"},
            "plot",
            "every panel",
        ),
        ({"type": "permute", "column": "y"}, RESIDUAL, "plot.x", "lm"),
        (
            {"type": "lm", "formula": "y ~ 1", "method": "perm"},
            {"type": "qq"},
            "plot",
            "every panel",
        ),
        ({"type": "lm", "formula": "y ~ x +"}, RESIDUAL, "nulls.formula", "ends too early"),
        ({"type": "lm", "formula": "twice ~ x"}, RESIDUAL, "nulls.formula", "perfectly"),
        ({"type": "lm", "formula": "same ~ x"}, RESIDUAL, "nulls.formula", "same value"),
        ({"type": "lm", "formula": "log(y) ~ x"}, RESIDUAL, "nulls.formula", "logarithm"),
        ({"type": "lm", "formula": "huge ~ x"}, RESIDUAL, "nulls.formula", "too large"),
        ({"type": "lm", "formula": "half ~ x"}, RESIDUAL, "nulls.formula", "glm"),
        ({"type": "lm", "formula": "sin(y) ~ x"}, XY, "plot.y", "plot residuals"),
        ({"type": "lm", "formula": "y ~ x", "method": "sigma"}, XY, "nulls.sigma", "needed"),
        (
            {"type": "glm", "formula": "half ~ x", "family": "binomial"},
            RESIDUAL,
            "nulls.formula",
            "separation",
        ),
        (
            {"type": "glm", "formula": "third ~ x", "family": "binomial"},
            RESIDUAL,
            "nulls.formula",
            "needs two",
        ),
        (
            {"type": "glm", "formula": "y ~ x", "family": "poisson"},
            RESIDUAL,
            "nulls.formula",
            "counts",
        ),
        ({"type": "dist", "column": "y", "family": "gamma"}, XY, "nulls.family", "above 0"),
        ({"type": "dist", "column": "half"}, XY, "nulls.column", "text"),
        (
            {"type": "dist", "column": "y", "params": {"sigma": 1}},
            XY,
            "nulls.params.sigma",
            "mean, sd",
        ),
        ({"type": "dist", "column": "y", "params": {"sd": -1}}, XY, "nulls.params.sd", "above 0"),
        (
            {"type": "dist", "column": "twice"},
            {**XY, "y": "twice", "log_y": True},
            "plot.y",
            "log scale",
        ),
        ({"type": "arima", "column": "y", "order": [5, 1, 2]}, XY, "nulls.column", "too few"),
        ({"type": "arima", "column": "y", "log": True}, XY, "nulls.log", "above 0"),
        ({"type": "arima", "column": "y", "time": "same"}, XY, "nulls.time", "every row"),
        ({"type": "arima", "column": "x", "order": [0, 1, 0]}, XY, "nulls.column", "no noise"),
    ],
)
def test_a_lineup_that_cannot_work_is_refused_at_once(nulls, plot, field, cause):
    found, message = refusal({"dataset": "d", "nulls": nulls, "plot": plot}, d=AWKWARD)
    assert found == field
    assert cause in message


@pytest.mark.parametrize(("scale", "shift"), [(1e-90, 0), (1e90, 0), (1, 1e9)])
def test_units_do_not_change_a_fit(scale, shift):
    trees = table("trees")
    plain, moved = (generate(frame, **LM)[".std.resid"] for frame in (trees, trees * scale + shift))
    assert moved[0] == pytest.approx(plain[0], abs=1e-5)
    assert drawn(trees * scale + shift, LM, RESIDUAL).facts.conventional_p == pytest.approx(
        drawn(trees, LM, RESIDUAL).facts.conventional_p, rel=1e-3
    )


def test_a_group_of_one_has_no_residual_in_any_panel():
    frame = AWKWARD.assign(group=["alone", *["rest"] * 11])
    assert not generate(frame, type="lm", formula="y ~ group")[".std.resid"][:, 0].any()
