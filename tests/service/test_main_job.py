import pytest


def test_trees_go_from_upload_to_p_values(api):
    study = api.open_study(2, evaluations_per_lineup=3)
    for name in "abc":
        assert study.arrive(name).finish().completion["code"]

    results = study.results()

    assert [result["picks"] for result in results.values()] == [3, 3]
    assert results["lineup-1"]["p_values"]["majumder"] == pytest.approx(0.05**3)
    assert study.knock("late").json()["type"] == "urn:oddplot:study-full"
