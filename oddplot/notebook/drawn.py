"""A lineup as the analyst holds it: its image, its rows and its answer."""

import io
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd
from PIL import Image

from oddplot.errors import InputError
from oddplot.layout import Layout
from oddplot.lineups.base import Inputs, Lineup, LineupSpec, LoosePanels, Outline
from oddplot.lineups.likeness import Likeness
from oddplot.notebook.frames import File, long_table
from oddplot.panel_numbers import panel_numbers
from oddplot.stats.lineup import Facts


@dataclass(frozen=True, repr=False)
class Guess:
    """True if it found the data. Displays as what that means."""

    correct: bool
    p_value: float | None
    """None for a Rorschach lineup, which tests nothing."""
    meaning: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.meaning


@dataclass(frozen=True)
class Origin:
    """What a study needs to know of a lineup that it gets as an image."""

    spec: LineupSpec
    outline: Outline
    likeness: Callable[[], Likeness]
    """Worked out when a study asks, which for most lineups is never."""


def facts_of(spec: LineupSpec, inputs: Inputs, seed: int) -> Facts:
    """By drawing the lineup again, as keeping its nulls until then would take much memory."""
    return spec.draw(inputs, seed).facts


def save_image(png: bytes, path: File) -> None:
    """In the format that the file's name asks for."""
    if (suffix := Path(path).suffix.lower()) in ("", ".png"):
        Path(path).write_bytes(png)
    elif Image.registered_extensions().get(suffix) in Image.SAVE:
        Image.open(io.BytesIO(png)).convert("RGB").save(path, quality=95)
    else:
        raise InputError(f"an image cannot be saved as {suffix}; use .png, .pdf or .tiff", "path")


@dataclass(frozen=True)
class DrawnLineup:
    """Displays as its image. Nothing that it prints tells the answer."""

    name: str
    seed: int = field(repr=False)
    """Draws the same lineup again."""
    _drawn: Lineup = field(repr=False)
    _facts: Callable[[], Facts] = field(repr=False, compare=False)
    _frames: Callable[[], list[pd.DataFrame]] | None = field(repr=False, compare=False)
    origin: Origin = field(repr=False, compare=False)
    loose_panels: Callable[[int], LoosePanels] = field(repr=False, compare=False)
    """For `judge`: the same data among so many nulls."""

    @property
    def png(self) -> bytes:
        return self._drawn.png

    @property
    def layout(self) -> Layout:
        """Where each panel is in the image."""
        return self._drawn.layout

    @cached_property
    def facts(self) -> Facts:
        """Whether the nulls are exact, the classical test, the difficulty and the rows dropped."""
        return self._facts()

    def data(self) -> pd.DataFrame:
        """Every panel's rows, with the panel's number in `.sample`."""
        if self._frames is None:
            raise InputError("only a lineup made by `lineup` or `rorschach` keeps its rows")
        return long_table(self._frames())

    def reveal(self) -> list[int]:
        """The data panel's number, in a list: empty for a Rorschach lineup."""
        return list(self._drawn.data_panels)

    def guess(self, *panels: int) -> Guess:
        """Whether the panel, or one of the panels, that looks most different holds the data."""
        try:
            picks = panel_numbers(panels)
        except ValueError as error:
            raise InputError(f"the guess {error}") from None
        count, data = self.origin.outline.panels, self.reveal()
        if not picks or max(picks) > count:
            raise InputError(f"guess a panel from 1 to {count}")
        if not data:
            return Guess(False, None, "Every panel here is a null: what stood out is chance.")
        if not (found := sorted(set(picks) & set(data))):
            which = f"Panel {picks[0]} is a null" if len(picks) == 1 else "Those panels are nulls"
            return Guess(False, 1.0, f"{which}. That is no evidence against the null hypothesis.")
        p = 1 - math.comb(count - len(data), len(picks)) / math.comb(count, len(picks))
        return Guess(
            True,
            round(p, 12),
            f"Panel {found[0]} is the data. If the null hypothesis held, you would find it with a"
            f" chance of {p:.2g}. That is the p-value, provided that this was your first guess and"
            " you had not seen the data.",
        )

    def save(self, path: File) -> None:
        save_image(self.png, path)

    def _repr_png_(self) -> bytes:
        return self.png
