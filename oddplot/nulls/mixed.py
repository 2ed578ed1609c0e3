"""Fitting a linear mixed model, and simulating from it. It knows nothing of formulas.

The model is y = Xβ + Zb + e, with e ~ N(0, σ²) and each group's b ~ N(0, σ²ΛΛ'). As in lme4, β and
σ are profiled out, and the deviance is minimised over Λ. The grouping with the most effects is
eliminated group by group, and the others join X in one dense system.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray
lazy from scipy import optimize, sparse

from oddplot.errors import LimitError
from oddplot.panels import Floats

MAX_VARIANCES = 60
MAX_DENSE_VALUES = 30_000_000
# Multiplications for one value of the deviance. A fit takes some tens of them.
MAX_WORK = 300_000_000
# The optimiser moves the inverse sinh of Λ's entries, up to a ratio of 11,000 to σ.
_FURTHEST = 10
# Not 1, from which a first step of length 1 would land on 0, where every gradient vanishes.
_START = 0.7
_MATCHING_STEPS = 30
_DRAWS = 8


@dataclass(frozen=True)
class Grouping:
    """The random effects of one way to group the rows."""

    codes: NDArray[np.intp]
    """Each row's group, numbered from 0."""
    blocks: Sequence[Floats]
    """What the effects multiply, shaped (rows, effects). Only those in one block are correlated."""

    @property
    def groups(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def width(self) -> int:
        return sum(block.shape[1] for block in self.blocks)


@dataclass(frozen=True)
class MixedFit:
    free: Floats
    """The parameters of Λ."""
    deviance: float
    sigma: float
    fixed: Floats
    """Xβ."""
    residuals: Floats
    """Given the predicted random effects."""
    effects: list[Floats]
    """Of each grouping, shaped (groups, effects)."""

    @property
    def is_perfect(self) -> bool:
        return bool(np.abs(self.free).max() > _FURTHEST - 1)


class _Effects:
    """A grouping in orthogonal columns of size 1, so that units and origins do not matter."""

    def __init__(self, grouping: Grouping) -> None:
        self.codes, self.groups, self.width = grouping.codes, grouping.groups, grouping.width
        rows = len(self.codes)
        self.columns = np.empty((rows, self.width))
        self.unscaling = np.zeros((self.width, self.width))
        self.free = np.zeros((self.width, self.width), bool)
        for block, own in zip(
            grouping.blocks, _slices([block.shape[1] for block in grouping.blocks]), strict=True
        ):
            q, r = np.linalg.qr(block)
            self.columns[:, own] = q * np.sqrt(rows)
            self.unscaling[own, own] = np.linalg.inv(r) * np.sqrt(rows)
            self.free[own, own] = np.tri(len(r))
        self.size = self.groups * self.width
        places = self.codes[:, None] * self.width + np.arange(self.width)
        self.transposed = sparse.csr_array(
            (self.columns.ravel(), (places.ravel(), np.arange(rows).repeat(self.width))),
            (self.size, rows),
        )
        self.z = self.transposed.T

    def sums(self, values: Floats) -> Floats:
        """Z'values, shaped (groups, effects, columns)."""
        return np.asarray(self.transposed @ values).reshape(
            self.groups, self.width, values.shape[1]
        )

    def in_rows(self, effects: Floats) -> Floats:
        return np.asarray(np.vecdot(self.columns, effects[self.codes]))

    def factor(self, free: Floats) -> Floats:
        factor = np.zeros(self.free.shape)
        factor[self.free] = np.sinh(free.clip(-_FURTHEST, _FURTHEST))
        return factor


@dataclass(frozen=True)
class _Response:
    """All that the deviance needs of y: Z'y for the first grouping, W'y and y'y."""

    first: Floats
    dense: Floats
    squares: float


class MixedModel:
    """W, the dense columns, are the other groupings' and then the orthonormal `basis` of X."""

    def __init__(self, basis: Floats, groupings: Sequence[Grouping], *, reml: bool = True) -> None:
        sizes = [grouping.groups * grouping.width for grouping in groupings]
        _require_room(groupings, max(sizes), sum(sizes) - max(sizes) + basis.shape[1], len(basis))
        self.order = np.argsort(np.negative(sizes), kind="stable")
        self.effects = [_Effects(groupings[place]) for place in self.order.tolist()]
        self.first, *self.others = self.effects
        self.basis, self.reml = basis, reml
        self.degrees = len(basis) - reml * basis.shape[1]
        self.dense = np.hstack([*(other.z.toarray() for other in self.others), basis])
        *self.places, self.fixed = _slices([*(other.size for other in self.others), basis.shape[1]])
        self.parameters = _slices([int(effects.free.sum()) for effects in self.effects])
        self.zz, self.zw = self.first.sums(self.first.columns), self.first.sums(self.dense)
        self.ww = self.dense.T @ self.dense

    def fit(self, y: Floats) -> MixedFit:
        response = self.summary(y)

        def objective(free: Floats) -> tuple[float, Floats]:
            solution = _Solution(self, free, response)
            # The deviance is level beyond the limit, where too long a step would else be the last.
            beyond = free - free.clip(-_FURTHEST, _FURTHEST)
            return (
                solution.deviance + self.degrees * beyond @ beyond,
                solution.gradient() + 2 * self.degrees * beyond,
            )

        # The same for every panel: starting the nulls at the data's fit could set the data apart.
        start = np.concatenate([_START * np.eye(e.width)[e.free] for e in self.effects])
        options = {"ftol": 1e-14, "gtol": 1e-5, "maxfun": 400, "maxcor": 30}
        found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
        # A variance on the boundary is 0, and not the optimiser's noise.
        return self.at(np.where(np.abs(found.x) < 1e-5, 0, found.x), y)

    def at(self, free: Floats, y: Floats) -> MixedFit:
        """The best fit with these variances."""
        solution = _Solution(self, free, self.summary(y))
        effects = solution.effects()
        random = sum(own.in_rows(b) for own, b in zip(self.effects, effects, strict=True))
        fixed = self.basis @ (y @ self.basis + solution.coefficients[self.fixed])
        return MixedFit(
            free,
            solution.deviance,
            float(np.sqrt(solution.squares / self.degrees)),
            fixed,
            y - fixed - random,
            [effects[place] @ self.effects[place].unscaling.T for place in self.order.argsort()],
        )

    def leverage(self, free: Floats) -> Floats:
        solution = _Solution(self, free, self.summary(np.zeros(len(self.basis))))
        z, codes = self.first.columns, self.first.codes
        shrunk = np.matvec(solution.shrinkage[codes], z)
        left = self.dense - sum(shrunk[:, [k]] * self.zw[codes, k] for k in range(z.shape[1]))
        return np.asarray(np.vecdot(shrunk, z) + np.vecdot(left @ solution.covariance, left))

    def summary(self, y: Floats) -> _Response:
        # A large mean would swamp the sums of squares.
        y = y - self.basis @ (y @ self.basis)
        return _Response(self.first.sums(y[:, None])[..., 0], y @ self.dense, float(y @ y))


class Simulator:
    """Draws responses from the fitted model, and moves each until its fit would be the data's.

    Left as drawn, the nulls' variances would scatter around the data's, and with few groups lie
    mostly to one side. The estimating equations read y only through y'Py and each grouping's sums
    of products of Z'Py, so those are matched. In a balanced design they are sufficient, and this
    is the exact conditional distribution, as a rotation is for a linear model.
    """

    def __init__(self, model: MixedModel, observed: Floats, estimate: MixedFit) -> None:
        self.model, self.estimate = model, estimate
        self.solution = _Solution(model, estimate.free, model.summary(observed))
        self.target = self._statistics(observed)[0]

    def draw(self, recorded: Callable[[Floats], Floats], rng: np.random.Generator) -> Floats:
        """A response that matches once `recorded` has rounded it."""
        # With hardly more groups than effects, some draws have no match near them.
        for _ in range(_DRAWS):
            y, matches = self._moved(self._unmatched(rng), recorded)
            if matches:
                break
        return y

    def _unmatched(self, rng: np.random.Generator) -> Floats:
        y = rng.standard_normal(len(self.model.basis))
        for effects, factor in zip(self.model.effects, self.solution.factors, strict=True):
            y += effects.in_rows(rng.standard_normal((effects.groups, effects.width)) @ factor.T)
        return self.estimate.fixed + self.estimate.sigma * self.solution.split(y[:, None])[0][:, 0]

    def _moved(self, y: Floats, recorded: Callable[[Floats], Floats]) -> tuple[Floats, bool]:
        """The nearest to a match that Newton's method comes, and whether that is one."""
        best, least = y, np.inf
        for _ in range(_MATCHING_STEPS):
            statistics, directions = self._statistics(rounded := recorded(y))
            directions, residuals = self.solution.split(directions)
            products = directions.T @ residuals
            sizes = np.sqrt(np.abs(products.diagonal())).clip(1e-300)
            missing = (self.target - statistics) / sizes / 2
            step = np.linalg.lstsq(products / sizes / sizes[:, None], missing, 1e-10)[0]
            # In standard deviations. Longer steps than 1 would overshoot.
            distance = np.sqrt(abs(step @ missing)) / self.estimate.sigma
            # Rounding allows no exact match, so within its noise, stop when a step gains little.
            noise = 2 * np.std(rounded - y) * np.sqrt(len(step)) / self.estimate.sigma + 1e-6
            done = distance < 1e-9 or least < min(noise, 0.3, distance / 0.7)
            if distance < least:
                best, least = y, distance
            if done:
                break
            y = y + directions @ (step / sizes) / max(distance, 1)
        return best, bool(least < noise)

    def _statistics(self, y: Floats) -> tuple[Floats, Floats]:
        """Each is a quadratic form d'Py, which grows fastest along its own column d."""
        deviations, residuals = self.solution.split((y - self.estimate.fixed)[:, None])
        columns = [deviations[:, 0]]
        for effects in self.model.effects:
            z, scores = effects.columns, effects.sums(residuals)[effects.codes, :, 0]
            pairs = np.argwhere(effects.free)
            columns += [z[:, i] * scores[:, j] + z[:, j] * scores[:, i] for i, j in pairs]
        directions = np.column_stack(columns)
        return residuals[:, 0] @ directions, directions


class _Solution:
    """The mixed model equations at one Λ. V is the covariance of y from the first grouping."""

    def __init__(self, model: MixedModel, free: Floats, y: _Response) -> None:
        self.model, self.free = model, free
        self.factors = [
            e.factor(free[own]) for e, own in zip(model.effects, model.parameters, strict=True)
        ]
        first, width = self.factors[0], len(model.ww)
        inner = np.eye(len(first)) + first.T @ model.zz @ first
        # V⁻¹ = I − Z·shrinkage·Z'
        self.shrinkage = first @ np.linalg.inv(inner) @ first.T
        self.shrunk_w, shrunk_y = self.shrinkage @ model.zw, np.matvec(self.shrinkage, y.first)
        zw = model.zw.reshape(model.first.size, width)
        self.wvw = model.ww - zw.T @ self.shrunk_w.reshape(zw.shape)
        wvy = y.dense - shrunk_y.ravel() @ zw

        self.scaling = np.eye(width)
        for other, place, factor in zip(model.others, model.places, self.factors[1:], strict=True):
            self.scaling[place, place] = np.kron(np.eye(other.groups), factor)
        self.system = self.scaling.T @ self.wvw @ self.scaling
        self.system += np.diag(np.arange(width) < model.fixed.start)
        self.covariance = self._inverse(width)
        self.coefficients = self.covariance @ wvy
        squares = y.squares - np.vdot(shrunk_y, y.first) - wvy @ self.coefficients
        self.squares = max(float(squares), 1e-15 * y.squares, 1e-300)

        # Z' times the residuals, for each grouping.
        left = y.first - model.zw @ self.coefficients
        dense = wvy - self.wvw @ self.coefficients
        self.scores = [
            left - np.matvec(model.zz @ self.shrinkage, left),
            *(
                dense[at].reshape(-1, e.width)
                for e, at in zip(model.others, model.places, strict=True)
            ),
        ]
        # REML integrates out the fixed effects as well as the random ones.
        self.integrated = width if model.reml else model.fixed.start
        self.deviance = float(
            np.linalg.slogdet(inner).logabsdet.sum()
            + np.linalg.slogdet(self.system[: self.integrated, : self.integrated]).logabsdet
            + model.degrees * (1 + np.log(2 * np.pi * self.squares / model.degrees))
        )

    def effects(self) -> list[Floats]:
        return [s @ f @ f.T for s, f in zip(self.scores, self.factors, strict=True)]

    def split(self, values: Floats) -> tuple[Floats, Floats]:
        """Each column less its fitted fixed effects, and less its random effects too: P·values."""
        model, first = self.model, self.model.first

        def within(values: Floats) -> Floats:
            effects = (self.shrinkage @ first.sums(values)).reshape(first.size, -1)
            return np.asarray(values - first.z @ effects)

        coefficients = self.covariance @ (model.dense.T @ within(values))
        fixed = model.basis @ coefficients[model.fixed]
        return values - fixed, within(values - model.dense @ coefficients)

    def gradient(self) -> Floats:
        """By ΛΛ' it is the sum over groups of Z'PZ − (Z'r)(Z'r)'/σ², where r = Py."""
        model = self.model
        covariance = self.covariance if model.reml else self._inverse(self.integrated)
        zvw = (model.zw - model.zz @ self.shrunk_w).swapaxes(0, 1)
        explained = np.tensordot(zvw @ covariance, zvw, ((1, 2), (1, 2)))
        traces = [(model.zz - model.zz @ self.shrinkage @ model.zz).sum(axis=0) - explained]
        for other, at in zip(model.others, model.places, strict=True):
            wpw = self.wvw[at, at] - self.wvw[at] @ covariance @ self.wvw[:, at]
            traces.append(np.einsum("gigj", wpw.reshape((other.groups, other.width) * 2)))
        by_entry = [
            (2 * (trace - scores.T @ scores * (model.degrees / self.squares)) @ factor)[own.free]
            for trace, scores, factor, own in zip(
                traces, self.scores, self.factors, model.effects, strict=True
            )
        ]
        inside = np.abs(self.free) < _FURTHEST
        return np.asarray(np.concatenate(by_entry) * np.cosh(self.free * inside) * inside)

    def _inverse(self, columns: int) -> Floats:
        scaling = self.scaling[:, :columns]
        return np.asarray(scaling @ np.linalg.solve(self.system[:columns, :columns], scaling.T))


def _slices(sizes: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def _require_room(groupings: Sequence[Grouping], first: int, dense: int, rows: int) -> None:
    widths = [block.shape[1] for grouping in groupings for block in grouping.blocks]
    if sum(width * (width + 1) // 2 for width in widths) > MAX_VARIANCES:
        raise LimitError(f"has more than {MAX_VARIANCES} variances and correlations to estimate")
    if (first + 3 * dense) * dense**2 > MAX_WORK or rows * dense > MAX_DENSE_VALUES:
        raise LimitError(
            f"is too large to refit for every panel, with {dense:,} coefficients besides the"
            f" {first:,} of its largest grouping; use some of the groups, or draws of your own"
        )
