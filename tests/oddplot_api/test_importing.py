import pytest
from click.testing import CliRunner

from oddplot.cli.commands.import_responses import import_responses
from tests.support.analysis import analyzed

HEADER = "observer,lineup,choice\n"


@pytest.fixture
def study(api):
    return api.open_study(2, evaluations_per_lineup=3)


def send(study, text, **params):
    return study.api.post(f"{study.path}/responses", content=text, params=params)


def counts(study):
    return {name: (r["evaluations"], r["picks"]) for name, r in study.results().items()}


def right_and_wrong(study, name="lineup-1"):
    [right] = study.data_panels(name)
    return right, right % 20 + 1


def test_imported_responses_count_in_the_order_of_the_file(study):
    right, wrong = right_and_wrong(study)
    rows = [("z", right), ("z", wrong), ("007", wrong), ("NA", right), ("a", right)]
    text = HEADER + "".join(f"{observer},lineup-1,{choice}\n" for observer, choice in rows)

    assert send(study, text).json() == {
        "rows": 5,
        "imported": 4,
        "already_stored": 0,
        "repeats": 1,
        "not_counting": 0,
        "set_aside": 0,
        "new_observers": 4,
        "notes": ["left out row 3: only an observer's first answer to a lineup counts"],
    }
    assert counts(study) == {"lineup-1": (3, 2), "lineup-2": (0, 0)}
    assert study.arrive("newcomer").lineup["name"] == "lineup-2"


def test_importing_again_adds_only_what_is_new(study):
    first = HEADER + "a,lineup-1,4\n"
    send(study, first)
    again = send(study, first + "a,lineup-2,5\n").json()
    assert (again["imported"], again["already_stored"], again["new_observers"]) == (1, 1, 0)
    assert study.get()["progress"]["evaluations"] == 2


def test_one_bad_row_stores_nothing(study):
    right, wrong = right_and_wrong(study)
    send(study, HEADER + "earlier,lineup-1,4\n")
    study.arrive("here")
    for row, message in [
        ("b,lineup-9,4,20,", "'lineup-9', which the study does not have"),
        ("b,lineup-2,4,12,", "another number of panels"),
        (f"b,lineup-1,4,20,{wrong}", "another data panel"),
        ("earlier,lineup-1,5,20,", "made another choice"),
        ("here,lineup-1,5,20,", "takes part here"),
        (f"{'b' * 201},lineup-1,5,20,", "over 200 characters"),
    ]:
        text = f"observer,lineup,choice,panels,data_panel\na,lineup-1,4,20,{right}\n{row}\n"
        refusal = send(study, text)
        assert refusal.status_code == 422
        assert refusal.json()["detail"].startswith("row 3 ")
        assert message in refusal.json()["detail"]
    assert "does not have" in send(study, HEADER + "a,lineup-1,21\n").json()["detail"]
    progress = study.get()["progress"]
    assert (progress["evaluations"], progress["observers"]) == (1, 2)


def test_an_export_moves_to_a_copy_of_its_experiment(api):
    original, copy = (api.open_study(2, seed=5) for _ in range(2))
    original.arrive("a").finish(reason='=a "steep",\nline')
    original.arrive("b").finish(correctly=False)
    export = api.get(f"{original.path}/responses.csv").text

    assert send(original, export).json()["already_stored"] == 4
    assert send(copy, export).json()["imported"] == 4
    assert counts(copy) == counts(original) == {"lineup-1": (2, 1), "lineup-2": (2, 1)}

    def answers(study):
        fields = ("lineup", "choice", "seconds", "reason")
        return sorted([str(row[field]) for field in fields] for row in study.all("/responses"))

    assert answers(copy) == answers(original)


def test_a_response_that_did_not_count_there_does_not_count_here(study):
    text = "observer,lineup,choice,status\na,lineup-1,,counted\nb,lineup-1,4,excluded\n"
    reply = send(study, text).json()
    assert (reply["imported"], reply["not_counting"]) == (1, 1)
    assert send(study, HEADER).json()["imported"] == 0


def test_a_closed_experiment_takes_no_responses(study):
    study.change(state="closed")
    refusal = send(study, HEADER + "a,lineup-1,4\n")
    assert (refusal.status_code, refusal.json()["type"]) == (409, "urn:oddplot:study-closed")


def test_a_lineup_with_fresh_nulls_takes_no_responses(api):
    study = api.open_study([api.lineup("fresh", fresh_nulls=True)], evaluations_per_lineup=1)
    assert "has fresh nulls" in send(study, HEADER + "a,fresh,4\n").json()["detail"]


def test_the_command_maps_columns(stack, study, tmp_path):
    (file := tmp_path / "old.csv").write_text("id;pic;picked;age\n1;lineup-2;5,14;31\n")
    mapping = ["--column=observer=id", "--column=lineup=pic", "--column=choice=picked"]
    arguments = [study.id, str(file), f"--url={stack.url}", f"--key={stack.key}", *mapping]
    result = CliRunner().invoke(import_responses, arguments, catch_exceptions=False)
    assert "Imported 1 of 1 responses" in result.stdout
    assert "did not store the columns 'age'" in result.stderr
    assert counts(study)["lineup-2"][0] == 1


def test_a_surveys_column_for_each_lineup_is_imported_without_its_previews(study):
    text = (
        "ResponseId,Status,lineup-1,lineup-2\nme,Survey Preview,1,1\na,IP Address,Plot 4,Plot 5\n"
    )
    reply = send(study, text + "b,IP Address,,Plot 6\n", column="observer=ResponseId").json()
    assert (reply["rows"], reply["imported"], reply["set_aside"]) == (5, 3, 2)
    assert "left out row 2: a preview or test of the survey" in reply["notes"]


def test_a_file_of_right_and_wrong_answers_gives_what_analyze_gives(api):
    study = api.open_study(2, evaluations_per_lineup=10)
    rows = "".join(f"o{number},lineup-1,{int(number < 6)}\n" for number in range(10))
    send(study, "observer,lineup,correct\n" + rows).raise_for_status()
    send(study, HEADER + "o1,lineup-2,4\n").raise_for_status()

    exported = analyzed(api.get(f"{study.path}/responses.csv").content)
    for results in (study.results(), exported):
        flags, picks = results["lineup-1"], results["lineup-2"]
        assert flags["p_values"]["majumder"] == pytest.approx(2.75e-06, rel=0.01)
        assert (flags["p_values"]["rank"], flags["panel_picks"]) == (None, [])
        assert picks["panel_picks"][3] == 1
    assert api.get(f"{study.path}/report").is_success


def test_repeats_are_asked_about_and_can_all_be_stored(study):
    text = HEADER + "a,lineup-1,4\n" * 4
    assert send(study, text).json()["errors"][0]["field"] == "repeats"
    assert send(study, text, repeats="all").json()["new_observers"] == 4
    assert send(study, text, repeats="all").json()["already_stored"] == 4


def test_a_table_of_lineups_is_checked_and_can_choose_rows(study):
    right, wrong = right_and_wrong(study)

    def send_with(panel):
        key = f"lineup,data_panel,wave\nlineup-1,{panel},1\nlineup-2,,2\n"
        files = {"file": f"{HEADER}a,lineup-1,4\na,lineup-2,4\n".encode(), "lineups": key.encode()}
        return study.api.post(f"{study.path}/responses", files=files, params={"where": "wave=1"})

    assert "another data panel" in send_with(wrong).json()["detail"]
    assert send_with(right).json()["imported"] == 1
