import pytest

from tests.support.researcher import Researcher
from tests.support.waiting import eventually


def refusal(api, definition):
    reply = api.post("/v1/experiments", json=definition)
    assert (reply.status_code, reply.headers["content-type"]) == (422, "application/problem+json")
    return {error["field"]: error["message"] for error in reply.json()["errors"]}


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"dataset": "nothing"}, "dataset", "upload it"),
        ({"plot": {"type": "scatter", "x": "Gerth", "y": "Volume"}}, "plot.x", "Gerth"),
        ({"plot": {"type": "pie"}}, "plot.type", "scatter"),
        ({"plot": {"type": "scatter", "x": "Girth"}}, "plot.y", "required"),
        ({"nulls": {"type": "lm", "formula": "Volume ~ ("}}, "nulls.formula", ""),
        ({"panels": 1}, "panels", "2"),
        ({"colour": "red"}, "colour", "unknown field"),
        ({"name": "../up"}, "name", "slash"),
        ({"name": "a\x00b"}, "name", "control character"),
    ],
)
def test_a_lineup_that_cannot_work_is_refused_at_once_by_field(api, change, field, cause):
    errors = refusal(api, {"lineups": [api.lineup("good"), {**api.lineup("bad"), **change}]})
    assert cause in errors[f"lineups[1].{field}"]


def test_too_few_rows_are_refused_at_once(api):
    tiny = api.lineup("tiny", dataset=api.upload(b"Girth,Volume\n1,2\n"))
    (message,) = refusal(api, {"lineups": [tiny]}).values()
    assert "row" in message


def test_every_bad_lineup_is_listed_in_one_reply(api):
    lineups = [api.lineup("a"), api.lineup("a"), api.lineup("b", dataset="nothing")]
    assert refusal(api, {"lineups": lineups}).keys() == {"lineups[1].name", "lineups[2].dataset"}


@pytest.mark.parametrize("body", [b'{"lineups": [', b"", b"[]", b'{"seed": NaN}', b"[" * 100_000])
def test_a_body_that_is_no_json_object_is_called_that(api, body):
    reply = api.post("/v1/experiments", content=body)
    assert reply.status_code == 400
    assert "JSON" in reply.json()["detail"]


def test_an_idempotency_key_makes_one_experiment_of_one_definition(api):
    definition, headers = {"lineups": [api.lineup("a")]}, {"Idempotency-Key": "once"}

    first, second = (api.create(definition, headers=headers) for _ in range(2))
    other = api.post("/v1/experiments", json={**definition, "title": "Other"}, headers=headers)

    assert first["id"] == second["id"] != api.create(definition)["id"]
    assert other.status_code == 409


def test_an_experiment_renders_in_the_background_and_opens_by_itself(api, stack):
    reply = api.post("/v1/experiments", json={"lineups": [api.lineup("a"), api.lineup("b")]})
    created = reply.json()
    assert (reply.status_code, created["state"]) == (202, "rendering")
    assert created["progress"]["rendered"] == 0
    assert created["study_url"] == f"{stack.url}/s/{created['study_code']}"

    opened = api.wait_until_drawn(created["id"])

    assert (opened["state"], opened["progress"]["rendered"]) == ("open", 2)


def test_lists_are_paged(api):
    study = api.open_study(3)
    first, last = study.get("/lineups", limit=2), study.get("/lineups", limit=2, offset=2)

    assert (first["total"], first["next_offset"], last["next_offset"]) == (3, 2, None)
    assert [item["name"] for item in last["items"]] == ["lineup-3"]
    assert api.call("GET", "/v1/experiments", params={"limit": 1})["items"][0]["id"] == study.id
    assert api.get(f"{study.path}/lineups?limit=0").json()["errors"][0]["field"] == "limit"


def test_a_closed_experiment_cannot_reopen(api):
    study = api.open_study()
    study.change(state="closed")
    assert api.patch(study.path, json={"state": "open"}).status_code == 409


def test_images_are_cached_by_http_and_in_redis(api, stack, redis):
    url = api.open_study().arrive("a").trial["image_url"]

    first = api.get(url)
    again = api.get(url, headers={"If-None-Match": first.headers["etag"]})

    assert "immutable" in first.headers["cache-control"]
    assert again.status_code == 304
    key = f"oddplot:image:{url.rpartition('/')[2].removesuffix('.png')}"
    assert eventually(lambda: api.get(url) and redis.get(key)) == first.content
    assert redis.ttl(key) > 0


def test_deleting_an_experiment_removes_its_study_images_and_tokens(api):
    study = api.open_study(2)
    observer = study.arrive("a")
    observer.judge()
    assert api.get(observer.trial["image_url"]).is_success

    assert api.delete(study.path).status_code == 204

    gone = [api.get(study.path), api.get(observer.trial["image_url"]), study.knock("b")]
    assert [reply.status_code for reply in gone] == [404, 404, 404]
    assert observer.send([1]).status_code == 401


def test_the_stored_definition_draws_the_same_images_again(api):
    first = api.open_study()
    second = api.open_study(**first.get("/definition"))
    images = [api.get(f"{study.path}/lineups/lineup-1/image").content for study in (first, second)]
    assert images[0] == images[1]


def test_a_key_is_stored_hashed_and_works_until_revoked(api, stack, database):
    made = api.call("POST", "/v1/keys", json={"name": "colleague"})
    stored = database.exec_driver_sql("select string_agg(k::text, '') from api_keys k").scalar()
    assert made["key"] not in stored + api.get("/v1/keys").text
    assert made["key"].encode().hex() not in stored

    with Researcher(stack.url, made["key"]) as colleague:
        assert colleague.get("/v1/experiments").is_success
        api.call("DELETE", f"/v1/keys/{made['id']}")
        assert colleague.get("/v1/experiments").status_code == 401


def test_the_last_read_write_key_cannot_be_revoked(api):
    # Were another test's key left in force, the one that all tests share would be revoked.
    for key in api.items("/v1/keys"):
        if key["id"] != 1 and not key["read_only"]:
            api.call("DELETE", f"/v1/keys/{key['id']}")
    assert api.delete("/v1/keys/1").json()["type"] == "urn:oddplot:last-key"


def test_a_level_out_of_reach_is_noted_on_creating_resending_and_adding(api):
    definition = {"lineups": [api.lineup("enough", panels=20), api.lineup("few", panels=9)]}
    created, resent = (
        api.call("POST", "/v1/experiments", json=definition, headers={"Idempotency-Key": "few"})
        for _ in range(2)
    )
    more = {"lineups": [api.lineup("fewer", panels=4)]}
    added = api.call("POST", f"/v1/experiments/{created['id']}/lineups", json=more)

    assert created["notes"] == resent["notes"]
    assert created["notes"] == [
        "The lineup 'few' cannot be significant: with 9 panels, the least possible p is 0.111,"
        " above the level of 0.05. Use 20 panels or more, or fresh nulls where oddplot makes them"
        " (fresh_nulls: true)."
    ]
    [note] = added["notes"]
    assert "'fewer' cannot be significant: with 4 panels, the least possible p is 0.25" in note
