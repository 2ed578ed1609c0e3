"""The `analysis` part of a definition."""

from typing import Annotated, Literal

from pydantic import Field

from oddplot.spec import Spec

Method = Literal["guarded", "majumder", "rank", "beta_binomial", "scenario3", "worst_case"]


class AnalysisSettings(Spec):
    method: Method | None = None
    """Which p-value is the verdict. By default `guarded`, or the one that the design calls for."""
    level: Annotated[float, Field(gt=0, lt=1)] | None = None
    """By default max(0.05, 1/m)."""
    alpha: Annotated[float, Field(gt=0, le=1000)] | None = None
    """Fixes the beta-binomial's α, which is otherwise estimated from the other lineups."""
    stop_at_lead: Annotated[int, Field(ge=1, le=1000)] | None = None
    """Finish a lineup as soon as any panel leads all others by this many picks."""

    def check(self, *, panels: int, fresh_nulls: bool) -> None:
        """Raise an InputError if these settings cannot judge such a lineup."""
