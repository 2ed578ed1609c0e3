"""The comparison that a researcher asks for. Only the default one is fitted in advance."""

import threading

from pydantic import model_validator

from oddplot.errors import LimitError
from oddplot.stats.comparison_request import ComparisonRequest
from oddplot.stats.models.base import NotFitted, scored
from oddplot.stats.models.comparison import MANY_ANSWERS, Comparison, compare
from oddplot.stats.models.summary import study_factors
from oddplot.store.errors import Unavailable
from oddplot_api.context import IdPath, opened
from oddplot_api.results.models import FittedModels, Freshness, current_models
from oddplot_api.results.rates import evaluations

# Each takes one of the service's few threads for as long as its fit.
_FITTING = threading.BoundedSemaphore(2)


class ComparisonQuery(ComparisonRequest):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, object]) -> dict[str, object]:
        """A form sends the fields that were left empty, too."""
        return {name: value for name, value in given.items() if value not in ("", [""])}


class FittedComparison(Freshness):
    comparison: Comparison | NotFitted | None


def models_as_asked(
    path: IdPath, wait_seconds: float, request: ComparisonRequest, *, abridged: bool = False
) -> FittedModels:
    fitted = current_models(path, wait_seconds, abridged=abridged)
    if request.is_default or not (models := fitted.models) or not models.overall:
        return fitted
    if models.overall.evaluations > MANY_ANSWERS:
        raise LimitError(
            f"with over {MANY_ANSWERS:,} evaluations a comparison takes too long for a request;"
            " download responses.csv, and run oddplot analyze on it"
        )
    if not _FITTING.acquire(blocking=False):
        raise Unavailable("Other comparisons are being fitted. Repeat this request.")
    try:
        with opened(path) as experiment:
            frame = evaluations(experiment)
        models.comparison = compare(
            frame, scored(frame), study_factors(frame), request, stopped_early=models.stopped_early
        )
    finally:
        _FITTING.release()
    return fitted
