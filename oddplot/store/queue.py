"""A Celery app that works through its kinds of job."""

import logging
import logging.config
import os
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from celery import Celery, signals

from oddplot import config, logs
from oddplot.store import jobs
from oddplot.store.database import autocommit, engine

POLL_SECONDS = 0.1
JOB_SECONDS = 1800

Chore = Callable[[], None]

log = logging.getLogger(__name__)


def worker_app(
    work: jobs.Work,
    *,
    on_failure: jobs.OnFailure | None = None,
    chores: Mapping[Chore, float] = frozendict(),
) -> Celery:
    """Each running worker also publishes its due jobs, so no service waits on Redis."""
    name = next(iter(work))
    broker = config.redis_url().replace("unix://", "redis+socket://", 1)
    app = Celery(name, broker=broker)
    app.conf.update(
        # Left to itself, Celery accepts any certificate.
        broker_use_ssl=broker.startswith("rediss://") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        task_default_queue=f"oddplot.{name}",
        task_ignore_result=True,
        task_time_limit=JOB_SECONDS,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_proc_alive_timeout=120,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        broker_transport_options={
            "socket_timeout": 5,
            "socket_connect_timeout": 2,
            # The rows see to redelivery. With this on, one acknowledgement that fails while Redis
            # is down keeps its prefetch slot, and the worker never takes a message again.
            "ack_emulation": False,
        },
    )

    def run_job(job_id: int) -> None:
        jobs.run(job_id, work, on_failure)

    task = app.task(name=f"oddplot.{name}", shared=False)(run_job)

    def publish() -> None:
        with autocommit() as db:
            due = jobs.take_due(db, list(work))
        for job_id in due:
            task.delay(job_id)
        if heartbeat := os.environ.get("ODDPLOT_HEARTBEAT_FILE"):
            Path(heartbeat).touch()

    def start_upkeep(sender: Any, **_: Any) -> None:
        # The parts of `serve` are forks of a process that has imported every worker's app.
        if sender.app is not app:
            return
        for chore, seconds in {publish: POLL_SECONDS, **chores}.items():
            threading.Thread(target=_repeat, args=(chore, seconds), daemon=True).start()
        # Celery may take 5 s to replace a process that has ended, and a job would wait for it.
        sender.timer.call_repeatedly(POLL_SECONDS, sender.pool.maintain_pool)

    def drop_parents_connections(**_: Any) -> None:
        engine().dispose(close=False)

    def log_json(**_: Any) -> None:
        logging.config.dictConfig(logs.CONFIG)

    signals.setup_logging.connect(log_json, weak=False)
    signals.worker_ready.connect(start_upkeep, weak=False)
    signals.worker_process_init.connect(drop_parents_connections, weak=False)
    return app


def _repeat(chore: Chore, seconds: float) -> None:
    while True:
        try:
            chore()
        except Exception as error:
            log.warning("%s will try again: %s", chore.__name__, logs.headline(error))
            time.sleep(1)
        else:
            time.sleep(seconds)
