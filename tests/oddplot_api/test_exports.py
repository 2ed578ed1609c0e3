import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import sqlalchemy
from sqlalchemy import text

from oddplot.store.experiments import find_experiment
from oddplot.store.migrate import migrate_within
from oddplot.tables.writers import FORMATS
from oddplot_api.responses.queries import response_rows
from tests.support.analysis import analyzed

REASONS = ['two\r\nlines, "quoted"', "lone\rreturn\\.", "=HYPERLINK(A1)", "naïve 😀\u2028x"]
ODD = '100% "odd" :name<=x'


@pytest.fixture(scope="module")
def study(api):
    study = api.open_study(
        [
            api.lineup("box", factors={"design": "box", "n": 10, "seconds": "few", ODD: True}),
            api.lineup("dot", factors={"design": "dot", "n": 2.5, "responses": 10**30}),
        ],
        evaluations_per_lineup=4,
        page={"questions": [{"name": "age", "text": "Your age?"}], "confidence": ["low", "high"]},
    )
    for number, reason in enumerate(REASONS):
        observer = study.arrive(f"PLATFORM-{number}", answers={"age": f"3{number}"})
        observer.finish(
            correctly=number < 3,
            reason=reason,
            confidence="high",
            response_ms=1500 * (number + 1),
            hidden_ms=250,
            pixel_ratio=1.5,
        )
    study.results()
    return study


def download(study, name, **params):
    return study.api.get(f"{study.path}/{name}", params=params).raise_for_status().content


def test_the_csv_is_ready_for_a_model_and_names_no_platform_id(study):
    content = download(study, "responses.csv")
    box = pd.read_csv(io.BytesIO(content)).query("lineup == 'box'")

    assert b"PLATFORM" not in content
    assert study.responses()[0]["simulated"] == "FALSE", "as R spells it"
    assert box["observer"].tolist() == [row["observer"] for row in study.all("/observers")]
    assert box["detected"].tolist() == [1, 1, 1, 0]
    assert box["seconds"].tolist() == [1.5, 3, 4.5, 6]
    assert box["observer_age"].tolist() == [30, 31, 32, 33]
    assert (pd.to_datetime(box["received_at"]) > pd.to_datetime(box["issued_at"])).all()
    same = ["design", "n", "factor_seconds", ODD, "confidence", "page_hidden_ms", "simulated"]
    assert box[same].drop_duplicates().to_numpy().tolist() == [
        ["box", 10, "few", True, "high", 250, False]
    ]


def test_text_comes_back_whole_and_no_spreadsheet_runs_it(study):
    reasons = pd.read_csv(io.BytesIO(download(study, "responses.csv")))["reason"]
    assert reasons[:4].tolist() == [*REASONS[:2], "'=HYPERLINK(A1)", REASONS[3]]
    assert [row["reason"] for row in study.all("/responses")[:4]] == REASONS


@pytest.mark.parametrize(("table", "listing"), [("responses", ""), ("results", "/rows")])
def test_json_lines_parquet_and_the_listing_hold_the_same_rows(study, table, listing):
    lines = [json.loads(line) for line in download(study, f"{table}.jsonl").decode().splitlines()]
    parquet = pyarrow.parquet.read_table(io.BytesIO(download(study, f"{table}.parquet")))
    listed = study.all(f"/{table}{listing}")

    def typed(rows):
        return [
            {k: pd.Timestamp(v) if k.endswith("_at") else v for k, v in row.items()} for row in rows
        ]

    assert typed(lines) == parquet.to_pylist() == typed(listed)
    assert len(lines) == {"responses": 8, "results": 2}[table]


def test_parquet_gives_the_results_too(study):
    results = study.results()

    for name, result in analyzed(download(study, "responses.parquet")).items():
        assert result["p_values"] == results[name]["p_values"]


@pytest.mark.parametrize("extension", FORMATS)
def test_a_file_written_in_batches_reads_back_as_one(extension):
    table = pa.table({"n": range(1000), "word": ["a", None, "b,c", "d"] * 250})
    written = io.BytesIO(b"".join(FORMATS[extension].write(table.to_reader(max_chunksize=64))))
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet}.get(extension)

    frame = read(written) if read else pd.read_json(written, lines=True)
    pd.testing.assert_frame_equal(frame, table.to_pandas())


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        (["design=box"], 4),
        (["design=box", "design=dot", "detected=0"], 2),
        (["seconds>=3", "seconds<6"], 4),
        (["n<3"], 4),
        ([f"{ODD}=true"], 4),
        (["factor_seconds="], 4),
        (["factor_seconds!=few"], 4),
        (["amended!="], 0),
        (["reason==HYPERLINK(A1)"], 2),
        (["lineup=box' or '1'='1"], 0),
        (["received_at>2000-01-01"], 8),
    ],
)
def test_responses_are_filtered_alike_in_the_listing_and_the_file(study, where, rows):
    assert study.get("/responses", where=where)["total"] == rows
    assert len(pd.read_csv(io.BytesIO(download(study, "responses.csv", where=where)))) == rows


