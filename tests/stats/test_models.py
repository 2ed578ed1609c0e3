"""The models of a file, against published fits, other libraries and simulated truth."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, bootstrap

from benchmarks.known_truth import Truth
from oddplot.read_options import ResponseOptions
from oddplot.report.contents import Report
from oddplot.report.page import render
from oddplot.report.terminal import models_text
from oddplot.stats.models.summary import Models, fit_models
from oddplot.stats.response_table import analyze_table
from oddplot.tables.responses import read_responses
from tests.support.analysis import run_analyze
from tests.support.files import public_data


def as_file(frame):
    picks = {name: frame[name].str[0] for name in ("data_panel", "choice")}
    return frame.assign(**picks).to_csv(index=False)


def models_of(content, *options):
    run = run_analyze(content, "--models", "--format=json", *options)
    assert run.exit_code == 0, run.output
    return json.loads(run.stdout)["models"]


def test_the_skill_model_gives_the_published_fit_of_majumders_experiment_1():
    reference = json.loads(public_data("reference/majumder_exp1_skill_model.json").read_text())
    rows = pd.read_csv(public_data("responses/majumder_exp1.csv"), dtype={"choice": "str"})
    first_checks = rows[rows.attention_check == 1].drop_duplicates("observer")
    passed = first_checks[first_checks.choice == first_checks.data_panel.astype(str)]
    screened = rows[rows.observer.isin(passed.observer)].drop_duplicates(["observer", "lineup"])

    skill = models_of(screened.drop(passed.index, errors="ignore").to_csv(index=False))["skill"]

    published = reference["published"]
    assert skill["evaluations"] == published["responses"]
    assert len(skill["observers"]) == published["observers"]
    assert skill["slope"] == pytest.approx(published["slope"], abs=0.005)
    assert skill["slope_variance"] == pytest.approx(published["slope_variance"], abs=0.001)
    assert skill["slope_se"] == pytest.approx(reference["refit"]["se"], rel=0.02)


def test_visual_power_matches_nullabor():
    reference = pd.read_csv(public_data("reference/visual_power_turk_results.csv"), index_col=0)
    rows = pd.read_csv(public_data("responses/nullabor_turk_results.csv"), dtype="str")
    # Nobody found lineup 36's data, so its place is unknown: any panel that nobody picked will do.
    picked = set(rows.choice[rows.lineup == "36"].str.split(";").explode())
    rows = rows.fillna({"data_panel": min({str(panel) for panel in range(1, 21)} - picked)})
    # nullabor counts an observer's second answer to a lineup too.
    rates = models_of(rows.assign(observer=rows.index).to_csv(index=False))["detection_rates"]
    found = {
        int(r["level"]): (r["visual_power"]["value"], r["evaluations"]) for r in rates["lineup"]
    }
    assert found == {row.Index: pytest.approx(row[1:]) for row in reference.itertuples()}


def test_the_skill_model_recovers_a_known_truth():
    frame = Truth(slope=0.4, slope_sd=0.1).responses(observers=400, lineups=60, each=15, seed=1)
    skill = models_of(as_file(frame))["skill"]
    assert skill["slope_interval"][0] < 0.4 < skill["slope_interval"][1]
    assert skill["slope_variance"] == pytest.approx(0.1**2, rel=0.3)


def test_a_model_that_does_not_converge_says_so(tmp_path):
    always_or_never = "observer,lineup,panels,data_panel,choice,effect\n" + "".join(
        f"o{observer},l{lineup},20,1,{1 + observer % 2},{lineup}\n"
        for observer in range(20)
        for lineup in range(1, 9)
    )
    skill = models_of(always_or_never)["skill"]
    assert (skill["status"], "slope" in skill) == ("not_converged", False)
    run = run_analyze(always_or_never, "--models", f"--report={tmp_path / 'r.html'}")
    assert "did not converge" in run.stdout
    assert "did not converge" in (tmp_path / "r.html").read_text("utf-8")


def test_intervals_are_those_of_scipy_resampling_observers():
    frame = Truth(designs=[1], observer_sd=2).responses(observers=40, lineups=12, each=12, seed=2)
    rate = models_of(as_file(frame))["overall"]["pick_share"]
    detected = frame.choice == frame.data_panel
    by_observer = detected.groupby(frame.observer).mean().to_numpy()
    for method in ("percentile", "bca"):
        expected = bootstrap([by_observer], np.mean, method=method, rng=0).confidence_interval
        assert rate[method] == pytest.approx(expected, abs=0.008)
    of_single_answers = bootstrap([detected], np.mean, n_resamples=500, rng=0).confidence_interval
    assert np.ptp(rate["percentile"]) > 1.8 * np.ptp(of_single_answers)


def test_a_file_replayed_with_early_stopping_has_no_comparison_of_designs():
    content = as_file(Truth(designs=[2, 3]).responses(observers=30, lineups=8, each=8, seed=1))
    assert models_of(content)["comparison"]["status"] == "fitted"
    assert models_of(content, "--stop-at-lead=3")["comparison"]["status"] == "refused"


def test_power_curves_count_both_tests_rejections():
    content = "observer,lineup,panels,data_panel,choice,effect,conventional_p\n" + "".join(
        f"o{observer},{lineup},20,1,{choice},{effect},{p}\n"
        for lineup, choice, effect, p in [
            ("a", 2, 0, 0.6),
            ("b", 2, 0, 0.01),
            ("c", 1, -2, 0.01),
            ("d", 2, 2, 0.01),
        ]
        for observer in range(3)
    )
    [curve] = models_of(content)["power_curves"]
    shares = [
        (p["effect"], p["visual"]["share"], p["conventional"]["share"]) for p in curve["points"]
    ]
    assert shares == [(0, 0, 0.5), (2, 0.5, 1)]


def test_power_intervals_count_a_data_set_once_however_often_it_is_plotted():
    def last_point(plots):
        header = "observer,lineup,panels,data_panel,choice,effect,data_key,conventional_p\n"
        content = header + "".join(
            f"o,{key}-{plot},20,1,{1 + key % 2},{key // 5},d{key},{0.01 if key % 5 else 0.5}\n"
            for key in range(10)
            for plot in range(plots)
        )
        return models_of(content)["power_curves"][0]["points"][-1]

    once, thrice = last_point(1), last_point(3)
    assert thrice["conventional"] == once["conventional"]
    wilson = binomtest(4, 5).proportion_ci(method="wilson")
    assert thrice["conventional"]["interval"] == pytest.approx(tuple(wilson))
    assert (thrice["visual"]["lineups"], thrice["visual"]["data_sets"]) == (15, 5)
    assert thrice["visual"]["interval"] == pytest.approx(once["visual"]["interval"])


def test_times_reasons_flags_and_exclusions_of_a_small_file():
    rows = [f"slow,l{n},20,1,{n},40,sure,Outlier; trend" for n in range(1, 6)]
    rows += [f"hasty,l{n},20,1,7,1,unsure,outlier" for n in range(1, 6)]
    rows += ["late,l1,20,1,1,30,sure,", "slow,l1,20,1,2,40,sure,"]
    header = "observer,lineup,panels,data_panel,choice,seconds,confidence,reason\n"

    models = models_of(header + "\n".join(rows), "--evaluations=2", "--rates-by=confidence")

    assert {person["observer"]: person["flags"] for person in models["observers"]} == {
        "hasty": ["fast", "same_choice"],
        "late": [],
        "slow": ["repeated_lineup"],
    }
    steps = [step for step in models["exclusions"] if step["removed"]]
    left = [(step["rule"], step["responses_left"], step["observers_left"]) for step in steps]
    assert left == [("repeat", 11, 3), ("surplus", 10, 2)]
    first = models["timing_by_lineup"]["l1"]
    assert (first["detected"]["median"], first["missed"]["median"]) == (40, 1)
    reasons = [(reason["text"], reason["answers"]) for reason in models["reasons"]["commonest"]]
    assert reasons == [("Outlier", 10), ("trend", 5)]
    rates = {r["level"]: r["pick_share"]["value"] for r in models["detection_rates"]["confidence"]}
    assert rates == {"sure": 0.2, "unsure": 0}


def test_a_factor_may_have_any_name():
    content = "observer,lineup,panels,data_panel,choice,chance\na,l1,20,1,1,high\na,l2,20,1,2,low\n"
    rates = models_of(content)["detection_rates"]["chance"]
    assert {rate["level"]: rate["pick_share"]["value"] for rate in rates} == {"high": 1, "low": 0}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rates-by=colour"], "no column 'colour'"),
        (["--models", "--format=csv"], "not one table"),
    ],
)
def test_options_that_cannot_work_are_explained(options, cause):
    run = run_analyze("observer,lineup,panels,data_panel,choice\na,b,20,1,1\n", *options)
    assert run.exit_code != 0
    assert cause in run.output


_LINEUP = st.tuples(
    st.sampled_from(["1", "1", "1", "1;2", ""]),
    st.sampled_from(["box", "dots", "3", ""]),
    st.sampled_from(["0", "1", "-2.5", "40", "1e-300", "1e300", ""]),
)
_ANSWER = st.tuples(st.sampled_from(["1", "1", "2", "1;3", ""]), st.sampled_from(["0", "3.5", ""]))


@st.composite
def response_files(draw):
    lineups = draw(st.lists(_LINEUP, min_size=1, max_size=6))
    status = draw(st.sampled_from(["counted", "counted", "counted", "excluded"]))
    rows = [
        f"o{observer},l{number},4,{','.join(lineup)},{','.join(draw(_ANSWER))},{status},why"
        for observer in draw(st.lists(st.integers(0, 20), min_size=1, max_size=12))
        for number, lineup in enumerate(lineups)
    ]
    header = "observer,lineup,panels,data_panel,design,effect,choice,seconds,status,reason"
    return "\n".join([header, *rows])


# Shrinking a failure would take minutes.
@settings(max_examples=20, deadline=None, database=None, derandomize=True, phases=[Phase.generate])
@given(response_files())
def test_any_file_gets_models_that_agree_with_its_results_and_a_report(content):
    frame = read_responses(content.encode(), ResponseOptions(repeats="first"))
    results = analyze_table(frame)
    # As stored: JSON has no NaN or infinity.
    models = Models.model_validate_json(fit_models(frame, results).model_dump_json())

    assert models.exclusions[0].responses_left == len(frame)
    assert models.exclusions[-1].responses_left == sum(r.evaluations for r in results)
    shares = {rate.level: rate.pick_share.value for rate in models.detection_rates["lineup"]}
    assert shares == {
        r.name: pytest.approx(r.picks / r.evaluations)
        for r in results
        if r.data_panel and r.evaluations
    }
    assert "nan" not in models_text(models)
    assert "nan" not in render(Report.of_file("", results, models))
