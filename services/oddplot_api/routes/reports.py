"""An experiment for people to read: its report, and all of it as a zip archive."""

import tempfile
from contextlib import ExitStack
from typing import Any

from flask import Response, request
from werkzeug.wsgi import wrap_file

from oddplot.report.page import render
from oddplot.store import deposits, models, reports
from oddplot.store.database import snapshot
from oddplot.web.app import blueprint
from oddplot_api.paths import ExperimentPath

# The live page reloads itself, so it need not wait long for the models. A download is kept.
PAGE_WAIT_SECONDS = 3
DOWNLOAD_WAIT_SECONDS = 60

api = blueprint("report", security="key")


def _replies(media_type: str, description: str) -> dict[Any, Any]:
    return {200: {"description": description, "content": {media_type: {}}}}


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


@api.get("/v1/experiments/<id>/report", responses=_replies("text/html", "A live page"))
def get_report(path: ExperimentPath) -> Response:
    """The report as a live page. A browser asks for the key as the password."""
    fitted = models.current(path.id, PAGE_WAIT_SECONDS)
    with snapshot() as db:
        report = reports.live(db, path.id, fitted)
    return Response(render(report), headers={"X-Frame-Options": "DENY"})


@api.get("/v1/experiments/<id>/report.html", responses=_replies("text/html", "One whole file"))
def download_report(path: ExperimentPath) -> Response:
    """Download the report as one file, which needs no server."""
    fitted = models.current(path.id, DOWNLOAD_WAIT_SECONDS)
    with snapshot() as db:
        report = reports.self_contained(db, path.id, fitted)
    return Response(render(report), headers=_saved_as(f"report-{path.id}.html"))


@api.get("/v1/experiments/<id>/deposit.zip", responses=_replies("application/zip", "An archive"))
def download_deposit(path: ExperimentPath) -> Response:
    """Download the definition, seed, data, images, responses and report, to deposit."""
    fitted = models.current(path.id, DOWNLOAD_WAIT_SECONDS)
    # The archive waits in a file, so that a slow download holds no database connection.
    with ExitStack() as on_failure, snapshot() as db:
        spool = on_failure.enter_context(tempfile.TemporaryFile())
        deposits.write(db, path.id, fitted, spool)
        on_failure.pop_all()
    headers = {**_saved_as(f"experiment-{path.id}.zip"), "Content-Length": str(spool.tell())}
    spool.seek(0)
    chunks = wrap_file(request.environ, spool, buffer_size=2**20)
    return Response(chunks, mimetype="application/zip", headers=headers)
