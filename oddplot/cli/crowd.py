"""Simulated observers, who take a study through HTTP as real ones do.

They never look at an image. They are told the answer, and give it with a set probability.
"""

import asyncio
import random
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from oddplot.cli.posting import Post, posting
from oddplot.client.http import Client, Json, Refused
from oddplot.stats.lineup import EVERYONE
from oddplot.stats.result_text import SIMULATED, result_text
from oddplot.stats.results import LineupResult

# A twentieth of the crowd is at work at once, within these bounds. More would overfill the study.
AT_ONCE, MOST_AT_ONCE = 10, 100
MEDIAN_SECONDS = 28
CARELESS_SECONDS = 1
# A simulated observer answers at once, so one who is quiet this long has left.
IDLE_MINUTES = 0.03
# For a study that takes everyone, and so would never be full.
CLASS_SIZE = 30
_PILOT = {"simulated": True, "idle_minutes": IDLE_MINUTES, "machine_observer": False}


@dataclass(frozen=True)
class Crowd:
    detection_rate: float = 0.5
    """The chance of seeing the data in a test lineup; whoever does not see it guesses."""
    drop_out_rate: float = 0
    careless_rate: float = 0
    """The share who guess at everything, checks too, and in a hurry."""
    observers: int | None = None
    """No more than this many come; by default five times those that the design needs."""
    seed: int | None = None


def run_pilot(
    client: Client, definition: Mapping[str, Any], crowd: Crowd, say: Callable[[str], None]
) -> None:
    """Fill a copy of the study: marked as simulated, open to any id, with its own positions."""
    kept = {
        k: v for k, v in definition.items() if k not in ("seed", "platform", "page", "webhooks")
    }
    if kept.get("evaluations_per_lineup") == EVERYONE:
        kept["evaluations_per_lineup"] = crowd.observers or CLASS_SIZE
    created = client.create(kept | _PILOT)
    say(f"Drawing {created['progress']['lineups']:,} lineups for pilot {created['id']}...")
    simulation = _Simulation(client, client.wait_until_drawn(created["id"]), crowd)
    say("Sending simulated observers through HTTP...")
    endings = asyncio.run(simulation.run())

    results = client.current_results(created["id"])["lineups"]
    path = f"/v1/experiments/{created['id']}"
    groups = client.call("GET", f"{path}/responses/groups?by=status")["items"]
    statuses = Counter({group["status"]: group["responses"] for group in groups})
    say("\n" + result_text([LineupResult.model_validate(result) for result in results]) + "\n")
    say(
        f"Observers: {_listed(endings)}. The design needs {created['observers_needed']:,} at least."
    )
    say(f"Responses: {_listed(statuses)}.")
    say(SIMULATED)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in counts.most_common())


class _Simulation:
    def __init__(self, client: Client, experiment: Json, crowd: Crowd) -> None:
        self._client = client
        self._experiment = experiment
        self._crowd = crowd
        self._random = random.Random(crowd.seed)
        self._answers: dict[str, Json] = {}
        self._endings: list[str] = []
        self._full = False

    async def run(self) -> Counter[str]:
        """Send observers, several at a time, until the study is full. Returns how they ended."""
        most_observers = self._crowd.observers or 5 * self._experiment["observers_needed"]
        waiting = iter(range(most_observers))
        at_once = min(max(AT_ONCE, self._experiment["observers_needed"] // 20), MOST_AT_ONCE)

        async def one_after_another(post: Post) -> None:
            while not self._full and (number := next(waiting, None)) is not None:
                await self._visit(post, f"simulated-{number}", random.Random(self._random.random()))

        async with posting(str(self._client.base_url)) as post:
            await asyncio.gather(*(one_after_another(post) for _ in range(at_once)))
        return Counter(self._endings)

    async def _visit(self, post: Post, external_id: str, rng: random.Random) -> None:
        try:
            code = self._experiment["study_code"]
            state = await post(f"/v1/studies/{code}/observers", {"external_id": external_id}, "")
        except Refused as refusal:
            if refusal.problem.get("type") != "urn:oddplot:study-full":
                raise
            self._full = True
            return
        token = state["token"]
        careless = rng.random() < self._crowd.careless_rate
        leaves = rng.random() < self._crowd.drop_out_rate
        leaves_at = rng.randint(1, state["trial"]["total"]) if leaves else None
        while trial := state["trial"]:
            if trial["number"] == leaves_at:
                self._endings.append("dropped_out")
                return
            state = await post(
                f"/v1/trials/{trial['id']}/response", self._answer(trial, careless, rng), token
            )
        self._endings.append(state["completion"]["outcome"])

    def _answer(self, trial: Json, careless: bool, rng: random.Random) -> Json:
        if trial["image_url"] not in self._answers:
            listed = self._client.items(f"/v1/experiments/{self._experiment['id']}/answers")
            self._answers |= {answer["image_url"]: answer for answer in listed}
        truth = self._answers[trial["image_url"]]
        chance = self._crowd.detection_rate if truth["role"] == "test" else 1
        sees = not (careless or truth["null_true"]) and rng.random() < chance
        panels = rng.sample(range(1, trial["panels"] + 1), trial["panels"])
        if sees:
            panels.sort(key=lambda panel: panel not in truth["data_panel"])
        median = CARELESS_SECONDS if careless else MEDIAN_SECONDS
        return {
            "choice": panels[: max(trial["min_picks"], 1)],
            "response_ms": round(1000 * median * rng.lognormvariate(0, 0.5)),
        }
