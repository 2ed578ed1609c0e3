import contextlib
import io
import json
from zipfile import ZipFile

import pytest
from sqlalchemy import func, select, text

import oddplot
from oddplot.store.experiments import find_experiment
from oddplot_api.observers import queries as observers
from tests.support.analysis import run_analyze
from tests.support.waiting import eventually


def two_designs(api, **definition):
    lineups = [api.lineup(f"l{n}", factors={"design": "ab"[n % 2], "effect": n}) for n in range(4)]
    study = api.open_study(lineups, **definition)
    for number in range(9):
        observer = study.arrive(f"person-{number}")
        while observer.trial:
            easy = observer.lineup["factors"]["design"] == "b"
            observer.judge(number % 4 != 3 if easy else number % 3 == 0, reason="Outlier")
    return study


def fitted(study):
    reply = study.get("/models", wait=60)
    assert (reply["error"], reply["up_to_date"]) == (None, True)
    return reply


def waiting_fits(database, study):
    query = text("select count(*) from jobs where kind = 'models' and experiment_id = :id")
    return database.scalar(query, {"id": study.id})


def stored_fits(database, study):
    query = text("select count(*) from models where experiment_id = :id")
    return database.scalar(query, {"id": study.id})


@pytest.fixture(scope="module")
def study(api):
    return two_designs(api)


def test_the_models_are_those_of_the_export(study):
    models = fitted(study)["models"]
    export = study.api.get(f"{study.path}/responses.csv").content
    from_file = json.loads(run_analyze(export, "--models", "--format=json").stdout)["models"]
    assert models == from_file
    assert models["comparison"]["contrasts"][0]["odds_ratio"] > 1


def test_any_comparison_is_the_same_over_http_in_python_and_from_the_export(study, stack):
    asked = {"compare": "design", "baseline": "b", "adjust_for": "none"}
    over_http = study.get("/comparison", wait=60, within="", **asked)["comparison"]
    in_python = oddplot.connect(stack.url, stack.key).study(study.id)
    assert over_http == in_python.comparison(**asked).model_dump()
    assert over_http == oddplot.analyze(in_python.responses(), **asked).comparison.model_dump()
    assert "a against b" in study.api.get(f"{study.path}/report", params=asked).text
    archive = ZipFile(io.BytesIO(in_python.download("analysis.zip?baseline=b")))
    assert b'"a","b"' in archive.read("contrasts.csv")
    assert study.api.get(f"{study.path}/comparison", params={"compare": "x"}).status_code == 422


