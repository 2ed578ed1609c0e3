"""The observer API, as a platform that makes its own calls uses it."""

import httpx
import pytest

from oddplot_responses.replies import FlatState, ObserverState


@pytest.fixture(scope="module")
def study(api):
    return api.open_study(
        2,
        picks={"min": 0, "max": 3},
        evaluations_per_lineup=500,
        page={
            "consent": {"text": "May we?", "version": "v2"},
            "questions": [{"name": "hand", "text": "Which hand?", "options": ["left", "right"]}],
        },
        platform={"keep_parameters": ["wave"]},
    )


@pytest.fixture(scope="module")
def platform(stack):
    with httpx.Client(base_url=stack.url) as client:
        yield client


def test_replies_are_what_the_specification_says(study):
    observer = study.arrive("typed")
    states = [observer.state, observer.finish().state]

    first, last = map(ObserverState.model_validate, states)

    assert (first.trial.number, first.trial.total, len(first.trial.rectangles)) == (1, 2, 20)
    assert last.completion.outcome == "completed"


def test_a_survey_tool_completes_a_study_with_forms_and_flat_replies(
    study, platform, stored_answers, stored_observers
):
    arrival = {"external_id": "R_1", "parameters.wave": "2", "answers.hand": "left", "flat": "1"}
    reply = platform.post(f"/v1/studies/{study.code}/observers", data=arrival)
    state = FlatState(**reply.json())
    for choice in ("7, 3", ""):
        answer = {"choice": choice, "response_ms": "1234.6", "confidence": "", "flat": "true"}
        reply = platform.post(
            f"/v1/trials/{state.trial_id}/response", data={**answer, "token": state.token}
        )
        state = FlatState(**reply.json())

    assert state.done
    assert state.code == stored_observers(study)[-1].completion_code
    assert stored_observers(study)[-1].platform_fields == {"wave": "2"}
    assert stored_observers(study)[-1].personal_answers == {"hand": "left"}
    stored = [(row.choice, row.response_ms, row.confidence) for row in stored_answers(study)[-2:]]
    assert stored == [([3, 7], 1235, None), ([], 1235, None)]
    assert "set-cookie" not in reply.headers


def test_json_labelled_as_a_form_is_read_as_json(study, platform):
    reply = platform.post(
        f"/v1/studies/{study.code}/observers",
        content='{"external_id": "curl"}',
        headers={"Content-Type": "application/x-www-form-urlencoded"},
    )
    assert reply.json()["trial"]["number"] == 1


def test_every_spelling_of_a_choice_is_the_same_answer(study, stored_answers):
    observer = study.arrive("speller")
    spellings = ([7, 3], ["3", "7"], [3.0, 7.0], "3,7", "3;7", "[3, 7]")

    replies = [observer.send(choice, confidence=4) for choice in spellings]

    assert [reply.status_code for reply in replies] == [200] * len(spellings)
    assert (stored_answers(study)[-1].choice, stored_answers(study)[-1].confidence) == ([3, 7], "4")
    assert observer.send([3]).json()["type"] == "urn:oddplot:already-answered"


@pytest.mark.parametrize(
    "choice", [[3, 3], "3,3", [True], True, None, [0], [21], [2.5], "three", [[3]], [1, 2, 3, 4]]
)
def test_a_choice_that_is_no_set_of_panels_is_refused(study, choice):
    reply = study.arrive("clumsy").send(choice)

    assert reply.status_code == 422
    assert reply.json()["errors"][0]["field"] == "choice"


@pytest.mark.parametrize("milliseconds", [-1, 2**31, True, "soon", "nan", ""])
def test_an_impossible_response_time_is_refused(study, milliseconds):
    reply = study.arrive("clumsy").send([1], response_ms=milliseconds)

    assert reply.json()["errors"][0]["field"] == "response_ms"


def test_an_answer_needs_its_own_observers_token(study, platform):
    trial = study.arrive("owner").trial
    anonymous = {"choice": [1], "response_ms": 1}

    assert platform.post(f"/v1/trials/{trial['id']}/response", json=anonymous).status_code == 401
    assert study.arrive("other").send([1], trial=trial).status_code == 404


@pytest.mark.parametrize(
    "placeholder",
    [
        "",
        "  ",
        "{{%PROLIFIC_PID%}}",
        "${e://Field/ResponseID}",
        "%SURVEY_CODE%",
        "{SAVEDID}",
        "{PASSTHRU:id}",
        "undefined",
    ],
)
def test_an_empty_or_unexpanded_id_is_refused(study, placeholder):
    reply = study.knock(placeholder)

    assert reply.status_code == 422
    assert reply.json()["errors"][0]["field"] == "external_id"


def test_fifty_people_behind_one_address_all_get_in(study):
    assert len({study.arrive(f"lab-{seat}").token for seat in range(50)}) == 50


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"consent_version": "v1"}, "consent_version"),
        ({"answers": {"hand": "both"}}, "answers.hand"),
        ({"answers": {"name": "Someone"}}, "answers.name"),
        ({"parameters": {"email": "a@example.org"}}, "parameters.email"),
    ],
)
def test_an_arrival_stores_only_what_the_study_asks_for(study, fields, fault):
    assert study.knock("chatty", **fields).json()["errors"][0]["field"] == fault


def test_looking_reserves_nothing(study, platform, stored_observers):
    before = len(stored_observers(study))
    for method in ("GET", "HEAD"):
        assert platform.request(method, f"/s/{study.code}?id=scanner").status_code == 200
        assert platform.request(method, f"/v1/studies/{study.code}/observers").status_code == 405
    asked = platform.post(f"/v1/studies/{study.code}/resume", json={"external_id": "scanner"})

    assert asked.json()["state"] is None
    assert len(stored_observers(study)) == before


def test_a_page_on_another_site_may_call(study, platform):
    asking = {"Origin": "https://survey.example.org", "Access-Control-Request-Method": "POST"}
    path = f"/v1/trials/{study.arrive('remote').trial['id']}/response"

    preflight = platform.options(path, headers=asking)

    assert preflight.is_success
    assert "POST" in preflight.headers["Allow"]
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for reply in (preflight, platform.post(path, json={})):
        assert reply.headers["Access-Control-Allow-Origin"] == "*"
