"""Presenting a study to a room: first its link, and then each lineup's picks and its answer."""

from urllib.parse import quote

from flask import Response, request
from werkzeug.wrappers import Response as Reply

from oddplot.report import overlay, wording
from oddplot.report.contents import Picture
from oddplot.store.errors import NotFound
from oddplot_api.console.showing import feature_pages, go_to, show
from oddplot_api.context import IdPath, opened
from oddplot_api.experiments import changing
from oddplot_api.experiments.queries import describe
from oddplot_api.lineups import queries as lineups
from oddplot_api.results.queries import current_results

pages = feature_pages(__name__)


@pages.get("/studies/<id>/room")
def invite(id: str) -> Response:
    with opened(IdPath(id=id)) as experiment:
        return show("room.html", study=describe(experiment))


@pages.post("/studies/<id>/room")
def close(id: str) -> Reply:
    with opened(IdPath(id=id)) as experiment:
        changing.change(experiment, changing.ExperimentChange(state="closed"))
    return go_to(f"/studies/{id}/room/1")


@pages.get("/studies/<id>/room/<int(min=1):number>")
def present(id: str, number: int) -> Reply:
    with opened(IdPath(id=id)) as experiment:
        study, results = describe(experiment), current_results(experiment)
        # Someone in the room who has seen the picks could no longer answer for themselves.
        if not study.is_over:
            return go_to(f"/studies/{id}/room")
        if number > len(results.lineups):
            raise NotFound(f"The study has no lineup {number}.")
        result = results.lineups[number - 1]
        layout = lineups.describe(experiment, result.name).layout
        revealed = "reveal" in request.args
        answer = lineups.drawn(experiment, result.name).data_panels if revealed else []
    source = f"/v1/experiments/{id}/lineups/{quote(result.name, safe='')}/image"
    return show(
        "picks.html",
        study=study,
        results=results,
        number=number,
        picture=layout and Picture(layout, source, answer),
        revealed=revealed,
        overlay=overlay,
        wording=wording,
    )
