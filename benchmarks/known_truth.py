"""Simulated responses from a logistic model whose parameters are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

PANELS = 20


@dataclass(frozen=True)
class Truth:
    """logit P(detect) = logit(1/m) + design + lineup + observer + (slope + skill) · effect."""

    designs: Sequence[float] = (0,)
    lineup_sd: float = 0
    observer_sd: float = 0
    slope: float = 0
    slope_sd: float = 0

    def mean_rates(self) -> list[float]:
        """Each design's detection rate over all lineups and observers, where the slope is 0."""
        z, weights = np.polynomial.hermite_e.hermegauss(60)
        spread = np.hypot(self.lineup_sd, self.observer_sd) * z
        return [
            float(np.average(expit(logit(1 / PANELS) + design + spread), weights=weights))
            for design in self.designs
        ]

    def responses(self, *, observers: int, lineups: int, each: int, seed: int) -> pd.DataFrame:
        """Every observer answers `each` lineups. Panel 1 holds the data."""
        rng = np.random.default_rng(seed)
        observer = np.repeat(np.arange(observers), each)
        first = rng.integers(lineups, size=observers)
        lineup = (first[observer] + np.tile(rng.permutation(lineups)[:each], observers)) % lineups
        design = lineup % len(self.designs)
        effect = rng.integers(13, size=lineups).astype(float)[lineup]
        log_odds = (
            logit(1 / PANELS)
            + np.array(self.designs)[design]
            + rng.normal(0, self.lineup_sd, lineups)[lineup]
            + rng.normal(0, self.observer_sd, observers)[observer]
            + rng.normal(self.slope, self.slope_sd, observers)[observer] * effect
        )
        detected = rng.random(len(lineup)) < expit(log_odds)
        picked = np.where(detected, 1, rng.integers(2, PANELS + 1, len(lineup)))
        panel = pd.Series([(number,) for number in range(PANELS + 1)]).to_numpy()
        return pd.DataFrame(
            {
                "observer": "o" + pd.Series(observer).astype(str),
                "lineup": "lineup-" + pd.Series(lineup).astype(str),
                "panels": PANELS,
                "data_panel": panel[np.ones_like(picked)],
                "choice": panel[picked],
                "seconds": rng.lognormal(3 - 0.4 * detected, 0.5).round(1),
                "design": "design-" + pd.Series(design).astype(str),
                "effect": effect,
            }
        )
