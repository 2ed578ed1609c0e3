"""A request id, a log line and Prometheus metrics for every request."""

import contextlib
import os
import random
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from oddplot import logs
from oddplot.store import jobs
from oddplot.store.database import snapshot

_GIVEN_ID = re.compile(r"[\w-]{8,64}", re.ASCII)
_SECONDS = Histogram(
    "oddplot_request_seconds",
    "Time until a reply's first byte",
    ["route", "status"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10),
)
_seconds_of = cache(_SECONDS.labels)


def observed(app: WSGIApplication, always: Sequence[tuple[str, str]]) -> WSGIApplication:
    """Every reply also gets the headers in `always`."""

    def handle(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()
        given = environ.get("HTTP_X_REQUEST_ID")
        request_id = given if given and _GIVEN_ID.fullmatch(given) else random.randbytes(8).hex()
        logs.request_id.set(request_id)

        def start(status: str, headers: list[tuple[str, str]], *exc_info: Any) -> Any:
            seconds, code = time.perf_counter() - began, int(status[:3])
            # The path itself can hold a study's code or an id.
            rule = environ["werkzeug.request"].url_rule
            route = f"{environ['REQUEST_METHOD']} {rule.rule}" if rule else "unknown"
            _seconds_of(route, code).observe(seconds)
            entry = logs.line("info", route=route, status=code, ms=round(seconds * 1000, 1))
            # A log with no room left must not cost the caller the reply.
            with contextlib.suppress(OSError):
                sys.stderr.write(entry + "\n")
            headers = [*headers, *always, ("X-Request-Id", request_id)]
            return start_response(status, headers, *exc_info)

        return app(environ, start)

    return handle


class _Backlog(Collector):
    def collect(self) -> Iterator[Metric]:
        with snapshot() as db:
            backlog = jobs.backlog(db)
        for name, meaning in {
            "waiting": "Jobs not done yet",
            "failed": "Jobs that were given up",
            "oldest_seconds": "How long the oldest job has been due",
        }.items():
            gauge = GaugeMetricFamily(f"oddplot_jobs_{name}", meaning, labels=["kind"])
            for row in backlog:
                gauge.add_metric([row["kind"]], row[name])
            yield gauge


def metrics() -> bytes:
    """The requests of all this service's processes, and the whole installation's jobs."""
    registry = CollectorRegistry()
    MultiProcessCollector(registry, os.environ["PROMETHEUS_MULTIPROC_DIR"])  # type: ignore[no-untyped-call]
    registry.register(_Backlog())
    return generate_latest(registry)
