"""Tells the kinds of lineup apart by the field that only one of them has."""

import importlib
import pkgutil
from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import Discriminator, Tag

from oddplot import lineups
from oddplot.lineups.base import LineupSpec
from oddplot.lineups.generated import GeneratedLineup

KINDS = {
    kind.marker: kind
    for module in pkgutil.iter_modules(lineups.__path__)
    if module.name != "kinds"
    for kind in vars(importlib.import_module(f"oddplot.lineups.{module.name}")).values()
    if isinstance(kind, type) and issubclass(kind, LineupSpec) and "marker" in vars(kind)
}


def _kind(entry: Any) -> str:
    if isinstance(entry, LineupSpec):
        return type(entry).__name__
    given = entry if isinstance(entry, dict) else {}
    others = (kind for marker, kind in KINDS.items() if marker in given and marker != "nulls")
    return next(others, GeneratedLineup).__name__


if TYPE_CHECKING:
    AnyLineup = LineupSpec
else:
    _tagged = tuple(Annotated[kind, Tag(kind.__name__)] for kind in KINDS.values())
    AnyLineup = Annotated[Union[_tagged], Discriminator(_kind)]  # noqa: UP007
