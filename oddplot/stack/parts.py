"""How each of oddplot's own parts runs. `oddplot run` and `oddplot serve` both come here."""

import contextlib
import gc
import importlib
import multiprocessing
import os
import pkgutil
import signal
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from wsgiref.types import WSGIApplication

lazy from granian import Granian
lazy from granian.constants import Interfaces
lazy from granian.log import LogLevels
lazy from granian.server.mp import WorkerProcess

lazy from oddplot import logs
lazy from oddplot.spec import Spec
lazy from oddplot.stack.forking import can_fork
lazy from oddplot.stack.orphans import die_with_parent
lazy from oddplot.stack.supervisor import Program

SERVICES = {
    "api": "oddplot.stack.front_door:researcher_api",
    "responses": "oddplot_responses.app:create_app",
    "web": "oddplot.stack.front_door:both_services",
    "shared": "oddplot.stack.front_door:observers_only",
}
WORKERS = {
    "render": "oddplot_render.worker",
    "analysis": "oddplot_analysis.results",
    "models": "oddplot_analysis.models",
}
THREADS = 16
GRACE_SECONDS = 10
IDLE_SECONDS = 5
# When the processor is short, observers come first and their p-values second.
NICENESS = {"analysis": 5, "render": 10, "models": 10}
_IMPORTED_BY_EACH_WORKER = (
    "celery.app.amqp",
    "celery.apps.worker",
    "celery.backends.base",
    "celery.concurrency.prefork",
    "celery.worker.autoscale",
    "celery.worker.consumer",
    "kombu.transport.redis",
)
# -P: a folder called oddplot in the working directory is not the package.
_RUN = [sys.executable, "-P", "-m", "oddplot", "run"]


def service_program(name: str, host: str, port: int, processes: int) -> Program:
    command = [*_RUN, name, f"--host={host}", f"--port={port}", f"--processes={processes}"]
    function = partial(run_service, SERVICES[name], host, port, processes)
    return Program(name, command, function=function)


def worker_program(name: str, processes: int) -> Program:
    command = [*_RUN, name, f"--processes={processes}"]
    function = partial(run_worker, name, processes)
    # A job that is cut short is taken up again, so nobody need wait for its end.
    return Program(name, command, stop_signal=signal.SIGKILL, function=function)


def preload() -> None:
    """Import once what every part needs, for the forks to share."""
    if can_fork():
        # A collection leaves gaps among the objects, and a fork that fills one copies its page.
        gc.disable()
        # A part that cannot load says why in its own log.
        with contextlib.suppress(Exception):
            _app(SERVICES["web"])
            for module in (*WORKERS.values(), *_IMPORTED_BY_EACH_WORKER):
                importlib.import_module(module)
            Spec.build_all()
        gc.freeze()
        gc.enable()


@contextlib.contextmanager
def shared_settings() -> Iterator[None]:
    """What libraries read as they are imported. The parts of one `serve` inherit it."""
    # Processes run side by side already; threads within each would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("AUTOSCALE_KEEPALIVE", str(IDLE_SECONDS))
    # Arrow's own allocator keeps what it has freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # The processes pool their metrics in mapped files, and on a full disk writing one kills them.
    memory = Path("/dev/shm")
    place = memory if os.access(memory, os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="oddplot-metrics-", dir=place) as folder:
        os.environ.setdefault("PROMETHEUS_MULTIPROC_DIR", folder)
        yield


def run_service(factory: str, host: str, port: int, processes: int) -> None:
    if can_fork():
        _app(factory)
        Spec.build_all()
        gc.freeze()
        # Granian has no setting for this. By itself it imports everything anew in each process.
        WorkerProcess._spawn_method = "fork"
    server = Granian(
        factory,
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=GRACE_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig=logs.CONFIG,
    )
    # A process that could not load the app says so. Another would fare no better.
    signal.signal(signal.SIGUSR1, lambda *_: setattr(server, "respawn_failed_workers", False))
    server.serve(target_loader=_load_service)


@cache
def _app(factory: str) -> WSGIApplication:
    app: WSGIApplication = pkgutil.resolve_name(factory)()
    return app


def _load_service(factory: str) -> WSGIApplication:
    die_with_parent()
    try:
        app = _app(factory)
    except Exception:
        if (parent := multiprocessing.parent_process()) and parent.pid:
            os.kill(parent.pid, signal.SIGUSR1)
        raise
    # A full collection would walk all that the imports made, and hold every request meanwhile.
    gc.freeze()
    return app


def run_worker(name: str, processes: int) -> None:
    # Celery warns as root about pickled tasks, and ours are JSON.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    app = importlib.import_module(WORKERS[name]).app
    Spec.build_all()
    gc.freeze()
    os.nice(NICENESS[name])
    # Celery's command line would import a shell and its like, at 13 MB a worker.
    worker = app.Worker(
        # A process is forked when a job comes, and gives its memory back once the jobs stop.
        autoscale=(processes, 0 if can_fork() else processes),
        concurrency=processes,
        # Where a pool's processes are not forked, as on macOS, each imports this.
        include=[WORKERS[name]],
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    sys.exit(worker.exitcode)
