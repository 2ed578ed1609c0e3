"""Places side by side for boxes, violins and bars: one for each category and colour."""

from dataclasses import dataclass
from typing import Self

from oddplot.errors import InputError
from oddplot.panels import Floats
from oddplot.plots.colours import Colour
from oddplot.plots.scales import Axis, Groups
from oddplot.plots.summaries import crossed

MAX_SLOTS = 120


@dataclass(frozen=True)
class Slots:
    axis: Axis
    groups: Groups
    """The rows, split by slot."""
    centres: Floats
    width: float
    colours: list[tuple[Colour, slice]]
    """Each colour, and the slots that have it."""
    legend: Groups

    @classmethod
    def of(cls, categories: Groups, coloured: Groups, plain: Colour) -> Self:
        count, room = len(categories), min(0.8 / len(categories), 0.5)
        if coloured.name in ("", categories.name):
            groups, centres, width = categories, categories.centres, room
        elif count * len(coloured) > MAX_SLOTS:
            raise InputError(
                f"splits a panel into {count * len(coloured)} groups, and at most {MAX_SLOTS} fit; "
                "choose columns with fewer values",
                "color",
            )
        else:
            codes = crossed(coloured.codes, categories.codes, count)
            groups = Groups(coloured.name, categories.labels * len(coloured), codes)
            centres = (categories.centres + room * (coloured.centres[:, None] - 0.5)).ravel()
            width = room / len(coloured)
        each = len(groups) // len(coloured)
        colours = [
            (colour, slice(index * each, (index + 1) * each))
            for index, colour in enumerate(coloured.colours(plain))
        ]
        return cls(categories.axis, groups, centres, width, colours, coloured)

    def sides(self, share: float) -> tuple[Floats, Floats]:
        """The left and right of marks that take this share of their slots' width."""
        return self.centres - share * self.width / 2, self.centres + share * self.width / 2
