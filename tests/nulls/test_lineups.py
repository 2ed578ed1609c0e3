"""Generated lineups: what they share, what they refuse, and what they say of themselves."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from oddplot.definition.experiment import SingleLineup
from oddplot.lineups.memory import TablesInMemory
from oddplot.nulls import LinearModel
from tests.support.lineups import checked, drawn, generate, refusal, table

LM = {"type": "lm", "formula": "Volume ~ Girth"}
TREES = {"dataset": "d", "nulls": LM, "plot": {"type": "residual"}}


def pictures(lineup):
    """Each panel's pixels below its number."""
    image = Image.open(io.BytesIO(lineup.png)).convert("RGB")
    return [
        image.crop((r.x, r.y + r.height // 6, r.x + r.width, r.y + r.height)).tobytes()
        for r in lineup.layout.rectangles
    ]


def same_panels(first, second):
    """How many panels of one lineup have a twin in the other, to within shades of rounding."""
    a, b = (
        np.array([np.frombuffer(p, np.uint8) for p in pictures(x)], np.int16)
        for x in (first, second)
    )
    return [place + 1 for place, row in enumerate(a) if np.abs(b - row).mean(axis=1).min() < 0.05]


SHUFFLED = {"type": "permute", "column": "Height"}
SCATTER = {"type": "scatter", "x": "Girth", "y": "Height"}
SMALL = {"panels": 4, "canvas": {"width": 400}}


def test_the_bytes_depend_on_the_seed_and_the_content_but_not_on_the_reference():
    trees = table("trees")
    copy = pd.read_parquet(io.BytesIO(trees.reset_index(drop=True).to_parquet()))
    [other] = checked([{**TREES, "dataset": "0a1b"}], **{"0a1b": copy})
    first = drawn(trees, LM, TREES["plot"])
    assert other.spec.draw(TablesInMemory({"0a1b": copy}), 1).png == first.png
    assert drawn(trees, LM, TREES["plot"], seed=2).png != first.png


def test_lineups_of_one_data_set_share_their_nulls_but_not_their_position():
    lineups = [drawn(table("trees"), SHUFFLED, SCATTER, name=name, **SMALL) for name in "abcdef"]
    assert same_panels(lineups[0], lineups[1]) == [1, 2, 3, 4]
    assert len({lineup.data_panels for lineup in lineups}) > 1


def test_replicates_and_fresh_nulls_repeat_the_data_panel_and_no_other():
    inputs = TablesInMemory({"d": table("trees")})
    entry = {"dataset": "d", "nulls": SHUFFLED, "plot": SCATTER, **SMALL}
    *replicates, fresh = checked(
        [{**entry, "replicates": 2}, {**entry, "fresh_nulls": True}], **inputs.tables
    )

    assert [(r.spec.name, r.spec.factors) for r in replicates] == [
        ("l0-1", {"replicate": 1}),
        ("l0-2", {"replicate": 2}),
    ]
    assert replicates[0].outline.data_key == replicates[1].outline.data_key
    assert replicates[0].outline.nulls_key != replicates[1].outline.nulls_key
    assert fresh.outline.fresh_nulls
    for first, second in (
        [replicate.spec.draw(inputs, 1) for replicate in replicates],
        [fresh.spec.draw(inputs, 1, variant) for variant in (0, 1)],
    ):
        assert same_panels(first, second) == list(first.data_panels)


def test_a_rorschach_lineup_has_no_data_panel():
    test = drawn(table("trees"), SHUFFLED, SCATTER, **SMALL)
    rorschach = drawn(table("trees"), SHUFFLED, SCATTER, role="rorschach", **SMALL)
    assert (rorschach.data_panels, rorschach.facts.conventional_p) == ((), None)
    assert len(pictures(rorschach)) == 4
    assert same_panels(test, rorschach) == []


@pytest.mark.parametrize("panels", [2, 3, 36])
def test_any_number_of_panels_can_be_drawn(panels):
    assert len(drawn(table("trees"), LM, {"type": "qq"}, panels=panels).layout.rectangles) == panels


def test_plot_variants_share_a_data_key_and_unrelated_columns_do_not():
    def entry(column, **plot):
        return {"dataset": "d", "nulls": {"type": "permute", "column": column}, "plot": plot}

    model = {"dataset": "d", "nulls": {"type": "lm", "formula": "Petal.Width ~ Petal.Length"}}
    plain, coloured, other, residual, against, qq = (
        lineup.outline
        for lineup in checked(
            [
                entry("Sepal.Width", type="scatter", x="Sepal.Length", y="Sepal.Width"),
                entry(
                    "Sepal.Width",
                    type="scatter",
                    x="Sepal.Length",
                    y="sepal width",
                    color="Species",
                ),
                entry("Sepal.Width", type="scatter", x="Petal.Length", y="Sepal.Width"),
                {**model, "plot": {"type": "residual"}},
                {**model, "plot": {"type": "residual", "x": "Sepal.Width"}},
                {**model, "plot": {"type": "qq"}},
            ],
            d=table("iris"),
        )
    )
    assert plain == coloured
    assert residual == against == qq
    assert len({plain.data_key, other.data_key, residual.data_key}) == 3


def test_data_sets_with_the_same_groups_get_different_permutations():
    teeth = table("toothgrowth")
    entry = {
        "nulls": {"type": "permute", "column": "supp"},
        "plot": {"type": "box", "x": "supp", "y": "len"},
    }
    first, second = checked(
        [{**entry, "dataset": "a"}, {**entry, "dataset": "b"}],
        a=teeth,
        b=teeth.assign(len=teeth["len"] ** 2),
    )
    assert first.outline.nulls_key != second.outline.nulls_key


def test_a_thousand_replicates_are_tried_out_once(monkeypatch):
    calls, generate_nulls = [], LinearModel.generate
    monkeypatch.setattr(
        LinearModel, "generate", lambda *given: calls.append(1) or generate_nulls(*given)
    )
    assert len(checked([{**TREES, "replicates": 1000}], d=table("trees").copy())) == 1000
    assert len(calls) == 1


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
        ({"type": "lm", "formula": "sin(y) ~ x"}, XY, "plot.y", "cannot undo"),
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


def test_facts_say_which_nulls_are_exact():
    def kind(**nulls):
        return drawn(table("trees"), nulls, {"type": "qq", "x": "Volume"}, **SMALL).facts.nulls

    assert kind(**LM) == kind(type="dist", column="Volume", family="log-normal") == "exact"
    assert (
        kind(**LM, method="boot")
        == kind(type="dist", column="Volume", family="gamma")
        == "approximate"
    )


def test_a_chosen_test_and_distance_replace_the_matching_ones():
    usual = drawn(table("trees"), LM, RESIDUAL).facts
    chosen = drawn(
        table("trees"), LM, RESIDUAL, conventional_test="shapiro_wilk", distance="separation"
    ).facts
    assert (usual.conventional_test, chosen.conventional_test) == ("reset", "shapiro_wilk")
    assert chosen.difficulty not in (None, usual.difficulty)
    assert (
        refusal({**TREES, "conventional_test": "kruskal_wallis"}, d=table("trees"))[0]
        == "conventional_test"
    )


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


def test_a_grid_expands_to_lineups_that_carry_their_factors_and_can_be_stored():
    grid = {"model": "slope", "n": [20, 40], "effect": [0, 0.5], "noise": 2}
    lineups = checked(
        [
            {
                "name": "power",
                "simulate": grid,
                "replicates": 2,
                "plot": ["scatter", {"type": "residual"}],
                **SMALL,
            }
        ]
    )
    assert len({lineup.spec.name for lineup in lineups}) == 16
    last = lineups[-1].spec
    assert last.name == "power-n40-effect0.5-residual-2"
    assert last.factors == {
        "model": "slope",
        "design": "residual",
        "n": 40,
        "effect": 0.5,
        "noise": 2,
        "replicate": 2,
    }
    assert lineups[-1].outline == lineups[-2].outline
    assert len({lineup.outline.data_key for lineup in lineups}) == 8

    stored = SingleLineup(lineup=last.model_dump(mode="json", exclude_none=True)).lineup
    assert stored.expand() == [stored]
    scatter, residual, again = (s.draw(None, 1) for s in (lineups[-2].spec, last, stored))
    assert again == residual
    assert scatter.facts.conventional_p == residual.facts.conventional_p


@pytest.mark.parametrize(
    ("model", "effect", "test"),
    [
        ("slope", 1, "t"),
        ("group-shift", 2, "t"),
        ("curvature", 2, "reset"),
        ("unequal-variance", 0.8, "breusch_pagan"),
        ("correlated-normal", 0.7, "t"),
    ],
)
def test_a_real_effect_stands_out_and_a_true_null_is_known(model, effect, test):
    lineups = checked([{"simulate": {"model": model, "n": 300, "effect": [0, effect]}}])
    null, real = (lineup.spec.draw(None, 1).facts for lineup in lineups)
    assert (null.null_true, real.null_true, real.conventional_test) == (True, False, test)
    assert real.conventional_p < 1e-4 < null.conventional_p
    assert real.difficulty < min(0, null.difficulty)


@pytest.mark.parametrize(
    ("entry", "field"),
    [
        ({"simulate": {"model": "correlated-normal", "effect": 1}}, "simulate.effect"),
        ({"simulate": {"model": "slope", "effect": [1, 1]}}, "simulate.effect"),
        (
            {"simulate": {"model": "slope", "effect": list(range(100))}, "replicates": 1000},
            "simulate",
        ),
        ({"simulate": {"model": "slope", "effect": 1}, "plot": "pie"}, "plot.type"),
        ({"simulate": {"model": "slope", "effect": 1}, "plot": "box"}, "plot.x"),
    ],
)
def test_a_grid_that_cannot_work_is_refused(entry, field):
    assert refusal(entry)[0] == field
