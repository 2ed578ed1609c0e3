"""The comparison of a factor's levels, against lme4 and simulated truth."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import oddplot
from benchmarks.known_truth import Paired
from tests.support.analysis import run_analyze
from tests.support.files import public_data


def compared(rows, *options):
    content = rows if isinstance(rows, bytes) else rows.to_csv(index=False)
    run = run_analyze(content, "--format=json", *(options or ["--compare=design"]))
    assert run.exit_code == 0, run.output
    return json.loads(run.stdout)["comparison"]


def reference(name):
    fit = json.loads(public_data("reference/glmer_reference.json").read_text())["fits"][name]
    return public_data(f"responses/{fit['file']}").read_bytes(), fit["tight"]


@pytest.fixture
def rows():
    rows = Paired(rates=(0.4, 0.65)).responses(observers=60, seed=1)
    return rows.assign(size=np.where(rows.data_key % 2, "small", "large"))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("robinson_main", ["--compare=design", "--within=curvature", "--repeats=all"]),
        ("majumder_exp1", ["--compare=effect", "--adjust-for=none", "--repeats=first"]),
    ],
)
def test_the_fit_is_glmers(name, options):
    content, glmer = reference(name)
    ours = compared(content, *options)
    for row, (term, ratio) in zip(ours["contrasts"], glmer["odds_ratios"].items(), strict=True):
        assert row["odds_ratio"] == pytest.approx(ratio["estimate"], rel=1e-3)
        assert row["standard_error"] == pytest.approx(glmer["standard_errors"][term], rel=0.01)
        assert (row["low"], row["high"]) == pytest.approx(
            (ratio["lower"], ratio["upper"]), rel=0.01
        )
    test = ours["interactions"][0] if ours["within"] else ours["test"]
    assert test["statistic"] == pytest.approx(glmer["likelihood_ratio_test"]["statistic"], abs=0.01)
    assert sorted(ours["variances"].values()) == pytest.approx(
        sorted(glmer["variances"].values()), rel=1e-3
    )


def test_an_interaction_that_nobody_asked_about_leads():
    content, glmer = reference("robinson_main_first_answers")
    ours = compared(content, "--compare=Design", "--repeats=first")
    *within, pooled = ours["contrasts"]
    expected = [ratio["estimate"] for ratio in glmer["odds_ratios"].values()]
    assert [row["odds_ratio"] for row in within] == pytest.approx(expected, rel=1e-3)
    assert (ours["within"], pooled["within"], pooled["baseline"]) == ("curvature", None, "linear")
    assert "for new data sets" in ours["notes"][0]


def test_targets_and_times_are_those_of_lme4():
    """From lme4 2.0-6. The file does not say which target is which, so they go by position."""
    rows = pd.read_csv(public_data("responses/vanderplas_two_targets.csv"), dtype="str")
    key = rows.drop_duplicates("lineup")
    key = key[["lineup"]].assign(
        data_panel="a=" + key.data_panel.str.replace(";", ";b="),
        data_key=key.lineup.str.rpartition("_")[0],
    )
    analysis = oddplot.analyze(rows, lineups=key, repeats="first", baseline="plain")

    contest = analysis.comparison.targets["b against a"]
    odds = {row.level: (np.log(row.fitted), row.standard_error) for row in contest.estimates}
    assert contest.answers == 10_972
    assert odds["plain"] == pytest.approx((-0.1554, 0.2653), abs=1e-3)
    assert odds["trendError"] == pytest.approx((0.0757, 0.2652), abs=1e-3)
    time = analysis.comparison.time.table().set_index("level").loc["color"]
    assert (np.log(time.time_ratio), time.standard_error) == pytest.approx(
        (0.1481, 0.0187), abs=1e-4
    )
    a, b = (analysis.models.target_rates[name]["all"][0].pick_share.value for name in "ab")
    assert a + b == pytest.approx(analysis.models.overall.pick_share.value)


def test_a_factor_that_favours_one_design_is_adjusted_for():
    rows = Paired(rates=(0.5, 0.5), data_sets=40, paired=False).responses(observers=100, seed=2)
    easy = rows.data_key % 10 < np.where(rows.design == "b", 8, 2)
    lucky = np.random.default_rng(0).random(len(rows)) < 0.8
    rows = rows.assign(easy=easy, choice=rows.choice.mask(easy & lucky, 1))
    [crude] = compared(rows, "--adjust-for=none")["contrasts"]
    adjusted = compared(rows)["contrasts"][-1]
    assert adjusted["low"] < 1 < crude["low"]


def test_a_replicates_running_number_is_not_adjusted_for(rows):
    assert compared(rows.assign(replicate=rows.data_key % 3))["adjusted_for"] == ["size"]


def test_an_arm_is_adjusted_for_and_can_be_compared(rows):
    arm = np.where(rows.observer < 30, "taught", "naive")
    rows = rows.assign(arm=arm, choice=rows.choice.mask((arm == "taught") & (rows.index % 2), 1))
    assert compared(rows)["adjusted_for"] == ["size", "arm"]
    taught = compared(rows, "--compare=arm")["contrasts"][-1]
    assert (taught["level"], taught["baseline"], taught["low"] > 1) == ("taught", "naive", True)


def test_a_separated_level_has_no_ratio_and_spoils_no_other(rows):
    rows.loc[(rows.design == "b") & (rows["size"] == "large"), "choice"] = 1
    ours = compared(rows, "--within=size")
    large, small = ours["contrasts"]
    assert (ours["separated"], large["odds_ratio"], small["low"] > 1) == (True, None, True)
    assert "separated: at design b with size large, the answers" in ours["notes"][0]


def test_a_variance_of_zero_is_called_singular(rows):
    alike = rows.assign(choice=1 + (rows.observer // 2 + rows.data_key) % 2)
    ours = compared(alike)
    assert ours["singular"]
    assert "singular: the variance between observers and between data sets" in ours["notes"][0]


def test_what_cannot_be_told_from_the_design_is_named(rows):
    ours = compared(rows.assign(colour=rows.design + "!"))
    assert "not adjusted for colour, which cannot be told apart from design" in ours["notes"][-1]
    [lone] = compared(rows[rows.lineup.isin(["0a", "1b"])])["contrasts"]
    assert (lone["low"], lone["p_value"]) == (None, None)


def test_intervals_cover_the_truth_with_few_data_sets():
    truth = Paired(rates=(0.4, 0.6), data_sets=6, each=6, paired=False, data_set_sd=1)
    found = [truth.contrast(observers=40, seed=seed) for seed in range(40)]
    assert sum(row.low < truth.odds_ratio < row.high for row in found) >= 36


def test_tables_and_figures_are_written_with_names_as_text(rows, tmp_path):
    rows = rows.assign(design=rows.design.replace({"b": "=$x_$ <b>"})).rename(
        columns={"size": "../n"}
    )
    run = run_analyze(rows.to_csv(), "--baseline=a", "--format=csv", f"--export={tmp_path}")
    assert run.stdout == (tmp_path / "contrasts.csv").read_text()
    table = pd.read_csv(io.StringIO(run.stdout))
    assert (table.outcome.tolist(), table.level[0]) == (["detection", "time"], "'=$x_$ <b>")
    assert (tmp_path / "odds-ratios.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (tmp_path / "rates-by-n.svg").read_text()


def test_rates_by_several_factors_at_once(rows):
    rates = oddplot.analyze(rows, rates_by="design,size").models.detection_rates["design,size"]
    expected = (rows.choice == 1).groupby([rows.design, rows["size"]]).mean()
    assert {rate.level: rate.pick_share.value for rate in rates} == pytest.approx(
        {", ".join(levels): share for levels, share in expected.items()}
    )


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--compare=colour", "no factor 'colour'; the factors are design, size"),
        ("--within=design", "must be another factor"),
        ("--baseline=c", "use one of a, b"),
    ],
)
def test_a_comparison_that_cannot_be_meant_is_refused(rows, option, cause):
    run = run_analyze(rows.to_csv(index=False), option)
    assert (run.exit_code, cause in run.output) == (1, True)
