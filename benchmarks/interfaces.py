"""Every feature through every interface: `python -m benchmarks.interfaces [PART ...]`.

The parts are studies, drafts, crowds, commands and python, and each takes a minute or two.
The baseline of each task is itself at a tenth of the size, which shows what outgrows its input.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.formula.api as smf
from statsmodels.tsa.arima.model import ARIMA

import oddplot
from benchmarks.known_truth import Truth
from benchmarks.timing import timed, wall_and_cpu
from oddplot.cli.crowd import AT_ONCE, Crowd, run_pilot
from oddplot.client.http import Client, Json
from oddplot.stack.throwaway import Stack, throwaway_stack

SIZES = (120, 1200)
K, EACH, ROWS_PER_LINEUP = 20, 6, 10
EFFECTS = [0, 0.2, 0.4, 0.6, 0.8, 1]
PLOTS = [{"type": "scatter"}, {"type": "bin2d"}]
PAIRED = {"blocks": "effect", "together": "replicate", "repeat_data": True}
NULLS: Json = {"type": "permute", "column": "y"}
PLOT: Json = {"type": "scatter", "x": "x", "y": "y"}
TRUTH = Truth(lineup_sd=0.5, observer_sd=0.5, slope=0.4, slope_sd=0.1)
READINGS = [
    *("", "/definition", "/lineups?limit=1000", "/answers?limit=1000", "/observers?limit=1000"),
    *("/results", "/results.csv", "/results/groups?by=design", "/payments.csv"),
    *("/responses?limit=1000", "/responses/groups?by=design", "/responses.parquet"),
    *("/responses.csv", "/responses.jsonl", "/detection-rates?by=design&by=effect"),
    *("/comparison?within=effect", "/report", "/report.html", "/analysis.zip", "/deposit.zip"),
]
TABS = ["", "/design", "/observers", "/settings", "/room"]
QUESTIONS = ["groups", "related", "model", "normal", "categories", "time"]

# What is timed is run before the next is asked for.
Tasks = Iterator[tuple[str, Callable[[], object]]]


def grid(lineups: int) -> Json:
    entry = {
        "name": "slope",
        "simulate": {"model": "slope", "effect": EFFECTS},
        "plot": PLOTS,
        "replicates": lineups // (len(EFFECTS) * len(PLOTS)),
    }
    return {"lineups": [entry], "simulated": True}


def data_set(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(rows)
    x, person = rng.lognormal(size=rows), np.arange(rows) // 10
    y = np.log(x) + rng.normal(size=rows)[person] + rng.normal(size=rows)
    labels = {"group": rng.choice(list("abc"), rows), "side": rng.choice(list("lr"), rows)}
    frame = pd.DataFrame({"x": x, "y": y, "count": rng.poisson(3, rows), "person": person})
    return frame.round(3).assign(**labels)


def simulated_responses(answers: pd.DataFrame) -> str:
    """Of simulated observers, whose answers owe nothing to the images."""
    lineups = len(answers)
    frame = TRUTH.responses(observers=lineups * K // EACH, lineups=lineups, each=EACH, seed=1)
    shown = answers.iloc[frame["lineup"].factorize()[0]].reset_index()
    # The simulation has the data in panel 1, so turn each lineup until that is so.
    picked, data = (
        np.array([min(p) for p in panels]) for panels in (frame["choice"], shown["data_panel"])
    )
    choice = (picked + data - 2) % frame["panels"] + 1
    file = frame[["observer", "seconds"]].assign(lineup=shown["lineup"], choice=choice)
    return file.to_csv(index=False)


def studies(stack: Stack, api: Client, lineups: int, folder: Path) -> Tasks:
    """The life of one study, over HTTP and in the console."""
    experiment: Json = {}
    yield "`POST /v1/experiments`", lambda: experiment.update(api.create(grid(lineups)))
    yield "then until it is open", lambda: api.wait_until_drawn(experiment["id"])

    path, page = (f"/{place}/{experiment['id']}" for place in ("v1/experiments", "studies"))
    responses = simulated_responses(pd.DataFrame(api.items(f"{path}/answers")))
    yield "`POST …/responses`", lambda: api.call("POST", f"{path}/responses", content=responses)
    yield "then until the p-values are in", lambda: api.current_results(experiment["id"])
    yield "`GET …/models`, first fit", lambda: api.call("GET", f"{path}/models?wait=60")
    for reading in READINGS:
        yield f"`GET …{reading}`", partial(api.reply, "GET", path + reading)
    for tab in TABS:
        yield f"console, `/studies/…{tab}`", partial(api.reply, "GET", page + tab)

    one = f"{path}/observers/{next(api.items(f'{path}/observers'))['observer']}"
    yield "`PUT …/exclusion`", lambda: api.call("PUT", f"{one}/exclusion", json={"reason": "-"})
    more = [{"name": "more", "simulate": {"model": "slope", "effect": 1}, "plot": "scatter"}]
    yield "`POST …/lineups`", lambda: api.call("POST", f"{path}/lineups", json={"lineups": more})
    for change in ({"evaluations_per_lineup": 30}, {"question": "Which?"}, {"state": "closed"}):
        yield f"`PATCH …`, {next(iter(change))}", partial(api.call, "PATCH", path, json=change)
    yield "console, a room's picks", partial(api.reply, "GET", f"{page}/room/1")
    yield "`DELETE …`", lambda: api.call("DELETE", path)


def drafts(stack: Stack, api: Client, lineups: int, folder: Path) -> Tasks:
    """New studies in the console: from a table, and from a tenth as many images as lineups."""
    frame = data_set(10 * lineups * ROWS_PER_LINEUP)
    for name, kind in {"xlsx": "excel", "dta": "stata", "csv": "csv"}.items():
        getattr(frame, f"to_{kind}")(file := folder / f"table.{name}")
        upload = partial(api.call, "POST", "/v1/datasets", content=file.read_bytes())
        yield f"`POST /v1/datasets`, {name}", upload
    table = upload()
    for question in QUESTIONS:
        address = f"/new/table/{table['id']}?question={question}"
        yield f"console, the question `{question}`", partial(api.reply, "GET", address)

    shown = [oddplot.lineup(frame[n::500], NULLS, PLOT, name=f"n{n}") for n in range(lineups // 10)]
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        rows = "".join(f"{one.name}.png,{one.reveal()[0]}\n" for one in shown)
        archive.writestr("manifest.csv", f"image,data_panel\n{rows}")
        for one in shown:
            archive.writestr(f"{one.name}.png", one.png)
    dropped = {"file": ("study.zip", packed.getvalue())}
    yield "console, from images", lambda: api.reply("POST", "/new/images", files=dropped)
    yield "`connect().create`", lambda: oddplot.connect(stack.url, stack.key).create(shown)


class _Listener(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.send_response_only(204)
        self.end_headers()


def crowds(stack: Stack, api: Client, lineups: int, folder: Path) -> Tasks:
    """A paired study of a tenth as many lineups, and a webhook that hears of each observer."""
    with HTTPServer(("127.0.0.1", 0), _Listener) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        webhook = {"url": f"http://127.0.0.1:{listener.server_port}", "secret": "whsec_" + "A" * 44}
        study = grid(max(lineups // 10, 12)) | PAIRED | {"lineups_per_observer": 12}
        experiment = api.wait_until_drawn(api.create(study | {"webhooks": [webhook]})["id"])
        path, people = f"/v1/experiments/{experiment['id']}", range(experiment["observers_needed"])

        def take_part(person: int) -> None:
            arrival = f"/v1/studies/{experiment['study_code']}/observers"
            state = api.call("POST", arrival, json={"external_id": f"p{person}"})
            while trial := state.get("trial"):
                answer = {"choice": [1], "response_ms": 900, "token": state["token"]}
                state = api.call("POST", f"/v1/trials/{trial['id']}/response", json=answer)

        def until(done: Callable[[], object]) -> None:
            while not done():
                time.sleep(0.1)

        def delivered() -> bool:
            return all(one["state"] == "delivered" for one in api.items(f"{path}/deliveries"))

        def judged() -> bool:
            progress = api.call("GET", path)["progress"]
            return bool(progress["judged"] == progress["lineups"])

        yield "then until the machine has judged it", lambda: until(judged)
        yield "observers, one by one", lambda: list(map(take_part, people))
        yield "then until every event is sent", lambda: until(delivered)
        export = "Participant id,Status\n" + "".join(f"p{n},AWAITING REVIEW\n" for n in people)
        approvals = f"{path}/prolific-approvals"
        yield "`POST …/prolific-approvals`", lambda: api.call("POST", approvals, content=export)
        listener.shutdown()


def commands(stack: Stack, api: Client, lineups: int, folder: Path) -> Tasks:
    paired = grid(lineups) | PAIRED | {"lineups_per_observer": 12}
    for name, study in {"study": paired, "tenth": grid(max(lineups // 10, 12))}.items():
        (folder / f"{name}.json").write_text(json.dumps(study))
    _write_responses(lineups, folder)
    server = [f"--url={stack.url}", f"--key={stack.key}"]
    for command, unshown in {
        "--help": [],
        "plan --detection-rate 0.5": [f"--lineups={lineups}"],
        "plan --detection-rate 0.4 --versus 0.5 --lineups-per-data-set 2": [f"--lineups={lineups}"],
        "render study.json": ["--out=images"],
        "judge tenth.json": [],
        "create study.json --dry-run": [],
        "create study.json": server,
        "analyze responses.csv": [],
        "analyze wide.csv --lineups answers.csv": [],
        "analyze responses.csv --report report.html --export paper": [],
        "backup backup.zip": [f"--data-dir={stack.data_dir}"],
    }.items():
        whole = [sys.executable, "-m", "oddplot", *command.split(), *unshown]
        run = partial(subprocess.run, whole, cwd=folder, check=True, capture_output=True)
        yield f"`oddplot {command}`", run


def _write_responses(lineups: int, folder: Path) -> None:
    truth = Truth((0, 0.5), lineup_sd=0.5, observer_sd=0.5, slope=0.4, slope_sd=0.1)
    frame = truth.responses(observers=lineups * K // EACH, lineups=lineups, each=EACH, seed=2)
    frame = frame.assign(data_panel=1, choice=frame["choice"].map(min))
    frame.to_csv(folder / "responses.csv", index=False)
    wide = frame.pivot(index="observer", columns="lineup", values="choice")
    wide.astype("Int64").to_csv(folder / "wide.csv")
    answers = frame[["lineup", "panels", "data_panel"]].drop_duplicates()
    answers.to_csv(folder / "answers.csv", index=False)


def python(stack: Stack, api: Client, lineups: int, folder: Path) -> Tasks:
    frame = data_set(lineups * ROWS_PER_LINEUP)
    cases: dict[str, tuple[Any, ...]] = {
        "OLS": (smf.ols("y ~ np.log(x) + group", frame).fit(),),
        "Poisson": (smf.poisson("count ~ x + group", frame).fit(disp=False),),
        "MixedLM": (smf.mixedlm("y ~ x", frame, groups="person").fit(),),
        "ARIMA": (ARIMA(frame["y"], order=(1, 0, 0)).fit(),),
        "your own nulls": (frame, lambda f, rng: f.assign(y=rng.permutation(f["y"])), PLOT),
        "seaborn": (frame, NULLS, lambda ax, f: sns.boxplot(f, x="group", y="y", ax=ax)),
    }
    for name, arguments in cases.items():
        yield f"`lineup`, {name}", partial(oddplot.lineup, *arguments)
        yield f"`judge`, {name}", partial(oddplot.judge, *arguments)
    yield "`data()`", oddplot.lineup(*cases["OLS"]).data
    _write_responses(lineups, folder)
    yield "`analyze`", lambda: oddplot.analyze(folder / "responses.csv")
    (folder / "study.json").write_text(json.dumps(grid(lineups)))
    yield "`render`", lambda: oddplot.render(folder / "study.json")


PARTS = {part.__name__: part for part in (studies, drafts, crowds, commands, python)}


def pilot(lineups: int) -> None:
    """The baseline is httpx on threads, making as many requests that cost the server nothing."""
    said: list[float] = []
    with throwaway_stack() as stack, Client(stack.url, stack.key) as api:
        # It speaks as drawing begins, as the observers set out, and when the results are in.
        work = partial(
            run_pilot, api, grid(lineups), Crowd(seed=1), lambda _: said.append(time.monotonic())
        )
        seconds, cpu = wall_and_cpu(work)
        with ThreadPoolExecutor(AT_ONCE) as pool:
            sample = timed(lambda: list(pool.map(api.get, ["/healthz"] * 2000))) / 2000
    drawing, answering, plain = said[1] - said[0], said[2] - said[1], sample * lineups * K
    print(f"A pilot of {lineups:,} lineups: {seconds:.1f} s, and {cpu:.1f} s of CPU time in all.")
    print(f"Drawing: {drawing:.1f} s. Answers and results: {answering:.1f} s.")
    print(f"As many empty requests by httpx: {plain:.1f} s, {plain / answering:.1f}× as long.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, default=list(PARTS), metavar="PART")
    parser.add_argument("--pilot", type=int, metavar="LINEUPS", help="time `simulate` alone")
    given = parser.parse_args()
    if given.pilot:
        pilot(given.pilot)
        return
    print(f"| seconds for | {SIZES[0]:,} lineups | {SIZES[1]:,} lineups |\n|---|---:|---:|")
    for part in given.parts:
        seconds = defaultdict(list)
        stacked = throwaway_stack({"ODDPLOT_WEBHOOKS_ALLOW_PRIVATE": "1"})
        with stacked as stack, Client(stack.url, stack.key) as api:
            # The first round only warms each process up.
            for lineups in (12, *SIZES):
                with tempfile.TemporaryDirectory() as folder:
                    for label, task in PARTS[part](stack, api, lineups, Path(folder)):
                        seconds[label].append(timed(task))
        for label, (_, usual, tenfold) in seconds.items():
            print(f"| {label} | {usual:.2f} | {tenfold:.2f} |", flush=True)


if __name__ == "__main__":
    main()
