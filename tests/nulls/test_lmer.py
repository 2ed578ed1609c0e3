"""Mixed models, against lme4 and against the textbook's formulas."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize

from oddplot.lineups.memory import TablesInMemory
from tests.support.files import public_data
from tests.support.lineups import checked, generate, refusal, table

_rng = np.random.default_rng(2)
a, b, x = np.arange(96) // 12, np.arange(96) % 4, _rng.normal(3, 1, 96)
FRAME = pd.DataFrame({"a": a, "b": b, "x": x, "f": list("ppq") * 32, "w": _rng.uniform(1, 5, 96)})
FRAME["y"] = (
    _rng.normal(0, 3, 8)[a]
    + _rng.normal(1, 1, 8)[a] * x
    + _rng.normal(0, 2, 4)[b]
    + _rng.normal(size=32)[4 * a + b]
    + _rng.normal(size=96)
).round(2)
A, B, AB = (np.equal.outer(codes, codes) for codes in (a, b, 4 * a + b))
SLOPES = {"type": "lmer", "formula": "y ~ x + (x | a) + (1 | b)"}


@pytest.mark.parametrize("index", range(2))
def test_the_sleep_studys_fit_matches_lme4(index):
    case = json.loads(public_data("reference/null_models.json").read_text())["mixed"][index]
    fields = {"formula": case["formula"], "reml": case["method"] == "REML"}
    panels = generate(table("sleepstudy"), 1, type="lmer", **fields)
    assert panels[".resid"][0, :5] == pytest.approx(case["first_residuals"], abs=2e-3)
    assert panels[".fitted"][0, :5] == pytest.approx(case["first_fitted"], abs=2e-3)
    effects = [panels[name][0, 0] for name in (".ranef.Subject", ".ranef.Subject.Days")]
    assert effects == pytest.approx(list(case["random_effects_of_subject_308"].values()), abs=2e-3)


def by_definition(y, covariance, count, weights):
    """REML's residuals, times the roots of the weights, and leverages, from the whole matrix."""
    design = np.vander(x, 2)

    def solved(free):
        inverse = np.linalg.inv(np.diag(1 / weights) + covariance(*free))
        information = design.T @ inverse @ design
        p = inverse - inverse @ design @ np.linalg.solve(information, design.T @ inverse)
        sizes = np.linalg.slogdet(information).logabsdet - np.linalg.slogdet(inverse).logabsdet
        return sizes + (len(y) - 2) * np.log(y @ p @ y), p

    _, p = solved(optimize.minimize(lambda free: solved(free)[0], np.full(count, 0.5)).x)
    return p @ y / np.sqrt(weights), 1 - np.diag(p) / weights


@pytest.mark.parametrize(
    ("terms", "count", "covariance"),
    [
        ("(1 | a)", 1, lambda s: s**2 * A),
        ("(1 | a/b)", 2, lambda s, t: s**2 * A + t**2 * AB),
        ("(x || a)", 2, lambda s, t: (s**2 + t**2 * np.outer(x, x)) * A),
        (
            "(x | a) + (1 | b) + (1 | a:b)",
            5,
            lambda s, r, t, u, v: (
                (np.outer(s + r * x, s + r * x) + t**2 * np.outer(x, x)) * A + u**2 * B + v**2 * AB
            ),
        ),
    ],
)
def test_a_null_is_refitted_by_reml_with_the_weights(terms, count, covariance):
    panels = generate(FRAME, 1, type="lmer", formula=f"y ~ x + {terms}", weights="w")
    residuals, leverage = by_definition(panels["y"][1], covariance, count, FRAME["w"].to_numpy())
    assert panels[".resid"][1] == pytest.approx(residuals, abs=2e-3)
    assert panels[".hat"][1] == pytest.approx(leverage, abs=1e-3)


def test_units_and_origins_do_not_change_the_fit():
    moved = FRAME.assign(x=2000 + x / 100, y=1e9 + FRAME["y"] * 1e4)
    expected = generate(FRAME, 1, **SLOPES)[".std.resid"][0]
    assert generate(moved, 1, **SLOPES)[".std.resid"][0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("response", ["y", "log(y + 50)", "I(y + 3000 * sin(a))"])
def test_every_panel_has_the_datas_variances_and_effects_of_its_own(response):
    frame = FRAME.assign(y=FRAME["y"] + np.sin(x) / 100)
    panels = generate(frame, 9, type="lmer", formula=f"{response} ~ x + (x | a) + (1 | b)")
    for name in (".resid", ".ranef.a", ".ranef.a.x", ".ranef.b"):
        assert panels[name].std(axis=1) == pytest.approx(panels[name][0].std(), rel=0.01)
        assert len(np.unique(panels[name][:, 0].round(5))) == 10


def test_a_random_slope_for_only_two_groups_does_not_set_the_data_apart():
    panels = generate(FRAME, 5, type="lmer", formula="y ~ x + (x | I(a > 3))")
    assert panels[".resid"].std(axis=1) == pytest.approx(panels[".resid"][0].std(), rel=5e-4)


def test_the_fit_is_the_fixed_part_and_the_named_random_effects():
    panels = generate(FRAME, 2, type="lmer", formula="y ~ 1 + (x + f | a)", weights="w")
    random = panels[".ranef.a"] + panels[".ranef.a.x"] * x
    random += panels[".ranef.a.fq"] * (FRAME["f"] == "q").to_numpy()
    assert np.ptp(panels[".fitted"] - random, axis=1) == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize(
    ("plot", "points"),
    [
        ({"type": "qq", "x": ".ranef.a.x"}, 8),
        ({"type": "scatter", "x": ".ranef.a", "y": ".ranef.a.x", "color": "a"}, 8),
        ({"type": "histogram", "x": ".ranef.b"}, 4),
        ({"type": "scatter", "x": ".ranef.a", "y": ".resid"}, 96),
        ({"type": "box", "x": "a"}, 96),
    ],
)
def test_a_plot_of_random_effects_shows_each_group_once(plot, points, monkeypatch):
    [lineup] = checked([{"dataset": "d", "nulls": SLOPES, "plot": plot, "panels": 2}], d=FRAME)
    monkeypatch.setattr(type(lineup.spec.plot), "scene", lambda _, panels, rng: panels)
    panels = lineup.spec.loose_panels(TablesInMemory({"d": FRAME}), 1, 2).panels
    assert {column.values.shape[1] for column in panels.columns.values()} == {points}


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ x", "type lm"),
        ("y ~ x + (1 | b)", "its random effects are .ranef.b"),
        ("y ~ x + (1 | w)", "96 random effects for 96 rows"),
        ("y ~ x + (1 | I(a > 9))", "two groups"),
        ("y ~ x + (1 | a) + (x | a)", "(0 + x | a)"),
        ("y ~ x * (1 | a)", "by itself"),
        ("y ~ 1 | a + 1 | b", "brackets"),
        ("y ~ (0 | a)", "before the bar"),
        ("I(a^2) ~ x + (1 | a)", "vary within the groups"),
        ("b ~ 1 + (1 | a)", "singular fit"),
        ("f ~ x + (1 | a)", "holds text"),
        ("y ~ (poly(x, 10) | b) + (1 | a)", "60 variances"),
    ],
)
def test_a_bad_mixed_model_is_refused_with_its_cause(formula, cause):
    nulls, plot = {"type": "lmer", "formula": formula}, {"type": "qq", "x": ".ranef.a"}
    field, message = refusal({"dataset": "d", "nulls": nulls, "plot": plot}, d=FRAME)
    assert field == "nulls.formula"
    assert cause in message
