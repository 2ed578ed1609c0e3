"""`oddplot create`, imports and pictures, against the real stack."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy

from oddplot.client.http import Refused
from oddplot.pictures import picture_id
from tests.support.researcher import Study
from tests.support.samples import (
    PERMUTED,
    TREES,
    answers,
    numbered,
    opened,
    picture,
    svg,
    written,
    zipped,
)

EVERY_KIND = f"""
seed: 11
lineups:
  - {{name: permuted, dataset: trees.csv, {PERMUTED}}}
  - name: residuals
    dataset: {{path: trees.csv, encoding: cp1252}}
    nulls: {{type: lm, formula: "log(Volume) ~ log(Girth)", method: rotate}}
    plot: {{type: residual}}
  - {{name: image, image: a.svg, data_panel: [2, 5]}}
  - {{name: blank, image: b.png}}
  - {{name: pictures, panel_images: {{data: c.png, nulls: [b.png, d.png]}}}}
  - {{name: long, panel_data: {{dataset: panels.csv}}, data_panel: 2, plot: {{type: jitter, y: y}}}}
"""


def folder_of(count=2):
    rows = "".join(f"{number}.png,{number},size {number}\n" for number in range(1, count + 1))
    images = {f"{number}.png": picture() for number in range(1, count + 1)}
    return {"manifest.csv": f"image,data_panel,design\n{rows}", **images}


def printed(result):
    assert result.exit_code == 0, result.output
    return dict(
        map(str.strip, line.split(":", 1)) for line in result.stdout.splitlines() if ":" in line
    )


def is_stored(api, data):
    return api.get(f"/v1/pictures/{picture_id(data)}").is_success


def imported(api, files, **params):
    return api.call("POST", "/v1/imports", content=zipped(files), params=params)


def test_the_same_seed_gives_the_same_bytes_in_render_and_on_the_server(
    api, create, oddplot, tmp_path
):
    files = {
        "study.yaml": EVERY_KIND,
        "trees.csv": TREES,
        "panels.csv": ".sample,y\n1,1\n1,2\n2,3\n2,5\n",
        "a.svg": svg('<text y="50">1</text>'),
        **{f"{name}.png": picture() for name in "bcd"},
    }
    written(tmp_path, files)

    oddplot("render", tmp_path / "study.yaml", "--out", tmp_path / "out")
    study = Study(api, api.wait_until_drawn(printed(create(tmp_path / "study.yaml"))["Experiment"]))

    assert len(answers(tmp_path / "out")) == 6
    for name, data_panels in answers(tmp_path / "out").items():
        image = api.get(f"{study.path}/lineups/{name}/image").content
        assert image == (tmp_path / "out" / f"{name}.png").read_bytes(), name
        assert ";".join(map(str, study.data_panels(name))) == data_panels


def test_a_folder_becomes_a_study_that_observers_can_answer(api, create, tmp_path):
    facts = printed(create(written(tmp_path, {**folder_of(), "study.yaml": "title: Mine"})))
    study = Study(api, api.wait_until_drawn(facts["Experiment"]))
    study.arrive("someone").finish()

    assert facts["Study link"] == study.experiment["study_url"]
    assert facts["Preview link"] == study.experiment["preview_url"]
    assert facts["Observers needed"] == "20"
    assert [(r["picks"], r["factors"]) for r in study.results().values()] == [
        (1, {"design": "size 1"}),
        (1, {"design": "size 2"}),
    ]


def test_observers_click_on_panels_that_were_found_and_get_buttons_for_the_rest(
    api, create, tmp_path
):
    manifest = "image,data_panel,panels\nclear.png,2,4\nunclear.png,3,4\n"
    files = {"clear.png": numbered([1, 3, 2, 4], 2), "unclear.png": numbered(range(4), 2)}

    result = create(written(tmp_path, {"manifest.csv": manifest, **files}))
    study = Study(api, api.wait_until_drawn(printed(result)["Experiment"]))
    observer, shown = study.arrive("someone"), {}
    while observer.trial:
        shown[observer.lineup["name"]] = observer.trial["rectangles"]
        observer.answer([3])
    study.results()

    assert "Note: the panels of 'unclear' were not found" in result.stderr
    assert shown["unclear"] == []
    assert (shown["clear"][1]["x"], shown["clear"][1]["y"]) == pytest.approx((60, 190), abs=5)
    assert "Picks: panel 3, data: 1" in api.get(f"{study.path}/report").text


def test_panels_are_found_in_a_picture_that_was_stored_without_them(api, database):
    stored = api.call("POST", "/v1/pictures", content=numbered([1, 2, 3, 4], 2))
    database.execute(sqlalchemy.text("update pictures set layout = null where id = :id"), stored)

    study = api.open_study([{"name": "old", "image": stored["id"], "data_panel": 1, "panels": 4}])

    assert len(stored["rectangles"]) == 4
    assert study.arrive("someone").trial["rectangles"] == stored["rectangles"]


def test_the_same_files_make_one_experiment_unless_asked_again(api, create, tmp_path):
    files = folder_of()
    first = printed(create(written(tmp_path, files)))["Experiment"]

    repeated = create(tmp_path)

    assert printed(repeated)["Experiment"] == first
    assert "--again" in repeated.stderr
    assert imported(api, files)["id"] == first
    assert printed(create(tmp_path, "--again"))["Experiment"] != first
    assert imported(api, files, again=True)["id"] != first


def test_a_dry_run_stores_nothing(api, oddplot, tmp_path):
    files = folder_of()

    assert printed(oddplot("create", written(tmp_path, files), "--dry-run"))["Lineups"] == "2 test"
    assert imported(api, files, dry_run=True)["lineups"] == {"test": 2}
    assert not is_stored(api, files["1.png"])


def test_a_refused_import_lists_every_bad_row_and_stores_nothing(api, create, database, tmp_path):
    files = {**folder_of(3), "2.png": b"broken", "3.png": b""}
    count = sqlalchemy.text("select count(*) from experiments")
    before = database.scalar(count)

    with pytest.raises(Refused) as refusal:
        imported(api, files)

    assert [error["field"] for error in refusal.value.problem["errors"]] == [
        "manifest.csv row 3, image",
        "manifest.csv row 4, image",
    ]
    assert refusal.value.problem["detail"] in create(written(tmp_path, files)).stderr
    assert not is_stored(api, files["1.png"])
    assert database.scalar(count) == before


def test_create_takes_back_its_pictures_if_the_server_refuses_the_experiment(
    api, create, monkeypatch, tmp_path
):
    files = folder_of()
    api.call("POST", "/v1/pictures", content=files["1.png"])
    monkeypatch.setattr("oddplot.client.studies.fingerprint", lambda _: "too long" * 100)

    assert create(written(tmp_path, files)).exit_code == 1
    assert [is_stored(api, files[name]) for name in ("1.png", "2.png")] == [True, False]


def test_a_picture_that_is_sent_twice_at_once_is_new_once(api):
    data = picture(size=(2000, 2000))

    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda _: api.call("POST", "/v1/pictures", content=data), range(3)))

    assert sorted(reply["new"] for reply in replies) == [False, False, True]


def test_a_picture_is_uploaded_as_a_body_or_a_form(api):
    data = svg('<script>alert(1)</script><rect width="50" height="100" fill="red"/>')

    first = api.call("POST", "/v1/pictures", content=data)
    second = api.call("POST", "/v1/pictures", files={"file": ("answer-7.svg", data)})

    assert (first["width"], first["height"], first["new"]) == (1200, 1200, True)
    assert second == {**first, "new": False}
    assert opened(api.get(f"/v1/pictures/{first['id']}").content).getpixel((9, 9)) == (255, 0, 0)
    assert api.post("/v1/pictures", content=b"text").status_code == 422


def test_only_pictures_that_no_lineup_shows_can_be_deleted(api):
    files = [picture() for _ in range(4)]
    whole, data, null, _ = (api.call("POST", "/v1/pictures", content=f)["id"] for f in files)
    study = api.open_study(
        [
            {"name": "a", "image": whole, "data_panel": 1},
            {"name": "b", "panel_images": {"data": data, "nulls": [null]}},
        ]
    )

    assert api.delete(f"/v1/pictures/{null}").status_code == 409
    assert api.call("DELETE", "/v1/pictures")["deleted"] >= 1
    assert [is_stored(api, file) for file in files] == [True, True, True, False]
    api.call("DELETE", study.path)
    assert not any(is_stored(api, file) for file in files)
