"""A lineup that the researcher has drawn and numbered."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from oddplot.errors import InputError, first_few, within
from oddplot.layout import Layout, Rectangle
from oddplot.lineups.base import (
    Inputs,
    Lineup,
    LineupSpec,
    LoosePanels,
    Outline,
    PanelCount,
    Tryouts,
)
from oddplot.lineups.supplied import SUPPLIED, NumberedLineup
from oddplot.pictures.cutting import cut_out
from oddplot.spec import Label, Spec
from oddplot.stats.lineup import Facts

MIN_PANEL_PIXELS = 4

Length = Annotated[float, Field(ge=0, le=1e6)]
Extent = Annotated[float, Field(ge=1e-3, le=1e6)]
Box = tuple[float, float, float, float]


def _numbers(*names: str) -> BeforeValidator:
    def check(written: Any) -> Any:
        if not isinstance(written, list | tuple) or len(written) != len(names):
            raise ValueError(f"should be the numbers [{', '.join(names)}]")
        return written

    return BeforeValidator(check)


Margins = Annotated[
    tuple[Length, Length, Length, Length], _numbers("top", "right", "bottom", "left")
]
Area = Annotated[tuple[Length, Length, Extent, Extent], _numbers("left", "top", "width", "height")]
Size = Annotated[tuple[Extent, Extent], _numbers("width", "height")]


class StatedFacts(Spec):
    """What the image's maker knows of it. Results and exports show it; observers never see it."""

    nulls: Literal["exact", "approximate", "supplied"] = "supplied"
    null_true: bool | None = None
    conventional_test: Label | None = None
    conventional_p: Annotated[float, Field(ge=0, le=1)] | None = None
    difficulty: float | None = None
    rows_dropped: Annotated[int, Field(ge=0, lt=2**31)] | None = None


class ImageLineup(NumberedLineup):
    marker = "image"

    image: Label
    """A path in a definition file; a picture's id over HTTP."""
    panels: PanelCount = 20
    columns: Annotated[int, Field(ge=1, le=36)] | None = None
    """Of the grid within `margins`. By default as in ggplot2's facet_wrap."""
    margins: Margins | None = None
    """Top, right, bottom and left, around an even grid that is numbered row by row.

    Without these or `rectangles`, the panels are looked for in the picture.
    """
    rectangles: Annotated[list[Area], Field(min_length=2, max_length=36)] | None = None
    """In place of a grid: each panel's left, top, width and height, panel 1 first."""
    size: Size = (1, 1)
    """The picture's width and height in the unit of `margins` and `rectangles`."""
    # Left out when unset, so that a definition without it keeps its digest.
    facts: Annotated[StatedFacts | None, Field(exclude_if=lambda facts: facts is None)] = None

    @model_validator(mode="before")
    @classmethod
    def _count_rectangles(cls, fields: Any) -> Any:
        match fields:
            case {"rectangles": list(rectangles)} if 2 <= len(rectangles) <= 36:
                return {"panels": len(rectangles), **fields}
        return fields

    @model_validator(mode="after")
    def _panels_fit(self) -> Self:
        self.check_data_panels(self.panels)
        if self.rectangles and (self.columns or self.margins):
            raise InputError("replace the grid; leave out columns and margins", "rectangles")
        if self.rectangles and len(self.rectangles) != self.panels:
            raise InputError(f"there are {len(self.rectangles)} rectangles", "panels")
        if (self.columns or 0) > self.panels:
            raise InputError(f"there are only {self.panels} panels", "columns")
        width, height = self.size
        if any(
            min(w, h) <= 0 or x + w > 1.005 * width or y + h > 1.005 * height
            for x, y, w, h in self._boxes()
        ):
            raise InputError(
                f"do not fit in {width:g} × {height:g}; write shares of the picture, or give its"
                " width and height in your unit as `size`",
                "rectangles" if self.rectangles else "margins",
            )
        for (i, first), (j, second) in combinations(enumerate(self.rectangles or (), 1), 2):
            if _overlap(first, second):
                raise InputError(
                    f"panels {i} and {j} overlap; write left, top, width and height", "rectangles"
                )
        return self

    def check(self, inputs: Inputs, tryouts: Tryouts) -> Outline:
        self.layout(inputs)
        return Outline(self.panels, data_key=self.image, nulls_key=None)

    def draw(self, inputs: Inputs, seed: int, variant: int = 0) -> Lineup:
        return replace(self.without_png(inputs), png=inputs.picture(self.image))

    def without_png(self, inputs: Inputs) -> Lineup:
        facts = Facts(**self.facts.model_dump()) if self.facts else SUPPLIED
        return Lineup(b"", self.layout(inputs), self.data_panels, facts, self.targets)

    def layout(self, inputs: Inputs) -> Layout:
        with within("image"):
            layout = inputs.layout(self.image)
            if self.margins or self.rectangles:
                layout = self._given_layout(layout.width, layout.height)
        if layout.rectangles and len(layout.rectangles) != self.panels:
            raise InputError(
                f"is {self.panels}, but the picture shows {len(layout.rectangles)} numbered panels;"
                " set it to that, or give `rectangles`",
                "panels",
            )
        return layout

    def loose_panels(self, inputs: Inputs, seed: int, nulls: int) -> LoosePanels:
        lineup = self.draw(inputs, seed)
        return LoosePanels(cut_out(lineup.png, lineup.layout), lineup.data_panels)

    def _boxes(self) -> list[Box]:
        if self.rectangles:
            return self.rectangles
        columns = self.columns or (3 if self.panels == 3 else math.ceil(math.sqrt(self.panels)))
        top, right, bottom, left = self.margins or (0, 0, 0, 0)
        width = (self.size[0] - left - right) / columns
        height = (self.size[1] - top - bottom) / math.ceil(self.panels / columns)
        cells = (divmod(panel, columns) for panel in range(self.panels))
        return [(left + column * width, top + row * height, width, height) for row, column in cells]

    def _given_layout(self, width: int, height: int) -> Layout:
        rectangles = []
        for x, y, w, h in self._boxes():
            left, right = (min(round(at * width / self.size[0]), width) for at in (x, x + w))
            top, bottom = (min(round(at * height / self.size[1]), height) for at in (y, y + h))
            if min(right - left, bottom - top) < MIN_PANEL_PIXELS:
                raise InputError(f"at {width} × {height} pixels, a panel is too small to see")
            rectangles.append(Rectangle(x=left, y=top, width=right - left, height=bottom - top))
        return Layout(width=width, height=height, rectangles=rectangles)


def notes_on_panels(specs: Iterable[LineupSpec], inputs: Inputs) -> list[str]:
    """Which finished images cannot be clicked on."""
    unplaced: dict[int, list[str]] = {}
    for spec in specs:
        if isinstance(spec, ImageLineup) and not spec.layout(inputs).rectangles:
            unplaced.setdefault(spec.panels, []).append(repr(spec.name))
    return [
        f"the panels of {first_few(names, 10)} were not found for certain, so observers answer with"
        f" buttons numbered 1 to {panels}. If that is not the number of panels, set `panels`."
        " To let observers click on the picture, give `margins` or `rectangles`."
        for panels, names in unplaced.items()
    ]


def _overlap(a: Box, b: Box) -> bool:
    """By more than careless measuring would explain."""
    return all(
        min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - max(a[axis], b[axis])
        > 0.1 * min(a[axis + 2], b[axis + 2])
        for axis in (0, 1)
    )
