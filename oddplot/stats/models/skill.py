"""The skill model of Majumder, Hofmann and Cook (2013).

    logit P(observer l picks the data) = logit(1/m) + (δ + τ_l) · effect,   τ_l ~ N(0, σ²)

statsmodels' mixed logit has no offset, so the likelihood is maximised here, with each observer's
τ integrated out by adaptive Gauss–Hermite quadrature.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from pydantic import BaseModel, with_config
from scipy.optimize import minimize
from scipy.special import logit, ndtri

from oddplot.stats.models.base import (
    COVERAGE,
    MIN_OBSERVERS,
    NOT_CONVERGED,
    Floats,
    Interval,
    NotFitted,
    effect_sizes,
    labels,
)

NODES = 21
QUANTILES = np.linspace(0, 1, 25)
MAX_STEPS = 50
MAX_EFFECT = 1e12
# In log odds at a typical effect. A fit that gets this far is on its way to infinity.
_RUNAWAY = 50


@with_config(use_attribute_docstrings=True)
@dataclass(slots=True)
class ObserverSkill:
    observer: str
    evaluations: int
    slope: float
    """δ + τ: its mean given this observer's answers."""
    sd: float


class SkillModel(BaseModel, use_attribute_docstrings=True):
    status: Literal["fitted"] = "fitted"
    evaluations: int
    largest_effect: float
    slope: float
    """δ: the gain in log odds of detection for each unit of effect, in the typical observer."""
    slope_se: float
    slope_interval: Interval
    slope_variance: float
    """σ²: how much the slope varies between observers."""
    slope_quantiles: list[float]
    """The slopes of up to 25 observers, evenly spaced from the least to the most skilled."""
    observers: list[ObserverSkill]


def fit_skill(answers: pd.DataFrame) -> SkillModel | NotFitted:
    """Fit the model to scored answers. The sign of an effect is ignored."""
    effect = effect_sizes(answers)
    known = ~np.isnan(effect)
    if not (effect > 0).any():
        return NotFitted(
            status="not_applicable",
            reason="It takes evaluations of lineups with a numeric factor called effect, above 0.",
        )
    if (effect > MAX_EFFECT).any():
        return NotFitted(status="refused", reason=f"An effect is over {MAX_EFFECT:g}; rescale it.")
    answers, effect = answers[["observer", "pick_share", "chance"]][known], effect[known]
    if why := _obstacle(answers[effect > 0]):
        return NotFitted(status="not_identified", reason=why)

    unit = np.median(effect[effect > 0])
    observers, names = labels(answers["observer"])
    likelihood = _Likelihood(answers.assign(observer=observers, effect=effect / unit))
    found = minimize(
        lambda at: likelihood.at(at).loss,
        x0=[1.0, 0.5],
        jac=lambda at: likelihood.at(at).gradient,
        hess=lambda at: likelihood.at(at).hessian,
        method="trust-exact",
        options={"maxiter": MAX_STEPS, "gtol": 1e-3 * np.sqrt(len(names))},
    )
    fit = likelihood.at(found.x)
    if not _at_a_maximum(fit) or abs(found.x).max() > _RUNAWAY:
        return NOT_CONVERGED

    slope, spread = found.x / unit
    error = np.sqrt(np.linalg.inv(fit.hessian)[0, 0]) / unit
    margin = ndtri((1 + COVERAGE) / 2) * error
    slopes = slope + spread * fit.z_mean
    own = np.bincount(observers), slopes, abs(spread) * fit.z_sd
    return SkillModel(
        evaluations=len(answers),
        largest_effect=effect.max(),
        slope=slope,
        slope_se=error,
        slope_interval=(slope - margin, slope + margin),
        slope_variance=spread**2,
        slope_quantiles=np.unique(np.quantile(slopes, QUANTILES, method="nearest")).tolist(),
        observers=list(
            map(ObserverSkill, names, *(column.tolist() for column in own), strict=True)
        ),
    )


def _obstacle(answers: pd.DataFrame) -> str | None:
    if (answers["observer"].value_counts() > 1).sum() < MIN_OBSERVERS:
        return (
            f"Skill cannot be told from luck until {MIN_OBSERVERS} observers have each evaluated"
            " two or more lineups with an effect."
        )
    if answers["pick_share"].nunique() == 1:
        return "The answers are all equally right or wrong, so the slope cannot be estimated."
    return None


