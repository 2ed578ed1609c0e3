"""A logistic or linear model with two crossed random intercepts, by maximum likelihood.

The likelihood is Laplace's approximation, as in lme4 (Bates et al. 2015), and is exact for the
linear model. With η = Xβ + σ₁u₁ + σ₂u₂ and standard normal u, minus its logarithm is the least
penalised loss over u, plus half the log determinant of that loss's Hessian in u.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import expit

from oddplot.stats.models.base import Codes, Floats

Family = Literal["logistic", "linear"]

# The grouping with fewer levels takes a dense matrix of this many rows and columns.
MAX_GROUPS = 2000
_BLOCK_CELLS = 2_000_000
_NEWTON_STEPS = 60


class NotConverged(Exception):
    pass


@dataclass(frozen=True)
class Rows:
    y: Floats
    pattern: Codes
    """Each one's row of X, which the answers to a lineup share."""
    groups: Sequence[Codes]
    """Two groupings."""


@dataclass(frozen=True)
class Fit:
    coefficients: Floats
    deviations: Floats
    """The standard deviation of each grouping's intercepts, over the residual one if linear."""
    log_likelihood: float
    covariance: Callable[[], Floats]
    """Of the coefficients, allowing for the estimated variances."""
    residual_variance: float
    scores: Floats
    weights: Floats
    """The residuals and the weights, each summed over a row of X."""


def fit_mixed(rows: Rows, x: Floats, family: Family) -> Fit:
    """`x` has full column rank."""
    likelihood = _Likelihood(rows, x, family)
    try:
        start, scale = likelihood.starting_point()

        def objective(z: Floats) -> tuple[float, Floats]:
            loss, gradient = likelihood(start + scale @ z)
            return loss, scale.T @ gradient

        options = {"gtol": 1e-4, "maxiter": 300}
        found = optimize.minimize(objective, 0 * start, jac=True, method="BFGS", options=options)
    except linalg.LinAlgError:
        raise NotConverged from None
    if not abs(found.jac).max() < 1e-2:
        raise NotConverged

    @cache
    def covariance() -> Floats:
        step, gradient = 1e-3, objective(found.x)[1]
        moved = [objective(found.x + nudge)[1] for nudge in step * np.eye(len(start))]
        hessian = (np.array(moved) - gradient) / step
        curvatures, directions = np.linalg.eigh((hessian + hessian.T) / 2)
        if not curvatures[0] > -1e-3:
            raise NotConverged
        # Where the data cannot tell two variances apart, that direction is flat and harmless.
        spread = scale[:-2] @ directions / np.sqrt(curvatures.clip(1e-4))
        return np.asarray(spread @ spread.T)

    best = start + scale @ found.x
    deviations = abs(best[-2:])[likelihood.order]
    residuals, weights, *_ = likelihood.mode(best[:-2], best[-2:])
    sums = map(likelihood.by_pattern, (residuals, weights))
    return Fit(best[:-2], deviations, -found.fun, covariance, likelihood.dispersion, *sums)


class _Likelihood:
    """Called with (β, σ₁, σ₂), it gives minus the log likelihood, and its gradient."""

    def __init__(self, rows: Rows, x: Floats, family: Family) -> None:
        self.rows, self.x, self.linear = rows, x, family == "linear"
        groups = [_renumbered(codes) for codes in rows.groups]
        self.order = np.argsort([-codes.max() for codes in groups])
        self.many, self.few = (groups[k] for k in self.order)
        self.pairs = _Pairs(self.many, self.few)
        self.u = np.zeros(sum(self.pairs.shape))
        # Each row's two places in u.
        self.places = np.array([self.many, self.pairs.shape[0] + self.few])
        self.dispersion = 1.0

    def starting_point(self) -> tuple[Floats, Floats]:
        """Two scoring steps for β at σ = 1, and a scale on which the loss is nearly round."""
        rows, size = self.rows, self.x.shape[1]
        beta, sigma = np.zeros(size), np.ones(2)
        for _ in range(2):
            residuals, weights, hessian, _ = self.mode(beta, sigma)
            cells = self.places.ravel(), np.tile(rows.pattern, 2)
            shape = len(self.u), len(self.x)
            crossed = sparse.csr_array((np.tile(weights, 2), cells), shape) @ self.x
            information = (self.x.T * self.by_pattern(weights)) @ self.x
            information -= crossed.T @ hessian.solve(crossed)
            beta = beta + np.linalg.solve(information, self.x.T @ self.by_pattern(residuals))
        self.mode(beta, sigma)
        root = np.linalg.cholesky(np.linalg.inv(information / self.dispersion))
        scale = linalg.block_diag(root, np.diag(np.array(self.pairs.shape) ** -0.5))
        return np.concatenate([beta, sigma]), scale

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        beta, sigma = parameters[:-2], parameters[-2:]
        residuals, weights, hessian, loss = self.mode(beta, sigma)
        # Each row's entries of H⁻¹, times its σ.
        first, second, both = hessian.inverse_at_rows()
        pulls = np.array([sigma[0] * first + sigma[1] * both, sigma[1] * second + sigma[0] * both])
        # The determinant moves with η through the weights, and η moves with the mode.
        skew = 0 if self.linear else 1 - 2 * (self.rows.y - residuals)
        through_weights = (sigma @ pulls) * weights * skew / 2
        adjoint = hessian.solve(self._by_group(through_weights, sigma)[:, None])[self.places, 0]
        slope = through_weights - weights * (sigma @ adjoint) - residuals / self.dispersion
        by_sigma = self.u[self.places] @ slope + adjoint @ residuals + pulls @ weights
        if self.linear:
            loss = len(residuals) / 2 * (1 + np.log(2 * np.pi * self.dispersion))
        gradient = np.concatenate([self.x.T @ self.by_pattern(slope), by_sigma])
        return loss + hessian.log_determinant / 2, gradient

    def mode(self, beta: Floats, sigma: Floats) -> tuple[Floats, Floats, _Hessian, float]:
        """Newton's method for u, from where it last was."""
        y, fixed = self.rows.y, (self.x @ beta)[self.rows.pattern]

        def penalised(u: Floats) -> tuple[float, Floats]:
            eta = fixed + sigma @ u[self.places]
            losses = (y - eta) ** 2 / 2 if self.linear else np.logaddexp(0, eta) - y * eta
            return losses.sum() + u @ u / 2, eta

        loss, eta = penalised(self.u)
        hessian = None
        for _ in range(_NEWTON_STEPS):
            mean = eta if self.linear else expit(eta)
            weights = np.ones(len(y)) if self.linear else mean * (1 - mean)
            if not (hessian and self.linear):
                hessian = _Hessian(self.pairs, weights, sigma)
            step = hessian.solve((self._by_group(y - mean, sigma) - self.u)[:, None])[:, 0]
            if abs(step).max() < 1e-8:
                self.dispersion = max(2 * loss / len(y), 1e-12) if self.linear else 1.0
                return y - mean, weights, hessian, loss
            while (trial := penalised(self.u + step))[0] > loss * (1 + 1e-12):
                step /= 2
            self.u, (loss, eta) = self.u + step, trial
        raise NotConverged

    def _by_group(self, values: Floats, sigma: Floats) -> Floats:
        sums = [np.bincount(self.many, values), np.bincount(self.few, values)]
        return np.concatenate([sigma[0] * sums[0], sigma[1] * sums[1]])

    def by_pattern(self, values: Floats) -> Floats:
        return np.bincount(self.rows.pattern, values, len(self.x)).astype(float)


