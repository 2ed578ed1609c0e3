"""An experiment's p-values."""

from flask import Response
from pydantic import BaseModel

from oddplot.stats.results import LineupResult
from oddplot.store import experiments, results
from oddplot.store.database import snapshot
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot_api.paths import ExperimentPath

api = blueprint("results", security="key")


class Results(BaseModel):
    up_to_date: bool
    """Whether every response stored before this request is in."""
    lineups: list[LineupResult]


@api.get("/v1/experiments/<id>/results", responses={200: Results})
def get_results(path: ExperimentPath) -> Response:
    """Each lineup's p-values and verdict."""
    with snapshot() as db:
        experiments.stored(db, path.id)
        up_to_date, lineups = results.current(db, path.id)
    return reply(Results(up_to_date=up_to_date, lineups=lineups))
