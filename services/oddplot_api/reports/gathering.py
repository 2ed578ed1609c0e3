"""Gathering what an experiment's report shows."""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any
from urllib.parse import quote

from sqlalchemy import ColumnElement, Row, case, func, select, text

from oddplot.layout import Layout
from oddplot.lineups.simulated import SCENARIOS
from oddplot.report.contents import Fieldwork, Picture, Recruitment, Report, Shown
from oddplot.report.window import Window
from oddplot.report.wording import counted
from oddplot.stats.lineup import EVALUATED_ROLES
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.experiments import images, lineups
from oddplot_api.results.models import FittedModels
from oddplot_api.results.queries import Results, current_results

MAX_EMBEDDED_BYTES = 48 * 2**20
RELOAD_SECONDS = 30
RELOAD_SECONDS_UNTIL_FITTED = 3

Image = Row[*tuple[Any, ...]]

_RECRUITMENT = text("""
    select count(*) filter (where outcome = 'completed') as completed,
        count(*) filter (where outcome = 'failed_practice') as failed_practice,
        count(*) filter (where outcome = 'study_full') as too_late,
        count(*) filter (where outcome is null and not lapsed) as at_work,
        coalesce(array_agg((
            select count(*) from trials t join responses using (lineup_id, observer_id)
            where t.observer_id = o.id and o.standing <> 'withdrawn'
        )) filter (where outcome is null and lapsed), '{}') as dropped_out_after
    from observers o where experiment_id = :experiment and not preview
""")
# An example has no trials: everyone who comes through the page sees it.
_SHOWN = text("""
    select name, role, spec #>> '{nulls,type}',
        coalesce(spec #>> '{plot,type}', spec #>> '{plot,0,type}'), spec #>> '{simulate,model}'
    from lineups l where experiment_id = :experiment and case role
        when 'example' then exists (
            select from observers
            where experiment_id = :experiment and not preview and token is not null
        )
        else exists (
            select from trials t join observers o on o.id = t.observer_id
            where t.lineup_id = l.id and not o.preview
        )
    end
""")
_TRIALS_EACH = text("""
    select distinct count(*) from observers o join trials t on t.observer_id = o.id
    where o.experiment_id = :experiment and not o.preview and o.standing <> 'withdrawn'
    group by o.id
""")


def live(experiment: StoredExperiment, fitted: FittedModels, find: str, part: int) -> Report:
    """For the browser: some of the lineups, with their images at the API's addresses."""
    report = _report(experiment, fitted, {})
    window = Window.of(report.results, find, part)
    listed = lineups.c.name.in_([result.name for result in window.results])
    pictures = {
        image.name: _picture(image, f"lineups/{quote(image.name, safe='')}/image")
        for image in _first_images(experiment, among=listed)
    }
    report = replace(report, window=window, pictures=pictures)
    running = report.fieldwork and report.fieldwork.state not in ("closed", "failed")
    seconds = RELOAD_SECONDS if running or report.notices else None
    if not (fitted.models or fitted.error):
        seconds = RELOAD_SECONDS_UNTIL_FITTED
    return replace(report, study_page=f"/studies/{experiment.id}", reload_seconds=seconds)


def linked(
    experiment: StoredExperiment, fitted: FittedModels, address: Callable[[Image], str]
) -> Report:
    """With its images at addresses relative to the page."""
    shown = _first_images(experiment)
    return _report(experiment, fitted, {i.name: _picture(i, address(i)) for i in shown})


def self_contained(experiment: StoredExperiment, fitted: FittedModels) -> Report:
    """With the images in it, as far as they fit in a file that a browser opens readily."""
    fits = func.sum(func.length(images.c.png)).over(order_by=lineups.c.id) <= MAX_EMBEDDED_BYTES
    shown = _first_images(experiment, case((fits, images.c.png)).label("png"))
    pictures = {
        image.name: _picture(image, f"data:image/png;base64,{base64.b64encode(image.png).decode()}")
        for image in shown
        if image.png
    }
    report = _report(experiment, fitted, pictures)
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
    experiment: StoredExperiment, fitted: FittedModels, pictures: dict[str, Picture]
) -> Report:
    study, current = experiment.study, current_results(experiment)
    return Report(
        title=study.title,
        results=current.lineups,
        models=fitted.models,
        simulated=study.simulated,
        fieldwork=Fieldwork(
            study=study,
            state=experiment.state,
            as_of=experiment.db.execute(select(func.now())).scalar_one().astimezone(UTC),
            recruitment=_recruitment(experiment),
            shown=_shown(experiment),
            trials_each=experiment.db.scalars(_TRIALS_EACH, {"experiment": experiment.id}).all(),
        ),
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


def _recruitment(experiment: StoredExperiment) -> Recruitment:
    counts = experiment.db.execute(_RECRUITMENT, {"experiment": experiment.id})
    return Recruitment(**counts.mappings().one())


def _shown(experiment: StoredExperiment) -> dict[str, Shown]:
    rows = experiment.db.execute(_SHOWN, {"experiment": experiment.id})
    return {
        name: Shown(role, nulls or (model and SCENARIOS[model].nulls["type"]), plot, model)
        for name, role, nulls, plot, model in rows
    }
