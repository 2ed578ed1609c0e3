"""Tells the kinds of lineup apart by the field that only one of them has."""

from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import Discriminator, Tag

from oddplot.lineups.base import LineupSpec
from oddplot.lineups.finished_image import ImageLineup
from oddplot.lineups.generated import GeneratedLineup
from oddplot.lineups.panel_data import PanelDataLineup
from oddplot.lineups.panel_images import PanelImagesLineup
from oddplot.lineups.simulated import SimulatedLineup

# The first whose marker an entry has is its kind. A simulated lineup may have `nulls` too.
KINDS: tuple[type[LineupSpec], ...] = (
    ImageLineup,
    PanelDataLineup,
    PanelImagesLineup,
    SimulatedLineup,
    GeneratedLineup,
)


def _kind(entry: Any) -> str:
    if isinstance(entry, LineupSpec):
        return type(entry).__name__
    given = entry if isinstance(entry, dict) else {}
    return next((kind for kind in KINDS if kind.marker in given), GeneratedLineup).__name__


if TYPE_CHECKING:
    AnyLineup = LineupSpec
else:
    _tagged = tuple(Annotated[kind, Tag(kind.__name__)] for kind in KINDS)
    AnyLineup = Annotated[Union[_tagged], Discriminator(_kind)]  # noqa: UP007
