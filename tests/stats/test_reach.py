"""A design that cannot reach its level says so, before the study and in its results."""

import csv
import io
import json

import pytest

from tests.support.analysis import analyzed, run_analyze
from tests.support.samples import PERMUTED, TREES, picture, written

ONE_OF_TWO_TARGETS = "observer,lineup,panels,data_panel,choice\n" + "".join(
    f"o{observer},a,20,5;12,5\n" for observer in range(34)
)


def test_34_picks_of_one_of_two_data_panels_read_as_found_in_every_format(tmp_path):
    result = analyzed(ONE_OF_TWO_TARGETS)["a"]
    table = run_analyze(ONE_OF_TWO_TARGETS, f"--report={tmp_path / 'report.html'}").stdout
    [row] = csv.DictReader(io.StringIO(run_analyze(ONE_OF_TWO_TARGETS, "--format=csv").stdout))
    page = (tmp_path / "report.html").read_text()

    assert (result["p_value"], result["least_p_value"], result["significant"]) == (0.1, 0.1, False)
    for text in (result["explanation"], row["explanation"], table, page):
        assert "The data were found: panel 5 drew 34 of 34 picks" in text
        assert "only 1 of 2 data panels tested together, the least possible p is 0.1," in text
    for text in (table, page):
        assert "found, not significant" in text
        assert "Panel 5 alone: 34 picks, rank p = 0.0526, the least possible." in text
        assert "Panel 12 alone: 0 picks, rank p = 1." in text


@pytest.mark.parametrize(
    ("rules", "lineup", "words"),
    [
        ("", "panels: 20", None),
        ("", "panels: 9, fresh_nulls: true", None),
        ("analysis: {level: 0.12}", "panels: 9", None),
        ("analysis: {method: majumder}", "panels: 9", None),
        ("", "panels: 9, role: rorschach", None),
        ("", "panels: 19", "0.0526, above the level of 0.05. Use 20 panels or more, or fresh"),
        ("", "panels: 9, replicates: 3", "'a-1' and 2 more like it cannot be significant"),
        ("analysis: {stop_at_lead: 3}", "panels: 4", "the least possible p is 0.25"),
        ("analysis: {method: rank, level: 0.01}", "panels: 20", "Use a higher level"),
        ("evaluations_per_lineup: 18", "panels: 2, fresh_nulls: true", "19 evaluations or more"),
        ("evaluations_per_lineup: 19", "panels: 2, fresh_nulls: true", None),
    ],
)
def test_a_dry_run_notes_a_level_that_is_out_of_reach(oddplot, tmp_path, rules, lineup, words):
    study = f"{rules}\nlineups: [{{name: a, dataset: trees.csv, {PERMUTED}, {lineup}}}]"
    written(tmp_path, {"study.yaml": study, "trees.csv": TREES})
    run = oddplot("create", tmp_path, "--dry-run")

    assert run.exit_code == 0, run.output
    assert words in run.stderr if words else "significant" not in run.stderr


def test_a_dry_run_warns_that_one_of_two_data_panels_is_not_enough(oddplot, tmp_path):
    study = "lineups: [{name: a, image: a.png, panels: 20, data_panel: [5, 12]}]"
    written(tmp_path, {"study.yaml": study, "a.png": picture(size=(500, 400))})
    notes = oddplot("create", tmp_path, "--dry-run").stderr
    assert "cannot be significant if observers all favour one data panel" in notes


def test_a_plan_for_few_panels_gives_the_cause_and_the_remedy(oddplot):
    few = ("plan", "--detection-rate=0.9", "--panels=9")
    refused, table = oddplot(*few), oddplot(*few, "--evaluations-per-lineup=20")
    plan = json.loads(oddplot(*few, "--evaluations-per-lineup=20", "--format=json").stdout)

    assert refused.exit_code
    assert (plan["method"], plan["level"], plan["power"]) == ("rank", 0.05, 0)
    for text in (refused.stderr, table.stdout, *plan["notes"]):
        assert "the least possible p is 0.111, above the level of 0.05. Use 20 panels" in text
    assert json.loads(oddplot(*few, "--fresh-nulls", "--format=json").stdout)["notes"] == []
