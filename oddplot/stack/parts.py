"""How each of oddplot's own parts runs. `oddplot run` and `oddplot serve` both come here."""

import importlib
import os
import pkgutil
import tempfile
import warnings
from wsgiref.types import WSGIApplication

from oddplot.stack.orphans import die_with_parent

SERVICES = {
    "api": "oddplot.stack.front_door:researcher_api",
    "responses": "oddplot_responses.app:create_app",
    "web": "oddplot.stack.front_door:both_services",
}
WORKERS = {
    "render": "oddplot_render.worker",
    "analysis": "oddplot_analysis.worker",
    "models": "oddplot_analysis.models_worker",
}
THREADS = 8
GRACE_SECONDS = 10
# Observers and their p-values come first when the processor is short.
WORKER_NICENESS = 10


def run_service(factory: str, host: str, port: int, processes: int) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    from oddplot import logs

    server = Granian(
        factory,
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=GRACE_SECONDS,
        log_level=LogLevels.warning,
        log_dictconfig=logs.CONFIG,
    )
    # Where the processes pool their metrics.
    with tempfile.TemporaryDirectory(prefix="oddplot-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        server.serve(target_loader=_load_service)


def _load_service(factory: str) -> WSGIApplication:
    die_with_parent()
    app: WSGIApplication = pkgutil.resolve_name(factory)()
    return app


def run_worker(name: str, processes: int) -> None:
    if name != "analysis":
        os.nice(WORKER_NICENESS)
    # Jobs run side by side already; threads within each would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Celery warns as root about pickled tasks, and ours are JSON.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    importlib.import_module(WORKERS[name]).app.worker_main(
        [
            "--quiet",
            "worker",
            f"--concurrency={processes}",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )
