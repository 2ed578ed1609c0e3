"""Observers who keep answering through a fault, and remember what was acknowledged."""

import contextlib
import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.waiting import eventually

OBSERVERS_AT_ONCE = 4
MOST_SECONDS = 120
# Each answer carries a number of its own as its response time, to be recognised by.
_serial_numbers = itertools.count(1)


class Load:
    def __init__(self, study, urls):
        self.study = study
        self.urls = urls
        self.acknowledged = {}
        self.failures = Counter()
        self.stopping = threading.Event()
        self.deadline = time.monotonic() + MOST_SECONDS

    def carries_on(self, answers=20):
        target = len(self.acknowledged) + answers
        eventually(lambda: len(self.acknowledged) >= target)

    def keep_observing(self):
        with httpx.Client(timeout=20, verify=False) as client:
            while not self.stopping.is_set():
                arrival = {"external_id": f"person-{next(_serial_numbers)}"}
                state = self._post(client, f"/v1/studies/{self.study.code}/observers", arrival)
                headers = {"Authorization": f"Bearer {state['token']}"}
                while trial := state["trial"]:
                    serial, pick = next(_serial_numbers), random.randint(1, trial["panels"])
                    answer = {"choice": [pick], "response_ms": serial}
                    state = self._post(
                        client, f"/v1/trials/{trial['id']}/response", answer, headers
                    )
                    self.acknowledged[serial] = pick

    def _post(self, client, path, body, headers=None):
        while time.monotonic() < self.deadline:
            try:
                reply = client.post(random.choice(self.urls) + path, json=body, headers=headers)
            except httpx.TransportError:
                self.failures["no reply"] += 1
            else:
                if reply.is_success:
                    time.sleep(0.005)
                    return reply.json()
                assert reply.status_code == 503, reply.text
                assert reply.headers["retry-after"]
                self.failures[503] += 1
            time.sleep(0.05)
        raise AssertionError("the service never came back")


@contextlib.contextmanager
def under_load(api, urls=None):
    """Afterwards, what is stored and analysed must be exactly what was acknowledged."""
    lineups = [api.lineup(name, panels=4) for name in "abc"]
    study = api.open_study(lineups, evaluations_per_lineup=100_000)
    load = Load(study, urls or [str(api.base_url)])
    with ThreadPoolExecutor(OBSERVERS_AT_ONCE) as pool:
        observers = [pool.submit(load.keep_observing) for _ in range(OBSERVERS_AT_ONCE)]
        try:
            load.carries_on()
            yield load
            load.carries_on()
        finally:
            load.stopping.set()
            for observer in observers:
                observer.result()

    stored = [(round(float(r["seconds"]) * 1000), int(r["choice"])) for r in study.responses()]
    assert sorted(stored) == sorted(load.acknowledged.items())
    assert sum(result["evaluations"] for result in study.results().values()) == len(stored)
