import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from benchmarks.load.bench import CONNECTIONS, Bench, running_bench
from benchmarks.load.driver import drive, observers, one_arrival
from oddplot.cli.client import Json

ROUNDS = 3
SECONDS = 4


def row(measure: str, ours: Sequence[float], baseline: Sequence[float], against: str) -> None:
    a, b = statistics.median(ours), statistics.median(baseline)
    print(f"| {measure} | {a:,.4g} | {b:,.4g} ({against}) | {a / b:.2f} |", flush=True)


def against_bare_insert(bench: Bench, study: Json, label: str) -> None:
    rounds = [(bench.answers(study, SECONDS), bench.bare_inserts(SECONDS)) for _ in range(ROUNDS)]
    ours, bare = zip(*rounds, strict=True)
    rates = [t.per_second for t in ours], [t.per_second for t in bare]
    row(f"answers/s, {label}", *rates, "bare insert")
    row(f"p99 ms, {label}", [t.p99_ms() for t in ours], [t.p99_ms() for t in bare], "bare insert")


def single_costs(bench: Bench, study: Json) -> dict[str, list[float]]:
    rounds = [bench.answers(study, 1, connections=1) for _ in range(ROUNDS)]
    code = study["study_code"]
    bursts = [drive(bench.port, [one_arrival(code) for _ in range(200)], 30) for _ in range(ROUNDS)]
    return {
        "arrival ms": [timings.median_ms("arrival") for timings in rounds],
        "response ms": [timings.median_ms("response") for timings in rounds],
        "200 arrivals at once, s": [timings.seconds for timings in bursts],
    }


def disturbed(bench: Bench, study: Json, label: str, work: Callable[[], object]) -> None:
    quiet = [bench.answers(study, SECONDS).p99_ms() for _ in range(ROUNDS)]
    scripts = [observers(study["study_code"]) for _ in range(CONNECTIONS)]
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        busy = drive(bench.port, scripts, 15, until=working.done)
        working.result()
    row(f"p99 ms while {label}", [busy.p99_ms()], quiet, "undisturbed")


def seconds_to_open(bench: Bench) -> float:
    began = time.perf_counter()
    bench.open_study(5)
    return time.perf_counter() - began


def main() -> None:
    print("| measure | oddplot | baseline | ratio |\n|---|---|---|---|")
    with running_bench() as bench:
        small, warm_up = bench.open_study(5), bench.open_study(20)
        bench.answers(warm_up, 2)
        bench.bare_inserts(2)

        alone = seconds_to_open(bench)
        large = bench.create(5000)
        row("s to open 5 lineups behind 5,000", [seconds_to_open(bench)], [alone], "alone")
        bench.api.wait_until_drawn(large["id"])

        studies = {"5 lineups": small, "5,000 lineups": large}
        empty = {label: single_costs(bench, study) for label, study in studies.items()}
        against_bare_insert(bench, warm_up, "20 lineups")
        against_bare_insert(bench, large, "5,000 lineups")

        bench.fill(large, observers=10_000, each=100)
        bench.fill(small, observers=10_000, each=5)
        for label, study in studies.items():
            for measure, full in single_costs(bench, study).items():
                row(f"{measure}, {label}, a million stored", full, empty[label][measure], "empty")

        disturbed(bench, warm_up, "1,000 lineups render", lambda: bench.open_study(1000))
        export = f"{bench.stack.url}/v1/experiments/{large['id']}/responses.csv"
        curl = ["curl", "-fsSo/dev/null", f"-HAuthorization: Bearer {bench.stack.key}", export]
        disturbed(bench, warm_up, "a million export", lambda: subprocess.run(curl, check=True))


if __name__ == "__main__":
    main()
