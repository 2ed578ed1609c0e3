"""Generated lineups: what they share, and what they say of themselves."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import oddplot
from oddplot.lineups.memory import TablesInMemory
from oddplot.nulls.lm import LinearModel
from tests.support.lineups import checked, drawn, refusal, table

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


def test_a_permuted_column_by_groups_is_the_same_data_in_boxes_and_in_colours():
    entry = {"dataset": "d", "nulls": {"type": "permute", "column": "len"}}
    plots = [
        {"type": "box", "x": "supp", "y": "len"},
        {"type": "ecdf", "x": "len", "color": "supp"},
    ]
    boxes, colours = checked([{**entry, "plot": plot} for plot in plots], d=table("toothgrowth"))
    assert boxes.outline == colours.outline


@pytest.fixture
def generations(monkeypatch):
    calls, generate_nulls = [], LinearModel.generate
    monkeypatch.setattr(
        LinearModel, "generate", lambda *given: calls.append(1) or generate_nulls(*given)
    )
    return calls


def test_a_thousand_replicates_are_tried_out_once(generations):
    assert len(checked([{**TREES, "replicates": 1000}], d=table("trees").copy())) == 1000
    assert len(generations) == 1


def test_a_lineup_that_is_drawn_at_once_makes_its_nulls_once_and_looks_the_same(
    generations, tmp_path
):
    entry = {**TREES, "name": "l0", "dataset": "trees.csv"}
    table("trees").to_csv(tmp_path / "trees.csv", index=False)
    (tmp_path / "study.yaml").write_text(str({"seed": 1, "lineups": [entry]}))

    rendered = oddplot.render(tmp_path / "study.yaml")["l0"]
    shown = oddplot.lineup(table("trees"), LM, "residual", seed=1, name="l0")

    assert len(generations) == 2
    assert rendered.png == shown.png == drawn(table("trees"), LM, TREES["plot"]).png


def test_no_seed_is_refused_for_a_null_that_happens_to_equal_the_data():
    rows = pd.DataFrame({"Girth": [1, 2, 3], "Height": [1, 1, 2]})
    lineups = [oddplot.lineup(rows, SHUFFLED, SCATTER, panels=2, seed=seed) for seed in range(8)]
    assert {len(set(pictures(lineup))) for lineup in lineups} == {1, 2}
    with pytest.raises(oddplot.InputError, match="plot: every panel would be the same"):
        oddplot.lineup(rows, SHUFFLED, {"type": "histogram", "x": "Height"})


def test_nulls_that_often_leave_a_log_scale_are_refused_whatever_the_seed():
    rows = pd.DataFrame({"Girth": range(5), "Height": [0.1, 0.2, 0.3, 0.4, 9]})
    nulls, plot = {"type": "dist", "column": "Height"}, {**SCATTER, "log_y": True}
    for seed in range(5):
        with pytest.raises(oddplot.InputError, match=r"plot\.y: a log scale needs positive"):
            oddplot.lineup(rows, nulls, plot, panels=2, seed=seed)


def test_facts_say_which_nulls_are_exact():
    def kind(**nulls):
        return drawn(table("trees"), nulls, {"type": "qq", "x": "Volume"}, **SMALL).facts.nulls

    assert kind(**LM) == kind(**LM, method="pboot") == "exact"
    assert kind(type="dist", column="Volume", family="log-normal") == "exact"
    assert (
        kind(**LM, method="boot")
        == kind(type="dist", column="Volume", family="gamma")
        == "approximate"
    )


def test_a_chosen_test_and_distance_replace_the_matching_ones():
    usual = drawn(table("trees"), LM, TREES["plot"]).facts
    chosen = drawn(
        table("trees"), LM, TREES["plot"], conventional_test="shapiro_wilk", distance="separation"
    ).facts
    assert (usual.conventional_test, chosen.conventional_test) == ("reset", "shapiro_wilk")
    assert chosen.difficulty not in (None, usual.difficulty)
    assert (
        refusal({**TREES, "conventional_test": "kruskal_wallis"}, d=table("trees"))[0]
        == "conventional_test"
    )


def test_only_rows_that_lack_a_value_that_is_read_are_dropped_and_counted(caplog):
    trees = table("trees").assign(Height=np.nan)
    trees.loc[trees.index[:3], "Girth"] = np.nan
    assert oddplot.lineup(trees, LM, {"type": "qq"}, **SMALL).facts.rows_dropped == 3
    assert caplog.messages == ["3 rows with a missing value left out of 'lineup'"]


def test_resampled_residuals_cannot_test_their_own_shape():
    entry = {**TREES, "nulls": {**LM, "method": "perm"}, "plot": {"type": "qq"}}
    field, message = refusal(entry, d=table("trees"))
    assert (field, "rotate" in message) == ("plot", True)


def test_a_test_of_any_normal_does_not_match_one_given_normal():
    nulls = {"type": "dist", "column": "Height", "params": {"mean": 0, "sd": 1}}
    facts = drawn(table("trees"), nulls, {"type": "qq", "x": "Height"}, **SMALL).facts
    assert facts.conventional_test is None
