"""Null hypothesis: a linear model holds, with independent errors of equal variance."""

from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from oddplot.errors import InputError
from oddplot.nulls.base import LARGEST, SMALLEST, Wanted, below_data, null_blocks, wants
from oddplot.nulls.fit import NullFit
from oddplot.nulls.formula import Model
from oddplot.nulls.modelled import FormulaNulls, least_squares_residuals, norms, residual_spread
from oddplot.nulls.resampling import plausible_errors, smoothed_resample
from oddplot.panels import FITTED, LEVERAGE, RESIDUAL, STANDARDIZED_RESIDUAL, Column, Floats, Panels


class LinearModel(FormulaNulls):
    type: Literal["lm"]
    method: Literal["rotate", "pboot", "boot", "perm", "sigma"] = "rotate"
    sigma: Annotated[float, Field(gt=SMALLEST, lt=LARGEST)] | None = None
    """The errors' standard deviation, for the method `sigma`."""

    @model_validator(mode="before")
    @classmethod
    def _sigma_implies_its_method(cls, given: object) -> object:
        if isinstance(given, dict) and given.get("sigma") is not None:
            return {"method": "sigma", **given}
        return given

    @model_validator(mode="after")
    def _sigma_suits_method(self) -> Self:
        if (self.method == "sigma") != (self.sigma is not None):
            raise InputError("is needed by the method sigma, and goes with no other", "sigma")
        return self

    @property
    def exact(self) -> bool:
        # Once it is refitted and rescaled, a parametric bootstrap is a rotation.
        return not self.keeps_residuals_shape

    @property
    def keeps_residuals_shape(self) -> bool:
        return self.method in ("boot", "perm")

    @property
    def fixes_parameters(self) -> bool:
        return self.sigma is not None

    def null_fit(self, frame: pd.DataFrame, shown: Column | None) -> NullFit | None:
        if (model := self.model(frame)).weights is not None:
            return None
        response = model.response.values[0]
        residuals = model.residuals(response - model.offset)
        rank = model.basis.shape[1]
        return NullFit(response - residuals, residuals, model.residuals, rank, model.basis)

    def generate(
        self, frame: pd.DataFrame, nulls: int, rng: np.random.Generator, wanted: Wanted = None
    ) -> Panels:
        model = self.model(frame)
        observed = least_squares_residuals(model)
        fitted = model.response.values[0] - observed / model.root_weights
        leverage = np.square(model.weighted_basis).sum(axis=1)
        spread = residual_spread(leverage)

        residuals = below_data(observed, nulls)
        values = {RESIDUAL: residuals, FITTED: fitted[None], LEVERAGE: leverage[None]}
        pool = None if self.exact else plausible_errors(observed, model.weighted_basis, rng)
        for block, shape in null_blocks(nulls, len(frame)):
            errors = self._errors(model, pool, shape, rng)
            residuals[block] = self._rescaled(model.residuals(errors), observed)

        if model.is_invertible and (wants(wanted, *model.sources) or model.rounding.units):
            responses = values[model.sources[0]] = below_data(model.source, nulls)
            for block, _ in null_blocks(nulls, len(frame)):
                responses[block], residuals[block] = self._recorded(model, fitted, residuals[block])

        if wants(wanted, STANDARDIZED_RESIDUAL):
            sigmas = norms(residuals) / np.sqrt(len(frame) - model.basis.shape[1])
            values[STANDARDIZED_RESIDUAL] = residuals / sigmas
            values[STANDARDIZED_RESIDUAL] /= spread
        return model.panels(frame, 1 + nulls, values)

    def _errors(
        self, model: Model, pool: Floats | None, shape: tuple[int, int], rng: np.random.Generator
    ) -> Floats:
        normal = rng.normal(0, self.sigma or 1, shape)
        if pool is None:
            return normal
        if self.method == "boot":
            errors = smoothed_resample(pool, shape[0], rng)
        else:
            errors = rng.permuted(np.broadcast_to(pool, shape), axis=1)
        # In a tiny table, the model can fit a resample perfectly.
        return np.where(norms(model.residuals(errors)) > 1e-8 * norms(pool), errors, normal)

    def _rescaled(self, residuals: Floats, like: Floats) -> Floats:
        return residuals if self.sigma else residuals * (norms(like) / norms(residuals))

    def _recorded(self, model: Model, fitted: Floats, residuals: Floats) -> tuple[Floats, Floats]:
        """The response column as it would be written down, and the residuals of its refit."""
        errors, target = residuals, norms(residuals)
        # Rounding adds spread of its own, which the later passes take out.
        for _ in range(3):
            source = model.written_source(fitted + errors / model.root_weights)
            if not model.rounding.units:
                return source, residuals
            refitted = model.residuals(model.weighted(model.response_at(source)))
            refitted = np.where(norms(refitted) > 1e-6 * target, refitted, residuals)
            ratio = target / norms(refitted)
            if self.sigma or np.abs(ratio - 1).max() < 0.005:
                break
            errors = errors * ratio
        return source, self._rescaled(refitted, residuals)
