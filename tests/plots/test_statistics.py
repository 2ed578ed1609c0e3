"""Each plot's marks, against an independent computation."""

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib import cbook
from scipy import stats

from oddplot.panels import Panels
from oddplot.plots.crossvalidation import held_out_scores
from tests.plots.pixels import panels_of, scene_of, values_on


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def in_data_units(scene, mark):
    x, y = np.broadcast_arrays(mark.x, mark.y)
    return values_on(scene.x, x), values_on(scene.y, y)


def test_fitted_line_is_least_squares_over_its_own_group(rng):
    x, y = rng.normal(size=(2, 3, 40))
    group = np.arange(40) % 2
    scene = scene_of(panels_of(x=x, y=y, g=group), "scatter", x="x", y="y", color="g", trend="line")
    across, up = in_data_units(scene, scene.marks[-1])
    for panel in range(3):
        own_x, own_y = x[panel, group == 1], y[panel, group == 1]
        shown = ~np.isnan(up[panel])
        line = np.polyval(np.polyfit(own_x, own_y, 1), across[panel, shown])
        assert up[panel, shown] == pytest.approx(line, abs=1e-9)
        assert across[panel, shown][[0, -1]] == pytest.approx([own_x.min(), own_x.max()])


@pytest.mark.parametrize("spread", ["uniform", "lognormal"])
def test_smoother_agrees_with_lowess(rng, spread):
    x = getattr(rng, spread)(size=300)
    y = np.sin(5 * x / x.max()) + rng.normal(0, 0.3, (2, 300))
    scene = scene_of(panels_of(x=x, y=y), "residual", x="x", y="y", trend="smooth")
    across, up = in_data_units(scene, scene.marks[-1])
    expected = sm.nonparametric.lowess(y[1], x, it=0, xvals=across[1])
    assert up[1] == pytest.approx(expected, abs=0.01 * np.ptp(y))


def test_boxes_whiskers_and_outliers_are_tukeys(rng):
    y = rng.standard_t(2, (3, 90)).round(1)
    group = rng.integers(0, 3, (3, 90))
    scene = scene_of(panels_of(y=y, g=group), "box", x="g", y="y")
    boxes, below, above, medians, outliers = (values_on(scene.y, mark.y) for mark in scene.marks)
    for panel in range(3):
        expected = cbook.boxplot_stats([y[panel, group[panel] == g] for g in range(3)])
        for key, found in {
            "q1": boxes[panel, :, 0],
            "q3": boxes[panel, :, 2],
            "whislo": below[panel, ::3],
            "whishi": above[panel, 1::3],
            "med": medians[panel, ::3],
        }.items():
            assert found == pytest.approx([box[key] for box in expected], abs=1e-9)
        fliers = np.concatenate([np.sort(box["fliers"]) for box in expected])
        assert outliers[panel][~np.isnan(outliers[panel])] == pytest.approx(fliers)


def test_histogram_counts_in_bins_that_all_panels_share(rng):
    x = rng.normal([[0], [2]], size=(2, 200))
    scene = scene_of(panels_of(x=x), "histogram", x="x", bins=12)
    heights = np.nan_to_num(values_on(scene.y, scene.marks[0].y[..., 2]))
    expected = [np.histogram(row, 12, (x.min(), x.max()))[0] for row in x]
    assert heights == pytest.approx(np.array(expected))


def test_histogram_of_rounded_values_has_no_comb():
    x = np.tile(np.arange(30) / 10, 10)
    scene = scene_of(panels_of(x=x), "histogram", x="x")
    assert values_on(scene.y, scene.marks[0].y[0, :, 2]) == pytest.approx([20] * 15)


def test_densities_share_one_bandwidth(rng):
    x = rng.normal(0, [[1], [2], [3]], (3, 400))
    scene = scene_of(panels_of(x=x), "density", x="x")
    across, up = in_data_units(scene, scene.marks[-1])
    bandwidth = 0.9 * min(x[1].std(), stats.iqr(x[1]) / 1.34) * 400**-0.2
    expected = stats.norm.pdf(across[..., None], x[:, None], bandwidth).mean(axis=2)
    assert up == pytest.approx(expected / expected.max(), abs=0.02)


def test_violin_is_widest_at_the_mode_and_ends_with_its_group(rng):
    y = np.concatenate([rng.normal(0, 1, 500), rng.normal(5, 1, 500)])
    scene = scene_of(panels_of(y=y, g=["a"] * 500 + ["b"] * 500), "violin", x="g", y="y")
    across, up = scene.marks[0].x[0, 1], values_on(scene.y, scene.marks[0].y[0, 1])
    assert up[across.argmax()] == pytest.approx(5, abs=0.4)
    assert [up.min(), up.max()] == pytest.approx([y[500:].min(), y[500:].max()])


def test_ecdf_steps_up_at_each_value():
    scene = scene_of(panels_of(x=[[3, 1, 2, 2], [1, 3, np.nan, np.nan]]), "ecdf", x="x")
    across, up = in_data_units(scene, scene.marks[0])
    for panel, shares in enumerate([[0, 0.25, 0.75, 1], [0, 0.5, 0.5, 1]]):
        assert np.interp([0.9, 1.5, 2.5, 3.1], across[panel], up[panel]) == pytest.approx(shares)


