"""What can be changed after the launch."""

from sqlalchemy import func, select

from tests.support.analysis import analyzed
from tests.support.samples import numbered, written, zipped


def amendments(study):
    return {name: result["amended"] for name, result in study.results().items()}


def test_corrections_reach_observers_and_mark_only_the_results_that_they_touch(api):
    lineups = [api.lineup("final", evaluations_per_lineup=1), api.lineup("half answered")]
    study = api.open_study(lineups, platform={"outcomes": {"completed": {"code": "OLD"}}})
    study.arrive("a").finish()

    study.change(title="Corrected", platform={"outcomes": {"completed": {"code": "NEW"}}})
    assert amendments(study) == {"final": [], "half answered": []}
    study.change(question="Which is steepest?", page={"debrief": "Thanks."})

    second = study.arrive("b")
    assert second.trial["question"] == "Which is steepest?"
    assert second.finish().completion["code"] == "NEW"
    assert amendments(study) == {"final": [], "half answered": ["reworded"]}
    changes = [(c["field"], c["before"], c["after"]) for c in study.get("/changes")["items"]]
    assert changes[:2] == [
        ("title", "Lineup study", "Corrected"),
        ("platform.outcomes.completed.code", "OLD", "NEW"),
    ]
    assert [field for field, *_ in changes[2:]] == ["question", "page.debrief"]


def test_a_retired_lineup_is_final_as_it_stands(api, database):
    study = api.open_study(2)
    study.arrive("a").finish()
    at_work = study.arrive("at work")
    name = at_work.lineup["name"]

    api.call("PATCH", f"{study.path}/lineups/{name}", json={"retired": True})
    at_work.finish()

    assert name not in [seen["name"] for seen in study.arrive("c").finish().seen]
    exported = analyzed(api.get(f"{study.path}/responses.csv").content)
    for result in (study.results()[name], exported[name]):
        assert (result["evaluations"], result["final"], result["amended"]) == (1, True, ["retired"])
    assert study.get()["progress"]["evaluations"] == 4
    assert database.scalar(select(func.reconcile(study.id))) == 0


def test_a_lineups_own_k_is_raised_apart_from_the_studys(api):
    lineups = [api.lineup("own", evaluations_per_lineup=1), api.lineup("usual")]
    study = api.open_study(lineups, evaluations_per_lineup=2)
    study.change(evaluations_per_lineup=5)
    assert [one["evaluations_wanted"] for one in study.all("/lineups")] == [1, 5]

    api.call("PATCH", f"{study.path}/lineups/own", json={"evaluations_per_lineup": 3})
    assert [one["evaluations_wanted"] for one in study.all("/lineups")] == [3, 5]
    lower = api.patch(f"{study.path}/lineups/own", json={"evaluations_per_lineup": 2})
    assert "can only be raised from 3" in lower.json()["detail"]


def test_lineups_with_named_targets_are_added_from_files(api, stack, oddplot, tmp_path):
    study = api.open_study(1)
    study.arrive("a").answer([1])
    image = numbered(range(1, 21), 5)
    manifest = "image,data_panel,evaluations_per_lineup\nsecond.png,trend=5;cluster=12,3\n"
    archive = zipped({"second.png": image, "manifest.csv": manifest})
    entry = "lineups: [{name: third, image: a.png, data_panel: {trend: 2, cluster: 1}}]"
    written(tmp_path, {"a.png": numbered(range(1, 21), 5), "study.yaml": entry})

    api.call("POST", f"{study.path}/imports", content=archive)
    added = oddplot("add", study.id, tmp_path, "--url", stack.url, "--key", stack.key)

    assert added.output == "Added 1; the study has 3 lineups.\n"
    study.arrive("b").finish()
    results = study.results()
    assert results["second"]["targets"] == {"trend": 5, "cluster": 12}
    assert (results["second"]["evaluations_wanted"], results["third"]["data_panel"]) == (3, [1, 2])
    assert amendments(study) == {
        "lineup-1": [],
        "second": ["added_later"],
        "third": ["added_later"],
    }
    assert study.responses()[-1]["named_targets"] == "cluster=1;trend=2"
