"""The least p-value that a design can give, and what to say where that is above the level."""

from collections import defaultdict
from collections.abc import Iterable
from math import comb
from typing import NamedTuple

from oddplot.stats import tails
from oddplot.stats.alpha import HIGHEST
from oddplot.stats.settings import DEFAULT_LEVEL, ENOUGH_PANELS, AnalysisSettings, Method

_FRESH_NULLS = "fresh nulls where oddplot makes them (fresh_nulls: true)"


class Reach(NamedTuple):
    """A lineup's test, if all K evaluations pick `picked` of its `targets` data panels."""

    method: Method
    panels: int
    evaluations: int
    alpha: float
    targets: int = 1
    picked: int = 1

    @property
    def least_p(self) -> float:
        """For `rank`, the share of all sets of T panels that hold the picked ones."""
        m, k, targets = self.panels, self.evaluations, self.targets
        if self.method == "rank":
            return comb(m - self.picked, targets - self.picked) / comb(m, targets)
        tail = tails.tail(self.method, k, k, m, self.alpha, targets)
        return min(tail, 1 / m) if self.method == "guarded" else tail

    def limit(self, level: float) -> str:
        """Why p can go no lower, as a clause."""
        cause = f"{self.panels} panels"
        if self.method != "rank":
            cause += f" and K = {self.evaluations:,}"
        elif self.picked < self.targets:
            cause = f"picks on only {self.picked} of {self.targets} data panels tested together"
        elif self.targets > 1:
            cause = f"{self.targets} data panels among {self.panels}"
        above = f", above the level of {level:.3g}" if self.least_p > level else ""
        return f"with {cause}, the least possible p is {self.least_p:.3g}{above}"

    def remedy(self, level: float) -> str:
        if self.targets > 1:
            return f"Give each data panel a lineup of its own, of {ENOUGH_PANELS} panels or more."
        if self.method == "rank" and level >= DEFAULT_LEVEL:
            return f"Use {ENOUGH_PANELS} panels or more, or {_FRESH_NULLS}."
        if self.method == "worst_case":
            # K picks of K give 1/(K(m−1)+1).
            k = -(-round(1 / level - 1, 9) // (self.panels - 1))
            return f"Use more panels, or {k:,.0f} evaluations or more."
        return f"Use a higher level, or {_FRESH_NULLS}."

    def warning(self, level: float) -> str | None:
        """What a researcher should hear before the study, if the level may be out of reach."""
        for case in (self, self._replace(picked=1)):
            if case.least_p > level:
                when = "" if case is self else " if observers all favour one data panel"
                return f"cannot be significant{when}: {case.limit(level)}. {case.remedy(level)}"
        return None


class Shape(NamedTuple):
    """What a test lineup's reach depends on, apart from the study's settings."""

    panels: int
    targets: int
    fresh_nulls: bool


def reach_notes(
    lineups: Iterable[tuple[str, Shape]], settings: AnalysisSettings, evaluations: int
) -> list[str]:
    """One note for each shape of the named test lineups whose level may be out of reach."""
    alike: defaultdict[Shape, list[str]] = defaultdict(list)
    for name, shape in lineups:
        alike[shape].append(name)
    notes = []
    for (panels, targets, fresh_nulls), (first, *others) in alike.items():
        method = settings.method_for(panels=panels, fresh_nulls=fresh_nulls, data_panels=targets)
        reach = Reach(method, panels, evaluations, settings.alpha or HIGHEST, targets, targets)
        if warning := reach.warning(settings.level_in_force):
            more = f" and {len(others):,} more like it" if others else ""
            notes.append(f"The lineup {first!r}{more} {warning}")
    return notes
