"""Time and memory to read CSV files, beside `pandas.read_csv`, which checks nothing."""

import io
import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from oddplot.tables import read_table
from oddplot.tables.responses import read_responses

# By the number of rows, how often a table is read.
TIMES = {100: 51, 1_000: 51, 10_000: 21, 1_000_000: 3}
READERS: dict[str, Callable[[bytes], object]] = {
    "data set": read_table,
    "responses": read_responses,
    "pandas": lambda data: pd.read_csv(io.BytesIO(data)),
}


def tables(rows: int) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(1)
    lineup = rng.integers(1200, size=rows)
    measurements = {
        "x": rng.normal(size=rows).round(6),
        "y": rng.lognormal(5, size=rows).round(2),
        "count": rng.poisson(40, rows),
        "group": rng.choice(["control", "low dose", "high dose"], rows),
        "day": np.datetime64("2020-01-01") + rng.integers(1500, size=rows).astype("m8[D]"),
    }
    responses = {
        "observer": np.char.add("simulated-", (np.arange(rows) // 10).astype(str)),
        "lineup": np.char.add("lineup-", lineup.astype(str)),
        "panels": np.full(rows, 20),
        "data_panel": lineup % 20 + 1,
        "choice": rng.choice([*map(str, range(1, 21)), "5;14", ""], rows),
        "seconds": rng.lognormal(3, size=rows).round(3),
    }
    return {"data set": pd.DataFrame(measurements), "responses": pd.DataFrame(responses)}


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000


def measure(reader: str, path: Path, times: int) -> tuple[float, float]:
    """The median CPU milliseconds once warm, and the growth of this process's peak memory."""
    data = path.read_bytes()
    READERS[reader](data[: data.index(b"\n", 1000)])
    before, seconds = peak_megabytes(), []
    for _ in range(times):
        start = time.process_time()
        READERS[reader](data)
        seconds.append(time.process_time() - start)
    return 1000 * float(np.median(seconds)), peak_megabytes() - before


def main() -> None:
    print("| file | rows | file MB | oddplot ms | pandas ms | ratio | oddplot MB | pandas MB |")
    print("|---|---:|---:|---:|---:|---:|---:|---:|")
    # A process for each reading, since a process's peak memory never falls.
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool,
    ):
        path = Path(folder, "table.csv")
        for rows, times in TIMES.items():
            for kind, frame in tables(rows).items():
                frame.to_csv(path, index=False)
                ours, theirs = (
                    pool.submit(measure, r, path, times).result() for r in (kind, "pandas")
                )
                print(
                    f"| {kind} | {rows:,} | {path.stat().st_size / 1e6:.3f} | {ours[0]:.2f} "
                    f"| {theirs[0]:.2f} | {ours[0] / theirs[0]:.1f} "
                    f"| {ours[1]:.0f} | {theirs[1]:.0f} |"
                )


if __name__ == "__main__":
    main()
