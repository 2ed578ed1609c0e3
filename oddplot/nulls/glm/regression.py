"""Fitting a generalised linear model, and simulating from it. It knows nothing of formulas."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
lazy from scipy import optimize

from oddplot.nulls.glm.families import Family, ShapedFamily
from oddplot.nulls.glm.links import Link
from oddplot.nulls.plausible import plausible, square_root
from oddplot.panels import Floats

_NEWTON_STEPS = 25
# With other links than the canonical, scoring converges more slowly, and may swing.
_DAMPED_STEPS = 150
_SHAPE_ROUNDS = 12
_REDRAWS = 40
_CANDIDATES = 100
_NEAR_CANDIDATES = 20
_CANDIDATE_VALUES = 20_000

Sampler = Callable[[Floats, int], Floats]


@dataclass(frozen=True)
class Fits:
    """A row for each panel."""

    coefficients: Floats
    shapes: Floats
    settled: NDArray[np.bool_]


@dataclass(frozen=True)
class Regression:
    """Responses, predictors and coefficients have a row for each panel."""

    basis: Floats
    offset: Floats
    family: Family
    link: Link
    canonical: bool

    def shaped(self, shape: Any) -> Self:
        if not isinstance(self.family, ShapedFamily):
            return self
        return replace(self, family=replace(self.family, shape=shape))

    def predictor(self, coefficients: Floats) -> Floats:
        return np.asarray(coefficients @ self.basis.T + self.offset)

    def mean(self, predictor: Floats) -> Floats:
        mean = self.link.mean(predictor.clip(*self.link.reach))
        return np.asarray(mean.clip(max=self.family.highest_mean))

    def leverage(self, predictor: Floats) -> Floats:
        _, _, precision = self._working(predictor)
        spread = self.basis @ np.linalg.inv(self._information(precision))
        return np.asarray(precision * np.vecdot(spread, self.basis))

    def fit(self, y: Floats) -> Fits:
        """By maximum likelihood, for the coefficients and any shape in turn."""
        shapes = np.ones((len(y), 1))
        coefficients, settled = self._scored(y, self.link.predictor(self.family.start(y)), shapes)
        for _ in range(_SHAPE_ROUNDS if isinstance(self.family, ShapedFamily) else 0):
            predictor, before = self.predictor(coefficients), shapes.copy()
            means = self.mean(predictor)
            for panel in np.flatnonzero(settled):
                shapes[panel] = self._likeliest_shape(y[panel], means[panel])
            if np.allclose(shapes, before, rtol=1e-5, atol=0):
                break
            coefficients[settled], settled[settled] = self._scored(
                y[settled], predictor[settled], shapes[settled]
            )
        return Fits(coefficients, shapes, settled)

    def simulator(
        self,
        observed: Floats,
        estimate: Fits,
        recorded: Callable[[Floats], Floats],
        rng: np.random.Generator,
    ) -> Callable[[int], tuple[Floats, Fits]]:
        """Makes null responses and their fits, all at one posterior draw of the parameters.

        `recorded` gives responses as they would be written down. Like the data, none is separated.
        """
        predictor = self.predictor(estimate.coefficients)
        true = self.shaped(self._plausible_shape(observed, predictor, estimate.shapes.item(), rng))
        _, sensitivity, precision = true._working(predictor)
        covariance = np.linalg.inv(self._information(precision)[0])
        truth = plausible(
            lambda b: true._log_posterior(b, observed), estimate.coefficients[0], covariance, rng
        )
        draw = true._sampler(observed, self.basis * sensitivity.T, covariance, rng)

        def simulate(count: int) -> tuple[Floats, Fits]:
            y = recorded(draw(self.mean(self.predictor(truth)), count))
            fits = self.fit(y)
            for attempt in range(1, _REDRAWS):
                if not (missing := np.flatnonzero(~fits.settled)).size:
                    break
                # Where nearly every draw is separated, weaken the effects until some are not.
                weaker = self.predictor(truth * 0.9 ** max(0, attempt - 10))
                mean = self.mean(self.predictor(truth) if self._is_bounded else weaker)
                y[missing] = recorded(draw(mean, len(missing)))
                again = self.fit(y[missing])
                fits.coefficients[missing], fits.shapes[missing] = again.coefficients, again.shapes
                fits.settled[missing] = again.settled
            return y, fits

        return simulate

    @property
    def _is_bounded(self) -> bool:
        """Whether some predictors give no mean, as one of 0 then does."""
        return not self._possible(np.zeros((1, 1))).all()

    def _possible(self, predictor: Floats) -> NDArray[np.bool_]:
        if self.link.is_power:
            return np.asarray(predictor.min(axis=1) > 0)
        highest = self.link.mean(predictor.max(axis=1).clip(*self.link.reach))
        return np.asarray(highest < self.family.highest_mean)

    def _working(self, predictor: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's mean, its score for each unit of response, and its information."""
        mean, slope = self.mean(predictor), self.link.slope(predictor.clip(*self.link.reach))
        sensitivity = slope / self.family.variance(mean)
        return mean, sensitivity, sensitivity * slope

    def _information(self, precision: Floats) -> Floats:
        information: Floats = (self.basis.T * precision[:, None, :]) @ self.basis
        # The ridge keeps a diverging fit solvable until it is found out.
        ridge = 1e-14 * np.trace(information, axis1=1, axis2=2)[:, None, None]
        return np.asarray(information + ridge * np.eye(self.basis.shape[1]))

    def _scored(
        self, y: Floats, predictor: Floats, shapes: Floats
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """Iteratively reweighted least squares: the coefficients, and whether they settled."""
        coefficients = np.zeros((len(y), self.basis.shape[1]))
        moving = np.arange(len(y))
        for step in range(_NEWTON_STEPS if self.canonical else _DAMPED_STEPS):
            if not moving.size:
                break
            mean, sensitivity, precision = self.shaped(shapes[moving])._working(predictor)
            # The first predictor comes from the responses, and lies outside the model.
            outside = predictor - self.predictor(coefficients[moving])
            score = (sensitivity * (y[moving] - mean) + precision * outside) @ self.basis
            steps = np.linalg.solve(self._information(precision), score[..., None])
            coefficients[moving] += steps[..., 0]
            change = self.predictor(coefficients[moving]) - predictor
            unit = predictor if self.link.is_power else 1
            unsettled = ~(np.abs(change / unit).max(axis=1) <= 1e-6)
            unsettled |= ~self._possible(predictor + change)
            if not self.canonical and step > 10:
                change /= 2
            moving = moving[unsettled]
            predictor = self._stepped(predictor[unsettled], change[unsettled])
        return coefficients, ~np.isin(np.arange(len(y)), moving)

    def _stepped(self, predictor: Floats, change: Floats) -> Floats:
        """As far along the change, by halves, as every row still has a mean."""
        for _ in range(30):
            if (possible := self._possible(predictor + change)).all():
                break
            change[~possible] /= 2
        return np.where(possible[:, None], predictor + change, predictor)

    def _likeliest_shape(self, y: Floats, mean: Floats) -> float:
        family = self.family
        assert isinstance(family, ShapedFamily)
        at_shape = family.shape_score(y, mean)

        def score(log_shape: float) -> float:
            return float(at_shape(np.exp(log_shape)))

        # Past the upper end, the scatter that the shape adds cannot be seen.
        low = np.log(1e-6 / family.weights.max())
        high = -np.log(max(1e-4 * family.least_scatter(mean), 1e-12 * family.weights.min()))
        if score(high) >= 0 or score(low) <= 0:
            return float(np.exp(high))
        return float(np.exp(optimize.brentq(score, low, high, xtol=1e-8)))

    def _plausible_shape(
        self, y: Floats, predictor: Floats, estimate: float, rng: np.random.Generator
    ) -> float:
        """With the coefficients integrated out, and a flat prior on the log of the scatter.

        Counts cannot scatter less than a Poisson's. Near that limit, draws stay as close above the
        mode as they must below it, or the data would often be the panel that scatters least.
        """
        family, mean = self.family, self.mean(predictor)
        if not isinstance(family, ShapedFamily):
            return estimate
        least, (rows, terms) = family.least_scatter(mean), self.basis.shape

        def log_posterior(log_scatter: float) -> float:
            added = np.exp(log_scatter) - least
            candidate = replace(family, shape=1 / added)
            fit = candidate.perfect_log_likelihood(y) - candidate.half_deviance(y, mean)
            return float(fit.sum() - self.shaped(1 / added)._log_information(predictor) / 2)

        guess = np.log((least + 1 / estimate) * rows / (rows - terms))
        lowest = np.log(max(1.0001 * least, np.exp(guess - 10)))
        bounds = (lowest, guess + 2)
        mode = optimize.minimize_scalar(lambda at: -log_posterior(at), bounds=bounds).x
        drawn = plausible(
            lambda at: log_posterior(at[0]) if abs(at[0] - mode) <= mode - lowest else -np.inf,
            np.array([mode]),
            np.array([[3 / (rows - terms)]]),
            rng,
        )
        return float(1 / (np.exp(drawn[0]) - least))

    def _log_information(self, predictor: Floats) -> float:
        information = self._information(self._working(predictor)[2])
        return float(np.linalg.slogdet(information).logabsdet[0])

    def _log_posterior(self, coefficients: Floats, y: Floats) -> float:
        """Under Jeffreys's prior, which offsets the estimate's bias away from zero."""
        predictor = self.predictor(coefficients[None])
        if not self._possible(predictor).all():
            return -np.inf
        misfit = self.family.half_deviance(y, self.mean(predictor)).sum()
        return float(self._log_information(predictor) / 2 - misfit)

    def _sampler(
        self, observed: Floats, scores: Floats, covariance: Floats, rng: np.random.Generator
    ) -> Sampler:
        """Draws responses with given means, whose sufficient statistics are near the data's.

        They gather round the data's statistics plus noise, so that the data are one of them and not
        their centre (Barber and Janson's approximate co-sufficient sampling). In a large table
        chance moves the fit too little to see, and there is one candidate for each null.
        """
        rows, terms = self.basis.shape
        candidates = min(_CANDIDATES, _CANDIDATE_VALUES // rows)
        # The share of the statistics' variance to keep, so that some candidates come near enough.
        kept = (_NEAR_CANDIDATES / max(candidates, 1)) ** (2 / max(terms, 1))
        if kept >= 1:
            return lambda mean, count: self.family.draw(mean, (count, rows), rng)
        statistics = scores @ square_root(covariance * (1 - kept) / kept)
        centre = observed @ statistics + rng.standard_normal(terms)

        def draw(mean: Floats, count: int) -> Floats:
            drawn = self.family.draw(mean, (count, candidates, rows), rng)
            nearness = -np.square(drawn @ statistics - centre).sum(axis=2) / 2
            chosen = np.argmax(nearness + rng.gumbel(size=nearness.shape), axis=1)
            return np.asarray(drawn[np.arange(count), chosen])

        return draw
