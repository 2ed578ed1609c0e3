"""What every plot type does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import AliasChoices, Field

from oddplot.panels import RESIDUAL, Floats, Panels
from oddplot.plots.colours import Colour
from oddplot.plots.marks import Mark
from oddplot.plots.scales import MAX_COLOURS, Axis, Groups, measure
from oddplot.plots.slots import Slots
from oddplot.spec import Label, Spec

GROUPING_FIELDS = ("color", "group", "shape")
COLOR_SPELLINGS = AliasChoices("color", "colour")


@dataclass(frozen=True)
class Scene:
    """The marks of every panel, bottom layer first, and the scales that they share."""

    count: int
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    legend: Groups | None = None
    shapes: Groups | None = None


class Roles(NamedTuple):
    """The fields that name the value shown, and what it is set against."""

    value: str | None = "y"
    against: str = "x"
    grouped: bool = False


DISTRIBUTION = Roles("x", "color", grouped=True)
SIDE_BY_SIDE = Roles(grouped=True)


class Plot(Spec, ABC):
    roles: ClassVar[Roles] = Roles()
    stresses: ClassVar[Literal["level", "ranks", "spread", "influence"]] = "level"
    """What it is made to show of the value. The matching classical test goes by this."""
    diagnostic: ClassVar[bool] = False
    """Whether it is meant for a model's residuals rather than for the table's columns."""

    def reading(self) -> Roles:
        """Its roles, for a plot whose fields change them."""
        return self.roles

    @property
    def in_row_order(self) -> bool:
        """Whether a row's place in the table shows in the picture."""
        return False

    def columns(self) -> dict[str, str]:
        """The columns that it reads, a model's included, by the field that names each."""
        named = {field: getattr(self, field, None) for field in ("x", "y", *GROUPING_FIELDS)}
        return {field: name for field, name in named.items() if name is not None}

    def placing_columns(self) -> list[str]:
        """Those that decide where the marks are, and not only which belong together."""
        return [name for field, name in self.columns().items() if field not in GROUPING_FIELDS]

    def log_columns(self) -> list[str]:
        return [name for at, name in self.columns().items() if getattr(self, f"log_{at}", False)]

    @abstractmethod
    def scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        """Compute the marks. It is never told which panel holds the data."""


class ColouredPlot(Plot, ABC):
    color: Annotated[Label | None, Field(validation_alias=COLOR_SPELLINGS)] = None
    """A column whose groups each get a colour. It may be spelled `colour`."""

    def coloured_groups(self, panels: Panels) -> Groups:
        return Groups.of(panels, self.color, "color", MAX_COLOURS)


class GroupedPlot(ColouredPlot, ABC):
    """Compares the distribution of `y` between groups, side by side."""

    roles = SIDE_BY_SIDE

    x: Label | None = None
    """The column of groups, text or numbers; by default all rows are one group."""
    y: Label = RESIDUAL
    """By default a model's residuals."""
    log_y: bool = False

    def slotted_values(self, panels: Panels, plain: Colour) -> tuple[Slots, Axis, Floats]:
        slots = Slots.of(Groups.of(panels, self.x, "x"), self.coloured_groups(panels), plain)
        return slots, *measure(panels, self.y, "y", log=self.log_y)
