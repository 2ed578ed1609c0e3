"""An experiment's p-values, and its models."""

from typing import Annotated

from flask import Response
from pydantic import Field

from oddplot.spec import Label, Spec
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot_api.context import IdPath, opened
from oddplot_api.results.comparison import ComparisonQuery, FittedComparison, models_as_asked
from oddplot_api.results.models import FittedModels, current_models
from oddplot_api.results.queries import Results, current_results, result_measures, result_rows
from oddplot_api.results.rates import DetectionRates, crossed_rates, fitted_rates
from oddplot_api.tables import offer_table

api = blueprint("results", security="key")
offer_table(api, "results", "/rows", result_rows, result_measures)


class Patience(Spec):
    wait: Annotated[float, Field(ge=0, le=60)] = 20
    """How many seconds to wait for a new fit, if there are new responses."""


class PatientComparisonQuery(ComparisonQuery, Patience):
    pass


class RatesQuery(Patience):
    by: Annotated[list[Label], Field(min_length=1, max_length=10)] = Field(default=["lineup"])
    """A factor, or `lineup`. Repeat it for each combination of several factors' levels."""


@api.get("/v1/experiments/<id>/results", responses={200: Results})
def get_results(path: IdPath) -> Response:
    """Each lineup's p-values and verdict."""
    with opened(path) as experiment:
        return reply(current_results(experiment))


@api.get("/v1/experiments/<id>/models", responses={200: FittedModels})
def get_models(path: IdPath, query: Patience) -> Response:
    """The comparison, power, skill, detection rates, times, reasons, flags and exclusions."""
    return reply(current_models(path, query.wait))


@api.get("/v1/experiments/<id>/comparison", responses={200: FittedComparison})
def get_comparison(path: IdPath, query: PatientComparisonQuery) -> Response:
    """Odds ratios and time ratios between the levels of a factor, from mixed models."""
    fitted = models_as_asked(path, query.wait, query, abridged=True)
    comparison = fitted.models.comparison if fitted.models else None
    return reply(FittedComparison(**fitted.model_dump(exclude={"models"}), comparison=comparison))


@api.get("/v1/experiments/<id>/detection-rates", responses={200: DetectionRates})
def get_detection_rates(path: IdPath, query: RatesQuery) -> Response:
    """Detection rates by one factor or several, with intervals that resample observers."""
    factors = list(dict.fromkeys(query.by))
    if len(factors) == 1:
        return reply(fitted_rates(current_models(path, query.wait), *factors))
    with opened(path) as experiment:
        return reply(crossed_rates(experiment, factors))
