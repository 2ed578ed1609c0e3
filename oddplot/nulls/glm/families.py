"""How a response scatters around its mean.

A row of weight w is the mean of w observations, such as the share of successes in w trials.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
lazy from scipy import special

from oddplot.nulls.glm.links import LinkName
from oddplot.panels import Floats


@dataclass(frozen=True)
class Family(ABC):
    weights: Floats

    links: ClassVar[tuple[LinkName, ...]]
    """The first is the default."""
    highest_mean: ClassVar[float] = np.inf

    def start(self, y: Floats) -> Any:
        """A first guess at the means."""
        return y + 0.1 / self.weights

    @abstractmethod
    def variance(self, mean: Floats) -> Any: ...

    @abstractmethod
    def half_deviance(self, y: Floats, mean: Floats) -> Any:
        """How far each row's log-likelihood is below that of a perfect fit."""

    @abstractmethod
    def levels(self, y: Floats, mean: Floats) -> tuple[Any, Any]:
        """The probabilities of a response below y, and of one up to y."""

    @abstractmethod
    def draw(self, mean: Floats, size: tuple[int, ...], rng: np.random.Generator) -> Any: ...

    def totals(self, y: Floats) -> Floats:
        return np.rint(y * self.weights)


@dataclass(frozen=True)
class ShapedFamily(Family, ABC):
    """One with a parameter to estimate besides the mean. The larger it is, the less the scatter."""

    shape: Any = 1.0
    """A number, or a row with one for each panel."""

    @property
    def sizes(self) -> Any:
        return self.shape * self.weights

    @abstractmethod
    def perfect_log_likelihood(self, y: Floats) -> Any:
        """Of each row at the mean y, less what does not depend on the shape."""

    @abstractmethod
    def shape_score(self, y: Floats, mean: Floats) -> Callable[[float], Any]:
        """The derivative of the log-likelihood, at any shape."""

    @abstractmethod
    def least_scatter(self, mean: Floats) -> float:
        """The squared coefficient of variation that is left when the shape is infinite."""


class Binomial(Family):
    links = ("logit", "probit", "cloglog", "cauchit", "log")
    highest_mean = 1 - 1e-16

    def start(self, y: Floats) -> Any:
        return (y * self.weights + 0.5) / (self.weights + 1)

    def variance(self, mean: Floats) -> Any:
        return mean * (1 - mean) / self.weights

    def half_deviance(self, y: Floats, mean: Floats) -> Any:
        return self.weights * (special.kl_div(y, mean) + special.kl_div(1 - y, 1 - mean))

    def levels(self, y: Floats, mean: Floats) -> tuple[Any, Any]:
        if self.weights.max() == 1:
            return y * (1 - mean), 1 - mean * (1 - y)
        successes = self.totals(y)
        failures = self.weights - successes
        return (
            special.betainc(failures + 1, successes, 1 - mean),
            special.betainc(failures, successes + 1, 1 - mean),
        )

    def draw(self, mean: Floats, size: tuple[int, ...], rng: np.random.Generator) -> Any:
        if self.weights.max() == 1:
            return 1.0 * (rng.random(size) < mean)
        return rng.binomial(self.weights.astype(np.int64), mean, size) / self.weights


class Poisson(Family):
    links = ("log", "identity", "sqrt")

    def variance(self, mean: Floats) -> Any:
        return mean / self.weights

    def half_deviance(self, y: Floats, mean: Floats) -> Any:
        return self.weights * special.kl_div(y, mean)

    def levels(self, y: Floats, mean: Floats) -> tuple[Any, Any]:
        counts, rate = self.totals(y), mean * self.weights
        return np.nan_to_num(special.pdtr(counts - 1, rate)), special.pdtr(counts, rate)

    def draw(self, mean: Floats, size: tuple[int, ...], rng: np.random.Generator) -> Any:
        return rng.poisson((mean * self.weights).clip(max=1e18), size) / self.weights


class NegativeBinomial(ShapedFamily):
    """The shape is the θ of MASS's `glm.nb`."""

    links = Poisson.links

    def variance(self, mean: Floats) -> Any:
        return (mean + mean**2 / self.shape) / self.weights

    def half_deviance(self, y: Floats, mean: Floats) -> Any:
        excess = np.log1p((y - mean) / (mean + self.shape))
        return self.weights * (special.xlogy(y, y / mean) - (y + self.shape) * excess)

    def levels(self, y: Floats, mean: Floats) -> tuple[Any, Any]:
        counts, share = self.totals(y), self.shape / (self.shape + mean)
        return (
            special.betainc(self.sizes, counts, share),
            special.betainc(self.sizes, counts + 1, share),
        )

    def draw(self, mean: Floats, size: tuple[int, ...], rng: np.random.Generator) -> Any:
        rates = Gamma(self.weights, self.shape).draw(mean, size, rng)
        return Poisson(self.weights).draw(rates, size, rng)

    def perfect_log_likelihood(self, y: Floats) -> Any:
        counts = self.totals(y)
        ways = special.gammaln(counts + self.sizes) - special.gammaln(self.sizes)
        return ways - self.sizes * np.log1p(y / self.shape) - counts * np.log(y + self.shape)

    def shape_score(self, y: Floats, mean: Floats) -> Callable[[float], Any]:
        # digamma is slow, and few of the rows' pairs of a count and a weight differ.
        pairs, rows = np.unique_counts(self.totals(y) + 1j * self.weights)
        counts, weights = pairs.real, pairs.imag

        def score(shape: float) -> Any:
            ways = special.digamma(counts + shape * weights) - special.digamma(shape * weights)
            odds = (mean - y) / (mean + shape) - np.log1p(mean / shape)
            return (rows * weights) @ ways + self.weights @ odds

        return score

    def least_scatter(self, mean: Floats) -> float:
        return float(1 / mean.mean())


class Gamma(ShapedFamily):
    links = ("inverse", "log", "identity")

    def start(self, y: Floats) -> Any:
        return (y + y.mean(axis=1, keepdims=True)) / 2

    def variance(self, mean: Floats) -> Any:
        return mean**2 / self.sizes

    def half_deviance(self, y: Floats, mean: Floats) -> Any:
        return self.sizes * (y / mean - 1 - np.log(y / mean))

    def levels(self, y: Floats, mean: Floats) -> tuple[Any, Any]:
        level = special.gammainc(self.sizes, self.sizes * y / mean)
        return level, level

    def draw(self, mean: Floats, size: tuple[int, ...], rng: np.random.Generator) -> Any:
        return mean * (rng.standard_gamma(self.sizes, size) / self.sizes).clip(1e-200)

    def perfect_log_likelihood(self, y: Floats) -> Any:
        return self.sizes * (np.log(self.sizes) - 1) - special.gammaln(self.sizes)

    def shape_score(self, y: Floats, mean: Floats) -> Callable[[float], Any]:
        weights, places = np.unique_inverse(self.weights)

        def score(shape: float) -> Any:
            perfect = weights * (np.log(shape * weights) - special.digamma(shape * weights))
            return (
                perfect[places] - Gamma(self.weights, shape).half_deviance(y, mean) / shape
            ).sum()

        return score

    def least_scatter(self, mean: Floats) -> float:
        return 0
