"""What a seed draws. A change to a pinned value changes lineups that people have published."""

import numpy as np
import pandas as pd
import pytest

from oddplot.lineups.memory import TablesInMemory
from oddplot.nulls.permute import Permute
from oddplot.nulls.plausible import plausible
from oddplot.plots.scatter import Scatter
from tests.support.lineups import checked, drawn, table

SHUFFLED = {"type": "permute", "column": "Height"}
SCATTER = {"type": "scatter", "x": "Girth", "y": "Height"}
SMALL = {"panels": 4, "canvas": {"width": 300}}
LM = {"type": "lm", "formula": "Height ~ Girth"}
GLM = {**LM, "type": "glm"}
NULLS = {
    "permute": SHUFFLED,
    "within": {**SHUFFLED, "within": "tall"},
    "normal": {"type": "dist", "column": "Height"},
    "gamma": {"type": "dist", "column": "Height", "family": "gamma"},
    "counts": {"type": "dist", "column": "Height", "family": "poisson"},
    "rotate": LM,
    "sigma": {**LM, "sigma": 5},
    "boot": {**LM, "method": "boot"},
    "perm": {**LM, "method": "perm"},
    "poisson": {**GLM, "family": "poisson"},
    "logistic": {"type": "glm", "formula": "tall ~ Girth", "family": "binomial"},
    "weights": {**LM, "weights": "1/Girth"},
    "spline": {**LM, "formula": "Height ~ ns(Girth, 3)"},
    "trials": {**GLM, "formula": "cbind(Height, 100 - Height) ~ Girth", "family": "binomial"},
    "negative binomial": {**GLM, "family": "negative binomial"},
    "gamma model": {**GLM, "family": "gamma", "link": "log"},
    "lmer": {"type": "lmer", "formula": "Height ~ Girth + (1 | tall)"},
    "arima": {"type": "arima", "column": "Height", "order": [1, 0, 1]},
    "draws": {"type": "draws", "column": "Height", "dataset": "draws"},
}
# For each panel, the sum of its values times their rows' numbers.
PINNED = {
    "permute": [38508, 37675, 36968, 36945],
    "within": [38508, 38134, 38482, 38384],
    "normal": [38508, 37822, 37269, 37815],
    "gamma": [38508, 37476, 37567, 37349],
    "counts": [38508, 37263, 37582, 37913],
    "rotate": [38508, 38648, 38524, 38624],
    "sigma": [38508, 38593, 38529, 38666],
    "boot": [38508, 38527, 38522, 38457],
    "perm": [38508, 38623, 38672, 38722],
    "poisson": [38508, 39620, 38331, 38524],
    "logistic": [305, 322, 351, 348],
    "weights": [38508, 38735, 38568, 38756],
    "spline": [38508, 38534, 38466, 38606],
    "trials": [38508, 38854, 38776, 38545],
    "negative binomial": [38508, 38837, 38548, 38213],
    "gamma model": [38508, 38341, 38389, 38760],
    "lmer": [38508, 38560, 38593, 37363],
    "arima": [38508, 37276, 37510, 37692],
    "draws": [38508, 22664, 24152, 22415],
    "simulated": [-707.008896, -92.047717, 148.589762, -759.070426],
    "positions": [5, 4, 14, 7, 5],
}


@pytest.fixture
def panel_sums(monkeypatch):
    seen, scene = [], Scatter.scene
    monkeypatch.setattr(Scatter, "scene", lambda *given: seen.append(given[1]) or scene(*given))

    def draw(entry, **tables):
        [lineup] = checked([{**entry, **SMALL}], **tables)
        lineup.spec.draw(TablesInMemory(tables), 1)
        values = seen[-1].columns[entry["plot"]["y"]].values
        return (values @ np.arange(1, values.shape[1] + 1)).tolist()

    return draw


@pytest.mark.parametrize("name", NULLS)
def test_each_null_draws_its_pinned_values(name, panel_sums):
    trees = table("trees").assign(tall=lambda rows: 1.0 * (rows["Height"] > 76))
    draws = pd.DataFrame(np.arange(31 * 40.0).reshape(31, 40) % 97).rename(columns=str)
    plot = {**SCATTER, "y": "tall"} if name == "logistic" else SCATTER
    entry = {"dataset": "d", "nulls": NULLS[name], "plot": plot}
    assert panel_sums(entry, d=trees, draws=draws) == PINNED[name]


def test_a_simulation_draws_its_pinned_values(panel_sums):
    entry = {"simulate": {"model": "slope", "effect": 0.5}, "plot": {"type": "scatter", "y": "y"}}
    assert panel_sums(entry) == pytest.approx(PINNED["simulated"])


def test_the_data_panel_is_where_the_first_release_put_it():
    small = {"canvas": {"width": 300}}
    lineups = [drawn(table("trees"), SHUFFLED, SCATTER, seed, **small) for seed in range(5)]
    assert [lineup.data_panels[0] for lineup in lineups] == PINNED["positions"]


def test_unread_columns_and_the_spelling_of_settings_change_nothing():
    trees = table("trees")
    first = drawn(trees[["Height", "Girth"]], LM, SCATTER, **SMALL)
    spelled = {"type": "lm", "formula": "height~girth", "method": "rotate"}
    assert drawn(trees.assign(batch=None), spelled, SCATTER, **SMALL).png == first.png


def test_a_new_optional_field_changes_neither_the_image_nor_the_keys():
    class Later(Permute):
        blocks: int = 1

    inputs = TablesInMemory({"d": table("trees")})
    [now] = checked(
        [{"dataset": "d", "nulls": SHUFFLED, "plot": SCATTER, **SMALL}], **inputs.tables
    )
    later = now.spec.model_copy(update={"nulls": Later(**SHUFFLED)})
    assert later.draw(inputs, 1).png == now.spec.draw(inputs, 1).png
    assert later.nulls.identity() == now.spec.nulls.identity()


def test_rounding_errors_such_as_another_processor_makes_change_no_draw():
    def draw(error):
        covariance = np.array([[1, error], [error, 1]])
        return plausible(lambda at: -at @ at / 2, np.zeros(2), covariance, np.random.default_rng(1))

    assert draw(1e-15) == pytest.approx(draw(-1e-15))
    assert draw(0).any()
