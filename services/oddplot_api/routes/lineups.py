"""An experiment's lineups, their images and their answers."""

from flask import Response
from pydantic import BaseModel

from oddplot.definition.experiment import LineupEntries
from oddplot.spec import Spec
from oddplot.store import creation, experiments, lineups
from oddplot.store.database import snapshot, transaction
from oddplot.store.paging import Page, Paging
from oddplot.web.app import blueprint
from oddplot.web.bodies import PNG_REPLY, png_reply, reply
from oddplot_api.paths import ExperimentPath, LineupPath

api = blueprint("lineups", security="key")


class MoreLineups(Spec):
    lineups: LineupEntries


class LineupAnswer(BaseModel):
    data_panel: list[int]
    """Empty for a Rorschach lineup. With fresh nulls, that of the lineup's first image."""


@api.get("/v1/experiments/<id>/lineups", responses={200: Page[lineups.LineupSummary]})
def list_lineups(path: ExperimentPath, query: Paging) -> Response:
    """List the lineups, without their answers."""
    with snapshot() as db:
        return reply(lineups.list_lineups(db, path.id, query))


@api.post("/v1/experiments/<id>/lineups", responses={202: experiments.Experiment})
def add_lineups(path: ExperimentPath, body: MoreLineups) -> Response:
    """Add lineups. Observers get each as soon as it is drawn."""
    with transaction() as db:
        creation.add_lineups(db, path.id, body.lineups)
        return reply(experiments.describe(db, path.id), 202)


@api.get("/v1/experiments/<id>/lineups/<name>", responses={200: lineups.LineupSummary})
def get_lineup(path: LineupPath) -> Response:
    """One lineup, without its answer."""
    with snapshot() as db:
        return reply(lineups.describe(db, path.id, path.name))


@api.get("/v1/experiments/<id>/lineups/<name>/image", responses={200: PNG_REPLY})
def get_lineup_image(path: LineupPath) -> Response:
    """The image that observers see."""
    with snapshot() as db:
        return png_reply(lineups.drawn(db, path.id, path.name).png, "private")


@api.get("/v1/experiments/<id>/lineups/<name>/answer", responses={200: LineupAnswer})
def get_lineup_answer(path: LineupPath) -> Response:
    """Reveal where the data is."""
    with snapshot() as db:
        return reply(LineupAnswer(data_panel=lineups.drawn(db, path.id, path.name).data_panels))


@api.get("/v1/experiments/<id>/answers", responses={200: Page[lineups.ImageAnswer]})
def list_answers(path: ExperimentPath, query: Paging) -> Response:
    """Reveal where the data is in every image."""
    with snapshot() as db:
        return reply(lineups.list_answers(db, path.id, query))