def test_each_page_of_responses_is_its_part_of_the_whole_table(api, database):
    lineups = [
        api.lineup("first", factors={"n": 1}),
        api.lineup("unanswered"),
        api.lineup("last", factors={"n": "many", "own": True}),
    ]
    study = api.open_study(lineups, simulated=True, exclude={"min_median_seconds": 0.001})
    api.call("PATCH", f"{study.path}/lineups/unanswered", json={"retired": True})
    study.arrive("researcher", code=study.experiment["preview_code"]).finish()
    for name in ("stays", "withdraws"):
        study.arrive(name).finish()
    study.arrive("pending").judge()
    api.call("POST", f"{study.path}/erasures", json={"external_id": "withdraws", "withdraw": True})
    api.call("POST", f"{study.path}/responses", content=b"observer,lineup,choice\nelse,last,1\n")

    whole = study.get("/responses", where="panels=20")["items"]
    assert len(whole) == 4
    for offset in range(6):
        page = study.get("/responses", limit=2, offset=offset)
        assert (page["items"], page["total"]) == (whole[offset : offset + 2], 4)
        assert page["next_offset"] == (offset + 2 if offset < 2 else None)
    assert database.scalar(sqlalchemy.func.reconcile(study.id).select()) == 0


def test_responses_and_results_are_grouped(study):
    box, dot = study.get("/responses/groups", by=["design", "responses"], where="seconds>2")[
        "items"
    ]
    (overall,) = study.get("/results/groups")["items"]

    assert box == {
        "design": "box",
        "by_responses": None,
        "responses": 3,
        "observers": 3,
        "lineups": 1,
        "detections": 2,
        "share_detected": pytest.approx(2 / 3),
        "median_seconds": 4.5,
    }
    assert dot["by_responses"] == str(10**30)
    assert (overall["lineups_significant"], overall["total_evaluations"]) == (2, 8)
    assert study.get("/results/rows", where=["p_value<0.05", "design=dot"])["total"] == 1


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"where": "colour=red"}, "the columns are observer"),
        ({"where": "seconds>soon"}, "seconds takes a number"),
        ({"where": f"turn={10**30}"}, "turn takes a whole number"),
        ({"where": "issued_at>0001-01-01T00:00:00+23:00"}, "issued_at takes a time"),
        ({"by": "colour"}, "no column 'colour'"),
    ],
)
def test_a_query_that_cannot_work_names_the_cause(study, query, named):
    reply = study.api.get(f"{study.path}/responses/groups", params=query)

    assert reply.status_code == 422
    assert named in reply.json()["detail"]


def test_the_analytics_role_reads_the_views_and_nothing_else(study, database):
    reader = f"{database.engine.url.database}_analytics"
    granted = text("""
        select oid::regclass::text, has_table_privilege(:role, oid, 'insert, update, delete')
        from pg_class
        where relnamespace::regnamespace::text in ('public', 'analytics')
          and has_table_privilege(:role, oid, 'select, insert, update, delete')
    """)
    views = ["experiments", "lineups", "observers", "responses", "results"]
    assert dict(database.execute(granted, {"role": reader}).all()) == {
        f"analytics.{view}": False for view in views
    }

    with database.engine.connect() as db:
        db.execute(text(f"set role {reader}"))
        own = {"id": study.id}
        seen = [
            db.execute(text(f"select * from analytics.{view} where experiment_id = :id"), own).all()
            for view in views
        ]
    assert list(map(len, seen)) == [1, 2, 4, 8, 2]
    assert {row.lineup: row.p_value for row in seen[-1]} == {
        name: result["p_value"] for name, result in study.results().items()
    }
    assert "PLATFORM" not in str(seen)
    assert study.code not in str(seen)


def test_an_owner_who_cannot_create_roles_can_still_migrate(database):
    database.execute(text("create role modest login nocreaterole"))
    database.execute(text("create database modest owner modest"))
    url = database.engine.url.set(username="modest", database="modest")
    try:
        with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as db:
            migrate_within(db)
            assert db.scalar(text("select count(*) from analytics.responses")) == 0
            assert db.scalar(text("select to_regrole('modest_analytics')")) is None
    finally:
        database.execute(text("drop database modest with (force)"))
        database.execute(text("drop role modest"))


def test_an_export_is_of_the_moment_at_which_it_began(api, database):
    study = api.open_study(2)
    study.arrive("early").finish()
    with database.engine.connect().execution_options(isolation_level="REPEATABLE READ") as db:
        table = response_rows(find_experiment(db, study.id))
        study.arrive("late").finish()
        with table.read() as rows:
            assert rows.read_all().num_rows == 2
    assert len(study.responses()) == 4
