"""Visual inference with lineups.

>>> import oddplot
>>> shown = oddplot.lineup(
...     "trees.csv", {"type": "lm", "formula": "Volume ~ Girth"}, {"type": "residual"}
... )
>>> shown.reveal()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from oddplot.errors import InputError

if TYPE_CHECKING:
    from oddplot.notebook import DrawnLineup, analyze, lineup, render, rorschach

__all__ = ["DrawnLineup", "InputError", "analyze", "lineup", "render", "rorschach"]


def __getattr__(name: str) -> object:
    """The scientific libraries load at first use, so that commands and services start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'oddplot' has no attribute {name!r}")
    return getattr(import_module("oddplot.notebook"), name)


def __dir__() -> list[str]:
    return __all__