class _Fit(NamedTuple):
    loss: float
    """Minus the log likelihood. The derivatives are its, in (δ, σ)."""
    gradient: Floats
    hessian: Floats
    z_mean: Floats
    """Of each observer's τ/σ, given their answers."""
    z_sd: Floats


def _at_a_maximum(fit: _Fit) -> bool:
    """Whether a Newton step would move the estimates by under a tenth of a standard error."""
    if np.linalg.eigvalsh(fit.hessian).min() <= 0:
        return False
    return bool(fit.gradient @ np.linalg.solve(fit.hessian, fit.gradient) < 0.1**2)


class _Likelihood:
    def __init__(self, answers: pd.DataFrame) -> None:
        # An observer's answers at one effect differ only in their outcome, so they are summed.
        alike = answers.groupby(["observer", "effect", "chance"])["pick_share"]
        sums = alike.agg(["sum", "size"]).reset_index()
        self._observer, self._effect = sums["observer"].to_numpy(), sums["effect"].to_numpy()
        self._found, self._answers = sums["sum"].to_numpy(), sums["size"].to_numpy(float)
        self._offset = logit(sums["chance"].to_numpy())
        self._modes = np.zeros(self._observer.max() + 1)
        self._fits: dict[bytes, _Fit] = {}

    def at(self, parameters: Floats) -> _Fit:
        if (key := parameters.tobytes()) not in self._fits:
            self._fits[key] = self._integrate(*parameters)
        return self._fits[key]

    def _given(self, slopes: Floats) -> Floats:
        """Each observer's log likelihood, score and information, if these were their slopes."""
        log_odds = self._offset + slopes[self._observer] * self._effect
        # One exponential serves every term, and cannot overflow.
        tail = np.exp(-abs(log_odds))
        likelier = 1 / (1 + tail)
        expected = self._answers * np.where(log_odds > 0, likelier, tail * likelier)
        terms = (
            self._found * log_odds - self._answers * (log_odds.clip(0) - np.log(likelier)),
            (self._found - expected) * self._effect,
            self._answers * tail * (likelier * self._effect) ** 2,
        )
        return np.array([np.bincount(self._observer, term) for term in terms])

    def _centre(self, slope: float, spread: float) -> Floats:
        """Move to each observer's most likely z by Newton steps; return its standard deviation."""
        limit, last_step = np.ones_like(self._modes), np.zeros_like(self._modes)
        for _ in range(MAX_STEPS):
            _, score, information = self._given(slope + spread * self._modes)
            curvature = 1 + spread**2 * information
            step = (spread * score - self._modes) / curvature
            limit[step * last_step < 0] /= 2
            last_step = step.clip(-limit, limit)
            self._modes += last_step
            if (step**2 * curvature).max() < 0.01:
                break
        return np.asarray(curvature**-0.5)

    def _integrate(self, slope: float, spread: float) -> _Fit:
        width = self._centre(slope, spread)
        nodes, weights = np.polynomial.hermite_e.hermegauss(NODES)
        z = self._modes + np.outer(nodes, width)
        posterior, score, information = given = np.empty((3, *z.shape))
        for node, row in enumerate(z):
            given[:, node] = self._given(slope + spread * row)
            posterior[node] += np.log(weights[node] * width) + (nodes[node] ** 2 - row**2) / 2
        marginal = np.logaddexp.reduce(posterior)
        np.exp(posterior - marginal, out=posterior)

        def mean(*factors: Floats) -> Floats:
            """Of their product, for each observer."""
            return np.asarray(np.einsum("no," * len(factors) + "no->o", *factors, posterior))

        # The observed information is the complete one less the score's variance (Louis 1982).
        information -= score**2
        scores = np.array([mean(score), mean(score, z)])
        complete = np.reshape([mean(information, *[z] * n).sum() for n in (0, 1, 1, 2)], (2, 2))
        z_mean = mean(z)
        z -= z_mean
        z_sd = np.sqrt(mean(z, z))
        return _Fit(
            -marginal.sum(), -scores.sum(axis=1), complete + scores @ scores.T, z_mean, z_sd
        )
