"""What a report says of all its lineups together, in a form that does not grow with them."""

from collections import Counter
from typing import Any, NamedTuple, Self

from oddplot.report import wording
from oddplot.stats.alpha import AlphaSource
from oddplot.stats.lineup import Role
from oddplot.stats.results import LineupResult
from oddplot.stats.settings import Method


class Gist(NamedTuple):
    """So much of a result as the summary and the methods need. Most lineups share theirs."""

    role: Role
    panels: int
    evaluations: int
    evaluations_wanted: int
    evaluations_saved: int
    outcome: wording.Outcome
    amended: tuple[str, ...]
    method: Method | None
    """None without a p-value."""
    level: float
    floor: float | None
    """The least possible p, if it is above the level."""
    alpha: float
    alpha_source: AlphaSource
    adjusted: bool
    split_picks: bool
    picks_unknown: bool
    approximate_nulls: bool
    simulated: bool

    @classmethod
    def of(cls, result: LineupResult) -> Self:
        """Numbers are rounded as they will be shown."""
        least_p = result.least_p_value or 0
        return cls(
            role=result.role,
            panels=result.panels,
            evaluations=result.evaluations,
            evaluations_wanted=result.evaluations_wanted or 0,
            evaluations_saved=result.evaluations_saved,
            outcome=wording.outcome(result),
            amended=tuple(result.amended),
            method=None if result.p_value is None else result.method,
            level=result.level,
            floor=float(f"{least_p:.3g}") if least_p > result.level else None,
            alpha=float(f"{result.alpha or 0:.2g}"),
            alpha_source=result.alpha_source or "default",
            adjusted=result.adjusted is not None,
            split_picks=not all(picks.is_integer() for picks in result.panel_picks),
            picks_unknown=not result.panel_picks,
            approximate_nulls=result.approximate_nulls,
            simulated=result.facts.null_true is not None,
        )


class Overview(Counter[Gist]):
    """How many lineups have each gist."""

    def having(self, field: str) -> Overview:
        return Overview({gist: lineups for gist, lineups in self.items() if getattr(gist, field)})

    def sum(self, field: str) -> int:
        return sum(getattr(gist, field) * lineups for gist, lineups in self.items())

    def by(self, field: str) -> Counter[Any]:
        counts = Counter[Any]()
        for gist, lineups in self.items():
            counts[getattr(gist, field)] += lineups
        return counts
