"""What an experiment shows beyond its p-values."""

from typing import Annotated

from flask import Response
from pydantic import Field

from oddplot.errors import InputError
from oddplot.spec import Label, Spec
from oddplot.stats.models.rates import DetectionRate
from oddplot.stats.models.summary import MAX_LEVELS
from oddplot.store import models
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot_api.paths import ExperimentPath

api = blueprint("models", security="key")


class Patience(Spec):
    wait: Annotated[float, Field(ge=0, le=60)] = 20
    """How many seconds to wait for a new fit, if there are new responses."""


class RatesQuery(Patience):
    by: Label = "lineup"
    """A factor, or `lineup`."""


class DetectionRates(models.Freshness):
    stopped_early: bool = False
    """A stopping rule was in force, which biases the rates."""
    overall: DetectionRate | None = None
    levels: list[DetectionRate] = Field(default_factory=list)


@api.get("/v1/experiments/<id>/models", responses={200: models.FittedModels})
def get_models(path: ExperimentPath, query: Patience) -> Response:
    """Designs, power, skill, detection rates, times, reasons, quality flags and exclusions."""
    return reply(models.current(path.id, query.wait))


@api.get("/v1/experiments/<id>/detection-rates", responses={200: DetectionRates})
def get_detection_rates(path: ExperimentPath, query: RatesQuery) -> Response:
    """Detection rates by a factor, with bootstrap intervals that resample observers."""
    current = models.current(path.id, query.wait)
    rates = DetectionRates(**current.model_dump(exclude={"models"}))
    if (fitted := current.models) and fitted.overall:
        if query.by not in fitted.detection_rates:
            raise InputError(
                f"the lineups with responses have no factor {query.by!r} of {MAX_LEVELS} levels or"
                f" fewer; use one of {', '.join(fitted.detection_rates)}",
                "by",
            )
        rates.stopped_early, rates.overall = fitted.stopped_early, fitted.overall
        rates.levels = fitted.detection_rates[query.by]
    return reply(rates)
