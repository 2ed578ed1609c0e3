"""P(X ≥ x) for x picks of the data among K evaluations of m panels, under each null model."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaln, poch

from oddplot.stats.settings import Method

Floats = NDArray[np.float64]

# The cost of its quadrature grows as m³.
MAX_SCENARIO3_PANELS = 100


def tail(method: Method, x: int, k: int, m: int, alpha: float, targets: int = 1) -> float:
    """The tail that a method uses. That of `guarded` is the beta-binomial."""
    match method:
        case "majumder":
            return majumder(x, k, m, targets)
        case "scenario3":
            return scenario3(x, k, m)
        case "worst_case":
            return worst_case(x, k, m)
        case _:
            return beta_binomial(x, k, m, alpha, targets)


def majumder(x: float, k: int, m: int, targets: int = 1) -> float:
    """X is Binomial(K, T/m), with T data panels: observers pick at random and independently.

    Majumder, Hofmann and Cook (2013), JASA 108(503), 942-956.
    """
    return _interpolated(lambda n: betainc(n, k - n + 1, targets / m), x)


def beta_binomial(x: float, k: int, m: int, alpha: float, targets: int = 1) -> float:
    """X is BetaBinomial(K, Tα, (m−T)α): the panels' appeal is Dirichlet(α), shared by observers.

    VanderPlas, Röttger, Cook and Hofmann (2021). Each term comes from its ratio to the one before,
    and the tail is summed, since one minus the distribution function loses small p-values.
    """
    a, b = targets * alpha, (m - targets) * alpha
    # One term. Each result asks for it as its least p, at a K that may be a million.
    if x == k > 0:
        return math.exp(betaln(a + b, k) - betaln(a, k))
    hits, logs = np.arange(float(k)), np.zeros(k + 1)
    np.log((k - hits) * (hits + a) / ((hits + 1) * (k - 1 - hits + b))).cumsum(out=logs[1:])
    terms = np.exp(logs - logs.max())
    return _interpolated(lambda n: terms[n:].sum() / terms.sum(), x)


@lru_cache(maxsize=2**16)
def scenario3(x: int, k: int, m: int) -> float:
    """X given t is Binomial(K, t), where t = U₁/(U₁+…+U_m) and each U is uniform.

    This is what nullabor's `pvisual` simulates. P(X ≥ x) = P(t ≥ B) for B ~ Beta(x, K−x+1), which
    is integrated over B.
    """
    if x == 0:
        return 1.0
    log_b, log_rest, weights = _scenario3_rule(m, pieces=1 << math.isqrt(k + m).bit_length())
    density = np.exp((x - 1) * log_b + (k - x) * log_rest - betaln(x, k - x + 1))
    return min(1.0, float(density @ weights))


@lru_cache(maxsize=2**16)
def worst_case(x: int, k: int, m: int) -> float:
    """The largest tail that any crowd can give when every evaluation has fresh nulls.

    The chance that a given data panel is picked is below U^(m−1) in convex order. So with
    g(t) = P(Binomial(K, t) ≥ x), the tail is at most the maximum over u in [0, 1] of

        ∫₀ᵘ g(v^(m−1)) dv + (1−u)·g((1 − u^m) / (m(1−u)))
    """
    if x == 0:
        return 1.0
    if x == k:
        # Exactly, since this often equals the level.
        return 1 / (k * (m - 1) + 1)
    rest, shifted = k - x + 1, x + 1 / (m - 1)
    ratio = poch(x, 1 / (m - 1)) / poch(k + 1, 1 / (m - 1))
    low, high = 0.0, 1.0
    # The bound has one peak, so each round narrows the search to the best point's neighbours.
    for _ in range(8):
        u = np.linspace(low, high, 33)
        powers = np.vander(u, m)
        edge, pooled = powers[:, 0], powers.mean(axis=1)
        by_parts = u * betainc(x, rest, edge) - ratio * betainc(shifted, rest, edge)
        bound = by_parts + (1 - u) * betainc(x, rest, pooled)
        best = int(bound.argmax())
        low, high = u[max(best - 1, 0)], u[min(best + 1, len(u) - 1)]
    return min(1.0, float(bound[best]))


def _interpolated(whole: Callable[[int], float], x: float) -> float:
    """Answers with several picks make x fractional: go linearly between its two neighbours."""
    below = math.floor(x)
    p = whole(below) if below else 1.0
    if share := x - below:
        p = (1 - share) * p + share * whole(below + 1)
    return min(1.0, float(p))


@lru_cache(maxsize=256)
def _scenario3_rule(m: int, pieces: int) -> tuple[Floats, Floats, Floats]:
    """Gauss–Legendre nodes b, as log b and log(1−b), and their weights times P(t ≥ b).

    The pieces are even on the arcsine scale, where every beta density is about equally wide, and
    are cut again where P(t ≥ b) has a knot.
    """
    cuts = np.union1d(np.sin(np.linspace(0, np.pi / 2, pieces + 1)) ** 2, 1 / np.arange(2, m + 1))
    nodes, weights = np.polynomial.legendre.leggauss(20)
    half = np.diff(cuts)[:, None] / 2
    b = (cuts[:-1, None] + half * (nodes + 1)).ravel()
    return np.log(b), np.log1p(-b), (half * weights).ravel() * _share_exceeds(b, m)


def _share_exceeds(b: Floats, m: int) -> Floats:
    """P(U₁/(U₁+…+U_m) ≥ b) = Σⱼ F_m(r − j)/r over j ≥ 0, with r = (1−b)/b.

    F_n is the distribution function of a sum of n uniforms. Its recurrence has no negative term,
    whereas its closed form cancels badly.
    """
    r = (1 - b) / b
    s = r - np.arange(m + 1)[:, None]
    cdf = np.clip(s, 0, 1)
    for n in range(2, m + 1):
        share = np.clip(s[:-1] / n, 0, 1)
        cdf[:-1] = share * cdf[:-1] + (1 - share) * cdf[1:]
    return np.where(r < m - 1, cdf.sum(axis=0) / r, 1 - (m - 1) / (2 * r))