def test_bars_show_counts_or_means():
    panels = panels_of(dose=[2, 0.5, 2, 1], y=[4, -1, 6, 3])
    counts, means = scene_of(panels, "bar", x="dose"), scene_of(panels, "bar", x="dose", y="y")
    assert counts.x.categories == ("0.5", "1", "2")
    assert values_on(counts.y, counts.marks[0].y[0, :, 2]) == pytest.approx([1, 1, 2])
    assert values_on(means.y, means.marks[0].y[0, :, 2]) == pytest.approx([-1, 3, 5])


def test_lines_run_left_to_right_within_each_group():
    panels = panels_of(t=[3, 1, 2, 1], y=[30, 10, 25, 15], tree=[*"aabb"])
    scene = scene_of(panels, "line", x="t", y="y", group="tree")
    _, up = in_data_units(scene, scene.marks[0])
    assert up[0] == pytest.approx([10, 30, np.nan, 15, 25], nan_ok=True)


def test_cells_darken_with_the_log_of_their_count(rng):
    x, y = rng.normal(size=(2, 500))
    shades = scene_of(panels_of(x=x, y=y), "bin2d", x="x", y="y", bins=6).marks[0].shades[0]
    counts = np.histogram2d(y, x, 6)[0]
    assert ((shades == 0) == (counts == 0)).all()
    assert np.corrcoef(shades[counts > 0], np.log(counts[counts > 0]))[0, 1] == pytest.approx(1)


def test_normal_qq_has_rs_positions_and_a_line_through_the_quartiles(rng):
    x = rng.exponential(size=50)
    scene = scene_of(panels_of(x=x), "qq", x="x")
    line, points = (in_data_units(scene, mark) for mark in scene.marks)
    assert points[0][0] == pytest.approx(stats.norm.ppf((np.arange(50) + 0.5) / 50))
    assert points[1][0] == pytest.approx(np.sort(x))
    on_line = np.interp(stats.norm.ppf([0.25, 0.75]), line[0][0], line[1][0])
    assert on_line == pytest.approx(np.quantile(x, [0.25, 0.75]))


def test_qq_follows_the_nulls_family_unless_it_names_one(rng):
    x = rng.exponential(size=50)
    panels = Panels(2, panels_of(x=x).columns, reference=stats.gamma(3))
    shares = (np.arange(50) + 0.5) / 50
    for options, expected in [
        ({}, stats.gamma(3)),
        ({"family": "exponential"}, stats.expon(scale=x.mean())),
        ({"family": "uniform", "params": {"min": 0, "max": 9}}, stats.uniform(0, 9)),
    ]:
        scene = scene_of(panels, "qq", x="x", **options)
        line, points = (in_data_units(scene, mark) for mark in scene.marks)
        assert points[0][0] == pytest.approx(expected.ppf(shares))
        assert line[0] == pytest.approx(line[1])


def test_log_scale_spaces_powers_evenly():
    panels = panels_of(x=[1, 10, 100], y=[1, 10, 100])
    points = scene_of(panels, "scatter", x="x", y="y", log_x=True).marks[0]
    assert points.x[0] == pytest.approx([0, 0.5, 1])
    assert points.y[0] == pytest.approx([0, 1 / 11, 1])


def test_each_panel_scores_a_row_by_its_own_fit_without_that_row(rng):
    design = np.vstack([np.ones(120), rng.normal(size=(2, 120))])
    classes = np.array([rng.permutation(120) < 60 for _ in range(3)], float)
    scores = held_out_scores(design[None], classes, folds=60)
    for labels, found in zip(classes, scores, strict=True):
        # With as many folds as rows of a class, a fold is one row of each.
        held = [np.flatnonzero(labels == 1)[0], np.flatnonzero(labels == 0)[-1]]
        fit = sm.Logit(np.delete(labels, held), np.delete(design, held, axis=1).T).fit(disp=False)
        assert found[held] == pytest.approx(fit.params @ design[:, held], abs=1e-3)


def test_roc_area_is_that_of_the_true_model_and_a_half_for_noise(rng):
    x = rng.normal(size=4000)
    real = x + rng.logistic(size=4000) > 0
    panels = panels_of(x=x, label=[real, rng.permutation(real)])
    curve = scene_of(panels, "roc", y="label", predictors=["x"]).marks[-1]
    true_area = stats.mannwhitneyu(x[real], x[~real]).statistic / real.sum() / (~real).sum()
    assert np.trapezoid(curve.y, curve.x) == pytest.approx([true_area, 0.5], abs=0.03)


def test_separated_classes_give_a_perfect_roc_curve():
    x = np.r_[np.arange(20), np.arange(30, 50)]
    panels = panels_of(x=x, copy=2 * x, label=["no"] * 20 + ["yes"] * 20)
    curve = scene_of(panels, "roc", y="label", predictors=["x", "copy"]).marks[-1]
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(1)


def test_tied_scores_give_the_diagonal():
    panels = panels_of(x=[1] * 20, label=[0] * 10 + [1] * 10)
    curve = scene_of(panels, "roc", y="label", predictors=["x"]).marks[-1]
    assert curve.y == pytest.approx(curve.x)
