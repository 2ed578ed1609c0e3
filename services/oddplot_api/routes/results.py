"""An experiment's p-values."""

from flask import Response

from oddplot.store import results
from oddplot.store.database import snapshot
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot_api.paths import ExperimentPath

api = blueprint("results", security="key")


@api.get("/v1/experiments/<id>/results", responses={200: results.Results})
def get_results(path: ExperimentPath) -> Response:
    """Each lineup's p-values and verdict."""
    with snapshot() as db:
        return reply(results.current(db, path.id))
