"""A lineup of separate pictures, which we shuffle and number."""

import io
from collections import Counter
from typing import Annotated, Any, Self

from PIL import Image
from pydantic import BeforeValidator, Field, model_validator

from oddplot.errors import InputError, LimitError, within
from oddplot.layout import Layout
from oddplot.lineups.base import Inputs, Lineup, LoosePanels, Outline, Tryouts, random_stream
from oddplot.lineups.supplied import SUPPLIED, SuppliedLineup
from oddplot.plots import Canvas, arrange
from oddplot.spec import Label, Spec

MAX_PIXELS_IN_ALL = 200_000_000


def _listed(written: Any) -> Any:
    return [] if written is None else [written] if isinstance(written, str) else written


PictureList = Annotated[
    list[Label], BeforeValidator(_listed, json_schema_input_type=list[Label] | Label | None)
]


class PanelPictures(Spec):
    """Paths in a definition file; pictures' ids over HTTP."""

    data: PictureList = Field(default_factory=list)
    """One picture or several. With none, this is a Rorschach lineup."""
    nulls: PictureList

    @model_validator(mode="after")
    def _make_a_lineup(self) -> Self:
        if not self.nulls or not 2 <= len(self.all) <= 36:
            raise ValueError(
                f"has {len(self.data)} of data and {len(self.nulls)} of nulls; a lineup takes 2 to"
                " 36 pictures, nulls among them"
            )
        return self

    @property
    def all(self) -> list[str]:
        return [*self.data, *self.nulls]


class PanelImagesLineup(SuppliedLineup):
    marker = "panel_images"

    panel_images: PanelPictures
    canvas: Canvas = Canvas()

    def data_panel_count(self) -> int:
        return len(self.panel_images.data)

    def check(self, inputs: Inputs, tryouts: Tryouts) -> Outline:
        for field in ("axes", "legend"):
            if getattr(self.canvas, field):
                raise InputError("cannot be added to pictures; leave it out", f"canvas.{field}")
        with within("panel_images"):
            _check_sizes([inputs.layout(reference) for reference in self.panel_images.all])
        data = sorted(self.panel_images.data or self.panel_images.nulls)
        return Outline(len(self.panel_images.all), data_key=" ".join(data), nulls_key=None)

    def draw(self, inputs: Inputs, seed: int, variant: int = 0) -> Lineup:
        pictures = self._pictures(inputs)
        order = random_stream(seed, "lineup", self.name).permutation(len(pictures))
        png, layout = arrange([pictures[i] for i in order], self.canvas)
        data_panels = (panel for panel, i in enumerate(order, 1) if i < self.data_panel_count())
        return Lineup(png, layout, tuple(data_panels), SUPPLIED)

    def loose_panels(self, inputs: Inputs, seed: int, nulls: int) -> LoosePanels:
        return LoosePanels(self._pictures(inputs), tuple(range(1, 1 + self.data_panel_count())))

    def _pictures(self, inputs: Inputs) -> list[Image.Image]:
        return [Image.open(io.BytesIO(inputs.picture(one))) for one in self.panel_images.all]


def _check_sizes(layouts: list[Layout]) -> None:
    sizes = Counter((layout.width, layout.height) for layout in layouts)
    if len(sizes) > 1:
        found = ", ".join(f"{n} of {w} × {h}" for (w, h), n in sizes.most_common(5))
        raise InputError(
            f"the pictures differ in size ({found}), which can give the data away;"
            " save them all alike"
        )
    if sum(layout.width * layout.height for layout in layouts) > MAX_PIXELS_IN_ALL:
        raise LimitError(f"have over {MAX_PIXELS_IN_ALL:,} pixels in all; save them smaller")