def test_arms_that_see_the_same_lineups_are_compared(api):
    arms = {name: {"instructions": f"Look {name}."} for name in ("briefly", "closely")}
    study = api.open_study(4, arms=arms, evaluations_per_lineup=12)
    for number in range(12):
        observer = study.arrive(f"person-{number}")
        right = 3 if "closely" in observer.state["instructions_html"] else 1
        while observer.trial:
            observer.judge((number // 2 + int(observer.lineup["name"][-1])) % 4 < right)

    models = fitted(study)["models"]
    [contrast] = models["comparison"]["contrasts"]
    assert (contrast["level"], contrast["baseline"]) == ("closely", "briefly")
    assert contrast["odds_ratio"] == pytest.approx(9, rel=0.05)
    assert [rate["pick_share"]["value"] for rate in models["detection_rates"]["arm"]] == [
        0.25,
        0.75,
    ]
    reversed_ = study.get("/comparison", baseline="closely")["comparison"]["contrasts"][0]
    assert reversed_["odds_ratio"] == pytest.approx(1 / 9, rel=0.05)
    assert "For closely against briefly" in api.get(f"{study.path}/report").text


def test_detection_rates_by_a_factor(study):
    fitted(study)
    levels = study.get("/detection-rates", by="design")["levels"]
    rates = {level["level"]: level["pick_share"] for level in levels}
    assert [rates[design]["value"] for design in "ab"] == pytest.approx([3 / 9, 7 / 9])
    assert all(rate["bca"][0] < rate["value"] < rate["bca"][1] for rate in rates.values())

    refusal = study.api.get(f"{study.path}/detection-rates", params={"by": "colour"})
    assert refusal.status_code == 422
    assert "lineup, design, effect" in refusal.json()["detail"]


def test_detection_rates_by_several_factors_are_those_of_each_combination(api):
    cells = [("b", 10), ("b", 2), ("a", 2), ("a", 2)]
    lineups = [
        api.lineup(f"l{n}", factors={"design": design, "status": size, "cell": f"{design}, {size}"})
        for n, (design, size) in enumerate(cells)
    ]
    others = [
        api.lineup("bare", factors={"design": "a"}),
        api.lineup("inkblot", role="rorschach", factors={"design": "c", "status": 2}),
    ]
    study = api.open_study([*lineups, *others], evaluations_per_lineup=6)
    assert study.get("/detection-rates", by=["design", "status"])["levels"] == []
    for number in range(6):
        observer = study.arrive(f"person-{number}")
        while observer.trial:
            observer.judge(number < observer.lineup["factors"].get("status", 0))

    crossed = study.get("/detection-rates", by=["design", "status"])
    combined = study.get("/detection-rates", by="cell", wait=60)
    rates = {level["level"]: level["pick_share"] for level in crossed["levels"]}
    assert list(rates) == ["a, 2", "b, 2", "b, 10"]
    assert [rate["value"] for rate in rates.values()] == pytest.approx([1 / 3, 1 / 3, 1])
    assert rates == {level["level"]: level["pick_share"] for level in combined["levels"]}
    assert crossed["levels"][0]["factors"] == {"design": "a", "status": "2"}
    assert crossed["overall"] == combined["overall"]

    refusal = api.get(f"{study.path}/detection-rates", params={"by": ["design", "colour"]})
    assert (refusal.status_code, "no factor 'colour'" in refusal.text) == (422, True)


def test_a_comparison_of_designs_refuses_an_early_stopped_experiment(api):
    study = two_designs(api, analysis={"stop_at_lead": 5})
    designs = fitted(study)["models"]["comparison"]
    assert designs["status"] == "refused"
    assert "Early stopping" in designs["reason"]
    assert "biases detection rates" in api.get(f"{study.path}/report").text
    assert study.get("/detection-rates")["stopped_early"]


def test_models_are_fitted_only_on_request_and_follow_every_change(api, database):
    study = api.open_study(2, exclude={"min_median_seconds": 2}, simulated=True)

    def removed():
        steps = fitted(study)["models"]["exclusions"]
        return {step["rule"]: step["removed"] for step in steps if step["removed"]}

    study.arrive("careful").finish()
    study.arrive("hasty").finish(response_ms=500)
    study.results()
    assert (waiting_fits(database, study), stored_fits(database, study)) == (0, 0)
    assert removed() == {"too_fast": 2}

    study.arrive("halfway").judge()
    assert removed() == {"too_fast": 2, "pending": 1}

    careful = study.all("/observers")[0]["observer"]
    api.call("PUT", f"{study.path}/observers/{careful}/exclusion", json={"reason": "a test"})
    assert removed() == {"too_fast": 2, "by_hand": 2, "pending": 1}

    eventually(lambda: not waiting_fits(database, study))
    assert study.get("/models", wait=0)["up_to_date"]
    assert not waiting_fits(database, study)


@contextlib.contextmanager
def fit_held_up(database, study):
    """The models worker has read the responses, and cannot finish until the block ends."""
    stuck = text("select count(*) from pg_locks where classid = 4 and not granted")
    lock = 4, func.hashtext(study.id)
    database.execute(select(func.pg_advisory_lock(*lock)))
    try:
        study.get("/models", wait=0)
        eventually(lambda: database.scalar(stuck))
        yield
    finally:
        database.execute(select(func.pg_advisory_unlock(*lock)))


def test_a_slow_model_never_delays_the_p_values(api, database):
    study = api.open_study(1)
    study.arrive("first").finish()
    with fit_held_up(database, study):
        study.arrive("second").finish()
        assert study.results()["lineup-1"]["evaluations"] == 2
        assert not study.get("/models", wait=0)["up_to_date"]
    assert fitted(study)["models"]["overall"]["evaluations"] == 2


def test_an_erased_reason_leaves_the_models(api, database):
    study = api.open_study(1)
    study.arrive("leaving").finish(reason="my own words")
    assert "my own words" in str(fitted(study))
    api.call("POST", f"{study.path}/erasures", json={"external_id": "leaving"})
    assert stored_fits(database, study) == 0


def test_a_fit_that_began_before_an_erasure_is_not_kept(api, database):
    study = api.open_study(1)
    study.arrive("leaving").finish(reason="my own words")
    with fit_held_up(database, study):
        # Over HTTP the erasure would queue behind the fit; this connection holds their lock.
        observers.erase(
            find_experiment(database, study.id), observers.Erasure(external_id="leaving")
        )
    eventually(lambda: not waiting_fits(database, study))
    assert study.get("/models", wait=0)["models"]["reasons"] is None


@pytest.mark.parametrize(
    "name",
    [
        "models",
        "comparison",
        "analysis.zip",
        "detection-rates",
        "report",
        "report.html",
        "deposit.zip",
    ],
)
def test_each_needs_a_key_and_an_experiment(api, study, name):
    assert api.get(f"{study.path}/{name}", headers={"Authorization": ""}).status_code == 401
    assert api.get(f"/v1/experiments/none/{name}").status_code == 404


def test_the_models_and_the_server_agree_on_who_missed_a_check(api):
    lineups = [api.lineup("test"), api.lineup("check", role="check")]
    study = api.open_study(lineups, picks={"min": 0, "max": 3}, exclude={"max_failed_checks": 0})
    [data] = study.data_panels("check")
    a, b = [panel for panel in (1, 2, 3) if panel != data][:2]
    for number, choice in enumerate([[data], [data, a], [data, a, b], [a], []]):
        observer = study.arrive(f"person-{number}")
        while observer.trial:
            observer.answer(choice if observer.lineup["role"] == "check" else [1])

    excluded = {row["observer"]: row["exclusion"] == "failed_checks" for row in study.responses()}
    assert list(excluded.values()) == [False, False, True, True, True]
    quality = fitted(study)["models"]["observers"]
    assert {one["observer"]: "failed_check" in one["flags"] for one in quality} == excluded