def _renumbered(codes: Codes) -> Codes:
    """From 0, without gaps. Groups of one row each cannot be told from noise, so they are one."""
    sizes = np.bincount(codes)
    return (np.cumsum(sizes > 0) - 1)[codes] * (sizes.max() > 1)


class _Pairs:
    """The pairs of levels that occur, as the places of a sparse matrix."""

    def __init__(self, many: Codes, few: Codes) -> None:
        self.shape = int(many.max()) + 1, int(few.max()) + 1
        distinct, self.of_row = np.unique(many * self.shape[1] + few, return_inverse=True)
        self.many, self.few = np.divmod(distinct, self.shape[1])
        self.starts = np.searchsorted(self.many, np.arange(self.shape[0] + 1))

    def matrix(self, values: Floats) -> sparse.csr_array:
        return sparse.csr_array((values, self.few, self.starts), self.shape)


class _Hessian:
    """H = [[D, C], [Cᵀ, E]], with D and E diagonal. D is eliminated, which leaves a small S."""

    def __init__(self, pairs: _Pairs, weights: Floats, sigma: Floats) -> None:
        self.pairs = pairs
        sums = np.bincount(pairs.of_row, weights)
        self.diagonal = 1 + sigma[0] ** 2 * np.bincount(pairs.many, sums)
        crossed = sigma[0] * sigma[1] * sums
        self.ratio = pairs.matrix(crossed / self.diagonal[pairs.many])
        self.transposed = self.ratio.T
        schur = -(self.transposed @ pairs.matrix(crossed)).toarray()
        schur.flat[:: len(schur) + 1] += 1 + sigma[1] ** 2 * np.bincount(pairs.few, sums)
        # It is symmetric, and its transpose is laid out as LAPACK wants, which saves copies.
        self.root = linalg.cho_factor(schur.T, overwrite_a=True, check_finite=False)
        self.log_determinant = float(
            np.log(self.diagonal).sum() + 2 * np.log(self.root[0].diagonal()).sum()
        )

    def solve(self, columns: Floats) -> Floats:
        top, bottom = columns[: len(self.diagonal)], columns[len(self.diagonal) :]
        lower = linalg.cho_solve(self.root, bottom - self.transposed @ top, check_finite=False)
        return np.concatenate([top / self.diagonal[:, None] - self.ratio @ lower, lower])

    def inverse_at_rows(self) -> tuple[Floats, Floats, Floats]:
        """For each row, the two diagonal entries of H⁻¹ at its levels, and the one between them."""
        pairs = self.pairs
        upper, _ = linalg.lapack.dpotri(self.root[0])
        inverse = np.where(np.tri(len(upper), dtype=bool), upper.T, upper)
        both, block = np.empty(len(pairs.many)), max(_BLOCK_CELLS // len(inverse), 1)
        for start in range(0, pairs.shape[0], block):
            end = min(start + block, pairs.shape[0])
            own = slice(pairs.starts[start], pairs.starts[end])
            both[own] = -(self.ratio[start:end] @ inverse)[pairs.many[own] - start, pairs.few[own]]
        first = 1 / self.diagonal - np.bincount(pairs.many, both * self.ratio.data)
        at = pairs.of_row
        return first[pairs.many][at], inverse.diagonal()[pairs.few][at], both[at]
