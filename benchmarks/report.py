"""Time to the models, the report and the deposit over HTTP, for a small and a large experiment.

python -m benchmarks.report
"""

import time
from collections.abc import Iterator

import pandas as pd

from benchmarks.known_truth import Truth
from oddplot.cli.client import Client
from oddplot.stack.throwaway import throwaway_stack

SIZES = (12, 1200)
K, EACH = 20, 6
EFFECTS = [0, 0.2, 0.4, 0.6, 0.8, 1]
PLOTS = [{"type": "scatter"}, {"type": "bin2d"}]
TRUTH = Truth(lineup_sd=0.5, observer_sd=0.5, slope=0.4, slope_sd=0.1)


def simulated_experiment(api: Client, lineups: int) -> str:
    """Drawn, and answered by simulated observers, whose answers owe nothing to the images."""
    grid = {
        "name": "slope",
        "simulate": {"model": "slope", "effect": EFFECTS},
        "plot": PLOTS,
        "replicates": lineups // (len(EFFECTS) * len(PLOTS)),
    }
    experiment: str = api.create({"lineups": [grid], "simulated": True, "seed": 1})["id"]
    api.wait_until_drawn(experiment)
    path = f"/v1/experiments/{experiment}"
    frame = TRUTH.responses(observers=lineups * K // EACH, lineups=lineups, each=EACH, seed=1)
    answers = pd.DataFrame(api.items(f"{path}/answers"))
    shown = answers.iloc[frame["lineup"].factorize()[0]].reset_index()
    # The simulation has the data in panel 1, so turn each lineup until that is so.
    picked, data = frame["choice"].map(min), shown["data_panel"].map(min)
    choice = (picked + data - 2) % frame["panels"] + 1
    file = frame[["observer", "seconds"]].assign(lineup=shown["lineup"], choice=choice)
    api.call("POST", f"{path}/responses", content=file.to_csv(index=False))
    api.current_results(experiment)
    return experiment


def rows(api: Client, lineups: int) -> Iterator[str]:
    path = f"/v1/experiments/{simulated_experiment(api, lineups)}"

    def timed(task: str, address: str) -> str:
        start = time.perf_counter()
        size = len(api.get(address).raise_for_status().content)
        return f"| {lineups:,} | {task} | {time.perf_counter() - start:.2f} | {size / 1e6:.2f} |"

    yield timed("`models`, first fit", f"{path}/models?wait=60")
    api.call("PATCH", path, json={"state": "closed"})
    yield timed("`models`, after a change", f"{path}/models?wait=60")
    for name in ("models", "detection-rates?by=design", "report", "report.html", "deposit.zip"):
        yield timed(f"`{name}`", f"{path}/{name}")


def main() -> None:
    print("| lineups | request | seconds | MB |\n|---|---|---|---|")
    with throwaway_stack() as stack, Client(stack.url, stack.key) as api:
        for lineups in SIZES:
            for row in rows(api, lineups):
                print(row, flush=True)


if __name__ == "__main__":
    main()
