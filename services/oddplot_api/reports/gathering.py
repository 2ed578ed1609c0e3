"""Gathering what an experiment's report shows."""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any
from urllib.parse import quote

from sqlalchemy import ColumnElement, Row, case, func, select

from oddplot.layout import Layout
from oddplot.report.contents import Fieldwork, Picture, Report
from oddplot.report.overview import Overview
from oddplot.report.wording import counted
from oddplot.stats.lineup import EVALUATED_ROLES
from oddplot.store.experiments import StoredExperiment
from oddplot.store.models import add_lineups
from oddplot.store.schema.experiments import images, lineups
from oddplot_api.reports.fieldwork import survey
from oddplot_api.reports.window import choose
from oddplot_api.results.models import FittedModels
from oddplot_api.results.queries import Results, current_results

MAX_EMBEDDED_BYTES = 48 * 2**20
RELOAD_SECONDS = 30
RELOAD_SECONDS_UNTIL_FITTED = 3

Image = Row[*tuple[Any, ...]]


def live(experiment: StoredExperiment, fitted: FittedModels, find: str, part: int) -> Report:
    """For the browser: some of the lineups, with their images at the API's addresses.

    `fitted` is abridged.
    """
    overview, fieldwork = survey(experiment)
    window, ids = choose(experiment, overview.total(), find, part)
    current = current_results(experiment, ids)
    if fitted.models:
        add_lineups(experiment, fitted.models, [result.name for result in current.lineups])
    pictures = {
        image.name: _picture(image, f"lineups/{quote(image.name, safe='')}/image")
        for image in _first_images(experiment, among=lineups.c.id.in_(ids))
    }
    report = replace(_report(current, overview, fieldwork, fitted, pictures), window=window)
    running = experiment.state not in ("closed", "failed")
    seconds = RELOAD_SECONDS if running or report.notices else None
    if not (fitted.models or fitted.error):
        seconds = RELOAD_SECONDS_UNTIL_FITTED
    return replace(report, study_page=f"/studies/{experiment.id}", reload_seconds=seconds)


def linked(
    experiment: StoredExperiment, fitted: FittedModels, address: Callable[[Image], str]
) -> Report:
    """With its images at addresses relative to the page."""
    shown = _first_images(experiment)
    pictures = {image.name: _picture(image, address(image)) for image in shown}
    return _report(current_results(experiment), *survey(experiment), fitted, pictures)


def self_contained(experiment: StoredExperiment, fitted: FittedModels) -> Report:
    """With the images in it, as far as they fit in a file that a browser opens readily."""
    fits = func.sum(func.length(images.c.png)).over(order_by=lineups.c.id) <= MAX_EMBEDDED_BYTES
    shown = _first_images(experiment, case((fits, images.c.png)).label("png"))
    pictures = {
        image.name: _picture(image, f"data:image/png;base64,{base64.b64encode(image.png).decode()}")
        for image in shown
        if image.png
    }
    report = _report(current_results(experiment), *survey(experiment), fitted, pictures)
    if len(pictures) == len(shown):
        return report
    kept = counted(len(pictures), "lineup")
    notice = (
        f"To keep this file small, it has the images of the first {kept} only."
        " The live report and the study's zip have them all."
    )
    return replace(report, notices=[*report.notices, notice])


def _first_images(
    experiment: StoredExperiment,
    *more: ColumnElement[Any],
    among: ColumnElement[bool] | None = None,
) -> Sequence[Image]:
    query = (
        select(lineups.c.name, *images.c["lineup_id", "variant", "layout", "data_panels"], *more)
        .join(images)
        .where(lineups.c.experiment_id == experiment.id, images.c.variant == 0)
        .where(lineups.c.role.in_(EVALUATED_ROLES))
    )
    return experiment.db.execute(query if among is None else query.where(among)).all()


def _picture(image: Image, source: str) -> Picture:
    return Picture(Layout(**image.layout), source, image.data_panels)


def _report(
    current: Results,
    overview: Overview,
    fieldwork: Fieldwork,
    fitted: FittedModels,
    pictures: dict[str, Picture],
) -> Report:
    return Report(
        title=fieldwork.study.title,
        results=current.lineups,
        overview=overview,
        models=fitted.models,
        simulated=current.simulated,
        fieldwork=fieldwork,
        pictures=pictures,
        notices=list(_notices(current, fitted)),
    )


def _notices(current: Results, fitted: FittedModels) -> Iterator[str]:
    if current.error:
        yield f"The p-values are out of date, because the analysis failed: {current.error}"
    elif not current.up_to_date:
        yield "The latest responses are not in the p-values yet."
    yield from model_notices(fitted)


def model_notices(fitted: FittedModels) -> Iterator[str]:
    if fitted.up_to_date:
        return
    why = f"the fit failed: {fitted.error}" if fitted.error else "they are still being fitted."
    if fitted.as_of:
        read = f"{fitted.as_of.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
        yield f"The detection rates and models are those of {read}, because {why}"
    else:
        yield f"The detection rates and models are missing, because {why}"
