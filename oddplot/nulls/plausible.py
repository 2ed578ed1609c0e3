"""Parameters to draw the nulls from, where the true ones are unknown.

Nulls drawn at the estimate scatter around the data, which then looks more typical than any of them.
The data and the nulls are exchangeable, on average over a prior, when all the nulls are drawn at
one and the same draw from the posterior.
"""

from collections.abc import Callable

import numpy as np

from oddplot.panels import Floats

_CANDIDATES = 32


def plausible(
    log_posterior: Callable[[Floats], float],
    estimate: Floats,
    covariance: Floats,
    rng: np.random.Generator,
) -> Floats:
    """One posterior draw, by importance resampling of a normal approximation."""
    steps = rng.standard_normal((_CANDIDATES, len(estimate)))
    # Where the approximation is so poor that no candidate fits the data, the estimate wins.
    steps[0] = 0
    candidates: Floats = estimate + steps @ square_root(covariance)
    log_weights = np.array([log_posterior(c) for c in candidates]) + (steps**2).sum(axis=1) / 2
    return np.array(candidates[np.argmax(log_weights + rng.gumbel(size=_CANDIDATES))])


def square_root(covariance: Floats) -> Floats:
    """The symmetric one. With equal variances, any other would depend on rounding errors."""
    variances, axes = np.linalg.eigh(covariance)
    return np.asarray(axes * np.sqrt(variances.clip(0)) @ axes.T)
