"""The machine observer's test, from Python."""

import base64
import html
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from oddplot.errors import InputError
from oddplot.lineups.base import secret_seed
from oddplot.machine.picture import Picture
from oddplot.machine.verdict import NULLS, judge_panels
from oddplot.notebook.drawn import DrawnLineup, save_image
from oddplot.notebook.frames import File
from oddplot.notebook.lineups import tell_of_dropped_rows
from oddplot.notebook.recipe import DataArgument, NullsArgument, PlotArgument, Recipe


@dataclass(frozen=True, repr=False)
class Judgement:
    """Displays as its sentence and its picture, which shows the data."""

    p_value: float
    nulls: int
    """How many null panels the data were ranked among."""
    finding: str | None
    """What stood out, such as "a bend". None if the data did not stand out."""
    sentence: str
    seed: int
    """Gives the same judgement again."""
    _picture: Picture = field(compare=False)

    @property
    def png(self) -> bytes:
        """A typical null, the data, and where they differ if anything stood out."""
        return self._picture.png()

    def save(self, path: File) -> None:
        save_image(self.png, path)

    def __repr__(self) -> str:
        return self.sentence

    def _repr_html_(self) -> str:
        source = f"data:image/png;base64,{base64.b64encode(self.png).decode()}"
        image = f'<img alt="The data beside a typical null" src="{source}">'
        return f"<p>{html.escape(self.sentence)}</p>{image}"


def judge(
    data: DataArgument | DrawnLineup,
    nulls: NullsArgument = None,
    plot: PlotArgument = None,
    count: int = NULLS,
    seed: int | None = None,
    **fields: Any,
) -> Judgement:
    """Test whether a plot of the data looks odd among `count` plots of nulls, with no crowd.

    It takes the arguments of `lineup`, or else a lineup that `lineup` or `render` has drawn.
    """
    if isinstance(data, DrawnLineup):
        if fields or any(given is not None for given in (nulls, plot, seed)):
            raise InputError("a drawn lineup has its own nulls, plot and seed; give only `count`")
        seed, panels_among = data.seed, data.loose_panels
    else:
        recipe = Recipe.of(data, nulls, plot, **fields)
        seed = secret_seed() if seed is None else int(seed)
        panels_among = partial(recipe.loose_panels, seed)
        tell_of_dropped_rows([recipe.origin])
    verdict, picture = judge_panels(panels_among, count)
    if picture is None:
        raise InputError(f"the lineup cannot be judged. {verdict.sentence}")
    return Judgement(**verdict.model_dump(), seed=seed, _picture=picture)
