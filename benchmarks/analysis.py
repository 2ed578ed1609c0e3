"""Time and memory from responses to p-values, for a file and for a live experiment.

python -m benchmarks.analysis [PUBLIC_DATA_FOLDER]
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import betabinom, binom
from sqlalchemy import text

from benchmarks.timing import timed
from oddplot.client.http import Client
from oddplot.stack.parts import shared_settings
from oddplot.stack.throwaway import throwaway_stack
from oddplot.stats.response_table import analyze_table
from oddplot.store import jobs
from oddplot.store.database import transaction
from oddplot.tables.responses import read_responses

LINEUPS, K, EACH = 5000, 200, 10
RESPONSES = LINEUPS * K
TREES = Path(__file__).parents[1] / "examples" / "data" / "trees.csv"

# Reports the peak of this process alone: `ru_maxrss` would start from that of its parent.
MEASURED = """
import atexit, pathlib, sys
peak = lambda: pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
atexit.register(lambda: print(peak(), file=sys.stderr))
"""
ANALYZE = "from oddplot.cli import main; main(['analyze', sys.argv[1], '--format=json'])"
EXPORT = """
from oddplot.store import database, experiments
from oddplot.tables.writers import FORMATS
from oddplot_api.responses.queries import response_rows
from oddplot_api.tables import filtered
with database.snapshot() as db:
    table = response_rows(experiments.find_experiment(db, sys.argv[1]))
    with filtered(table, sys.argv[3:]).read() as rows:
        sys.stdout.buffer.writelines(FORMATS[sys.argv[2]].write(rows))
"""
MODELS = """
from types import SimpleNamespace
from oddplot_analysis.models import update_models
update_models(SimpleNamespace(experiment_id=sys.argv[1]))
"""
COPY = """
from oddplot.store import database
cursor = database.engine().raw_connection().cursor()
cursor.copy_expert(f"copy ({sys.argv[1]}) to stdout csv", sys.stdout.buffer)
"""
# The export's rows, with 29 of its 50 columns.
EXPORTED = "select * from described_responses order by lineup_id, response_id"
GROUP_BY = text("""
    select design, count(*), count(distinct observer_id), count(distinct lineup_id),
        percentile_cont(0.5) within group (order by response_ms)
    from (select id, factors ->> 'design' as design from lineups offset 0) l
    join responses on lineup_id = l.id group by design
""")

# Copies of the newest lineup, and simulated observers who each answered EACH of them.
FILL = """
set local session_replication_role = replica;
insert into lineups (experiment_id, name, role, panels, fresh_nulls, data_key, factors, spec,
                     facts, render_batch, images_wanted)
select experiment_id, n, role, panels, false, n, json_build_object('design', 'd' || n % 4), spec,
    facts, 1, 1
from lineups, generate_series(2, :lineups) n where id = :first order by n;
insert into images select l.id, 0, l.id, '{1}', layout, '' from images, lineups l
where lineup_id = :first and l.id > :first;
insert into coverage (lineup_id, stratum_id, seen_as, wanted, drawn)
select l.id, stratum_id, l.name, wanted, 1 from coverage, lineups l
where lineup_id = :first and l.id > :first;
insert into observers (experiment_id, external_id, standing, outcome)
select :id, n, 'passed', 'completed' from generate_series(1, :lineups * :k / :each) n;
insert into trials (lineup_id, observer_id, slot, number)
select :first + (id * :each + n) % :lineups, id, n, n from observers, generate_series(1, :each) n
where experiment_id = :id;
insert into responses (lineup_id, observer_id, choice, response_ms, reason)
select lineup_id, observer_id, array[1 + floor(20 * random() ^ 4)], 60000 * random(), 'An outlier'
from trials where lineup_id >= :first order by observer_id, slot;
update coverage set eligible = :k, held = :k, received = :k, revision = revision + 1
where lineup_id >= :first;
analyze
"""

Row = tuple[str, float, str]
"""A task, its seconds, and the size of its process or its reply."""


def in_a_process(task: str, script: str, *arguments: str) -> Row:
    command = [sys.executable, "-c", MEASURED + script, *arguments]
    start = time.perf_counter()
    run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return task, time.perf_counter() - start, f"{int(run.stderr.split()[-1]) / 1024:,.0f} MB"


def with_pandas_and_scipy(content: bytes) -> None:
    """Two of the p-values, at a fixed α, as a researcher's own script would compute them."""
    frame = pd.read_csv(io.BytesIO(content), dtype=str).drop_duplicates(["observer", "lineup"])
    for _, rows in frame.fillna("").groupby("lineup"):
        picks = rows["choice"].str.split(";")
        x = sum(d in p and 1 / len(p) for d, p in zip(rows["data_panel"], picks, strict=True))
        binom.sf(x - 1, len(rows), 0.05)
        betabinom.sf(x - 1, len(rows), 0.05, 0.95)


def li(folder: Path) -> Iterator[Row]:
    content = (folder / "responses" / "li_residuals.csv").read_bytes()
    yield (
        "Li's 1,176 lineups: read and analyse",
        timed(lambda: analyze_table(read_responses(content))),
        "",
    )
    yield (
        "baseline: two p-values by pandas and scipy",
        timed(lambda: with_pandas_and_scipy(content)),
        "",
    )


