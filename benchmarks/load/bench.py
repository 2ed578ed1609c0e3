"""A stack to measure, and the studies that are put on it."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psycopg2

from benchmarks.load.driver import Timings, bare_inserts, drive, observers
from oddplot.client.http import Client, Json
from oddplot.stack.throwaway import Stack, free_port, throwaway_stack

CONNECTIONS = 64
PROCESSES = os.process_cpu_count() or 1
TREES = Path(__file__).parents[2] / "examples/data/trees.csv"

# Simulated observers, written straight into the tables: a million answers over HTTP take too long.
_FILL = """
    insert into observers (experiment_id, external_id, token, standing, outcome)
    select %(id)s, 'stored-' || n, md5(random()::text), 'passed', 'completed'
    from generate_series(1, %(observers)s) n;

    create temporary table given as
    with own as (select array_agg(id) ids, count(*) n from lineups where experiment_id = %(id)s)
    select o.id observer_id, ids[1 + (o.id * %(each)s + slot) %% n] lineup_id, slot
    from own, observers o, generate_series(1, %(each)s) slot
    where o.experiment_id = %(id)s and o.external_id like 'stored-%%';

    insert into trials (lineup_id, observer_id, slot, number)
    select lineup_id, observer_id, slot, slot from given;
    insert into responses (lineup_id, observer_id, choice, response_ms)
    select lineup_id, observer_id, array[1 + floor(random() * 20)], 8000 from given;
    update coverage c
    set eligible = eligible + n, held = held + n, received = received + n, revision = revision + n
    from (select lineup_id, count(*) n from given group by 1) g where g.lineup_id = c.lineup_id;
    select enqueue(%(id)s, 'analysis');
    drop table given;
"""


@dataclass(frozen=True)
class Bench:
    stack: Stack
    api: Client
    bare_port: int

    @property
    def port(self) -> int:
        return int(self.stack.url.rpartition(":")[2])

    def create(self, lineups: int) -> Json:
        lineup = {
            "dataset": self.api.call("POST", "/v1/datasets", content=TREES.read_bytes())["id"],
            "nulls": {"type": "permute", "column": "Volume"},
            "plot": {"type": "scatter", "x": "Girth", "y": "Volume"},
        }
        entries = [{**lineup, "name": str(n), "data_key": str(n)} for n in range(lineups)]
        definition = {"lineups": entries, "evaluations_per_lineup": 100_000, "simulated": True}
        return self.api.create(definition)

    def open_study(self, lineups: int) -> Json:
        return self.api.wait_until_drawn(self.create(lineups)["id"])

    def fill(self, study: Json, observers: int, each: int) -> None:
        execute(self.stack, _FILL, {"id": study["id"], "observers": observers, "each": each})
        execute(self.stack, "vacuum analyze")
        execute(self.stack, "checkpoint")

    def answers(self, study: Json, seconds: float, connections: int = CONNECTIONS) -> Timings:
        self.api.current_results(study["id"])
        timings = drive(
            self.port, [observers(study["study_code"]) for _ in range(connections)], seconds
        )
        self.api.current_results(study["id"])
        return timings

    def bare_inserts(self, seconds: float) -> Timings:
        return drive(self.bare_port, [bare_inserts() for _ in range(CONNECTIONS)], seconds)


def execute(stack: Stack, statement: str, values: dict[str, object] | None = None) -> None:
    with contextlib.closing(psycopg2.connect(stack.servers.database_url)) as db:
        db.autocommit = True
        db.cursor().execute(statement, values)


@contextlib.contextmanager
def running_bench() -> Iterator[Bench]:
    settings = {"ODDPLOT_PROCESSES": str(PROCESSES), "ODDPLOT_ARRIVALS_PER_MINUTE": "1000000"}
    with throwaway_stack(settings) as stack, Client(stack.url, stack.key) as api:
        execute(
            stack, "create table bare (id bigserial primary key, choice int[], response_ms int)"
        )
        port = free_port()
        command = [sys.executable, "-m", "benchmarks.load.bare_insert", str(port), str(PROCESSES)]
        environment = {**os.environ, "ODDPLOT_DATABASE_URL": stack.servers.database_url}
        with subprocess.Popen(command, env=environment) as bare:
            try:
                for _ in range(100):
                    time.sleep(0.2)
                    with (
                        contextlib.suppress(OSError),
                        socket.create_connection(("127.0.0.1", port)),
                    ):
                        break
                yield Bench(stack, api, port)
            finally:
                bare.terminate()