def large_file() -> Iterator[Row]:
    rng, row = np.random.default_rng(0), np.arange(RESPONSES)
    choice = pd.Series(1 + (19 * rng.random(RESPONSES) ** 4).astype(int)).astype(str)
    table = {
        "observer": row // EACH,
        "lineup": row % LINEUPS,
        "panels": 20,
        "data_panel": 1,
        "choice": choice.where(rng.random(RESPONSES) < 0.9, choice + ";20"),
        "seconds": rng.lognormal(3, 0.5, RESPONSES).round(1),
        "design": row % 4,
    }
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        pd.DataFrame(table).to_csv(file.name, index=False)
        yield in_a_process(
            f"baseline of the models: `oddplot analyze`, {RESPONSES:,} responses",
            ANALYZE,
            file.name,
        )


def filled(api: Client, lineups: int, k: int) -> dict[str, Any]:
    """A new study with K responses to each of its lineups, which are yet to be analysed."""
    lineup = {
        "name": "1",
        "dataset": api.call("POST", "/v1/datasets", content=TREES.read_bytes())["id"],
        "nulls": {"type": "permute", "column": "Volume"},
        "plot": {"type": "scatter", "x": "Girth", "y": "Volume"},
    }
    study = api.create(
        {"lineups": [lineup], "evaluations_per_lineup": k + 10, "machine_observer": False}
    )
    api.wait_until_drawn(study["id"])
    with transaction() as db:
        first = db.scalar(text("select max(id) from lineups"))
        sizes = {"lineups": lineups, "k": k, "each": EACH}
        db.execute(text(FILL), {"id": study["id"], "first": first, **sizes})
        jobs.enqueue(db, study["id"], "analysis")
    return study


def wait_for_analysis() -> None:
    while True:
        with transaction() as db:
            if not db.scalar(text("select count(*) from jobs where kind = 'analysis'")):
                return
        time.sleep(0.02)


def fetched(api: Client, task: str, address: str, times: int = 5) -> Row:
    """The quickest of a few requests."""
    replies = [api.get(address).raise_for_status() for _ in range(times)]
    seconds = min(reply.elapsed.total_seconds() for reply in replies)
    return task, seconds, f"{len(replies[0].content) / 1000:,.0f} kB"


def pages(api: Client, experiment: str, size: str) -> Iterator[Row]:
    path = f"/v1/experiments/{experiment}"
    wait_for_analysis()
    api.get(f"{path}/comparison?wait=60").raise_for_status()
    yield fetched(api, f"{size}: the live report", f"{path}/report")
    yield fetched(api, f"{size}: the study in the console", f"/studies/{experiment}")
    yield fetched(api, f"{size}: the first page of responses", f"{path}/responses")


def large_experiment(api: Client) -> Iterator[Row]:
    study = filled(api, LINEUPS, K)
    experiment, path = study["id"], f"/v1/experiments/{study['id']}"
    yield f"worker, {LINEUPS:,} lineups: all responses afresh", timed(wait_for_analysis), ""

    visit = api.call(
        "POST", f"/v1/studies/{study['study_code']}/observers", json={"external_id": "x"}
    )
    answer = {"choice": [2], "response_ms": 9000}
    bearer = {"Authorization": f"Bearer {visit['token']}"}
    api.call("POST", f"/v1/trials/{visit['trial']['id']}/response", json=answer, headers=bearer)
    yield "worker: from one more response to current results", timed(wait_for_analysis), ""

    with shared_settings():
        yield in_a_process("worker: the models", MODELS, experiment)
    yield from pages(api, experiment, f"{LINEUPS:,} lineups, {RESPONSES:,} responses")
    yield fetched(api, "the last page of responses", f"{path}/responses?offset={RESPONSES - 100}")
    yield fetched(api, "responses grouped by design", f"{path}/responses/groups?by=design", 1)
    with transaction() as db:
        yield "baseline: the bare `GROUP BY`", timed(lambda: db.execute(GROUP_BY)), ""
    yield in_a_process("export as CSV", EXPORT, experiment, "csv")
    yield in_a_process("baseline: PostgreSQL's `COPY` of those rows", COPY, EXPORTED)


def rows(folder: str | None) -> Iterator[Row]:
    if folder:
        yield from li(Path(folder))
    with throwaway_stack() as stack, Client(stack.url, stack.key) as api:
        os.environ["ODDPLOT_DATABASE_URL"] = stack.servers.database_url
        os.environ["ODDPLOT_REDIS_URL"] = stack.servers.redis_url
        yield from pages(api, filled(api, 100, 10)["id"], "baseline, 100 lineups, 1,000 responses")
        yield from large_experiment(api)
        yield from pages(api, filled(api, 10_000, 10)["id"], "10,000 lineups, 100,000 responses")
    yield from large_file()


def main(folder: str | None = None) -> None:
    print("| task | seconds | size |\n|---|---|---|")
    for task, seconds, size in rows(folder):
        print(f"| {task} | {seconds:.3g} | {size} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
