"""What every kind of lineup does."""

import hashlib
import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Protocol

import numpy as np
import pandas as pd
from PIL.Image import Image, Resampling
from pydantic import AfterValidator, Field

from oddplot.layout import Layout
from oddplot.lineups.likeness import Likeness
from oddplot.plots.base import Scene
from oddplot.plots.drawing import paint
from oddplot.spec import Label, Spec, Text
from oddplot.stats.lineup import Evaluations, Factors, Facts, Role

# Every JSON reader holds an integer of this size exactly.
SEED_BITS = 53

PanelCount = Annotated[int, Field(ge=2, le=36)]


class Inputs(Protocol):
    """Looks up what a definition refers to: by path in a file, by id on the server.

    An unknown reference is an InputError.
    """

    def table(self, reference: str) -> pd.DataFrame: ...

    def picture(self, reference: str) -> bytes:
        """As PNG."""

    def layout(self, reference: str) -> Layout:
        """A picture's size, and the panels that were found in it."""


@dataclass(frozen=True)
class Lineup:
    """A drawn lineup."""

    png: bytes
    layout: Layout
    data_panels: tuple[int, ...]
    facts: Facts
    targets: dict[str, int] = field(default_factory=dict)
    """The data panels by name, if they have names."""


@dataclass(frozen=True)
class LoosePanels:
    """A lineup's panels with no frames or numbers, and as many of them as a program may want."""

    panels: Scene | Sequence[Image]
    """No pictures, if it is not known where they lie in a finished image."""
    data_panels: tuple[int, ...]
    approximate: bool = False

    @property
    def count(self) -> int:
        return self.panels.count if isinstance(self.panels, Scene) else len(self.panels)

    def pictures(self, side: int, first: int = 0) -> Iterator[Image]:
        """Square and in RGB, from the `first` on."""
        if isinstance(self.panels, Scene):
            return paint(self.panels, (side, side), first=first)
        given = self.panels[first:]
        return (one.convert("RGB").resize((side, side), Resampling.HAMMING) for one in given)


@dataclass(frozen=True)
class Outline:
    """What a study's design needs to know of a lineup before it is drawn."""

    panels: int
    data_key: str
    """What an observer may see only once. `check_lineups` gives alike lineups the same."""
    nulls_key: str | None
    """Equal for lineups that show the same null data; None for supplied lineups."""
    fresh_nulls: bool = False
    rows_dropped: int = 0


@dataclass(frozen=True)
class Tryouts:
    """What checks have worked out so far, which later checks and the drawing need not repeat."""

    seed: int = 0
    room: int = 0
    """For how many images of this seed. A check that can keep its image draws the real one."""
    passed: dict[str, Outline] = field(default_factory=dict)
    """By the lineup's settings."""
    images: dict[str, Lineup] = field(default_factory=dict)
    """By the lineup's name."""

    def image(self, spec: LineupSpec, inputs: Inputs) -> Lineup:
        return self.images.get(spec.name) or spec.draw_image(inputs, self.seed)


def _usable_in_a_path(name: str) -> str:
    if "/" in name or "\\" in name or not name.strip("."):
        raise ValueError("becomes part of file names and addresses, so it cannot hold a slash")
    return name


class LineupSpec(Spec, ABC):
    marker: ClassVar[str]
    """The field that only this kind of lineup has."""

    name: Annotated[Label, AfterValidator(_usable_in_a_path)]
    role: Role = "test"
    factors: Annotated[Factors, Field(max_length=50, fail_fast=True)] = Field(default_factory=dict)
    """Free labels, carried into results and exports."""
    data_key: Label | None = None
    """An observer sees one lineup at most of those that share this key."""
    question: Text | None = None
    """Replaces the study's question for this lineup."""
    evaluations_per_lineup: Evaluations | None = None
    """Replaces the study's K for this lineup."""

    def data_panel_count(self) -> int:
        return int(self.role != "rorschach")

    def expand(self) -> Sequence[LineupSpec]:
        """The single lineups that this entry stands for. Each is a valid entry of its own."""
        return [self]

    def columns_read(self, inputs: Inputs) -> dict[str, set[str]]:
        """For each table's reference, the columns that it reads, as the table spells them."""
        return {}

    def likeness(self, inputs: Inputs) -> Likeness:
        """What ties it to lineups of the same data, besides its outline's data key."""
        return Likeness()

    def settings(self) -> str:
        """Equal for lineups that differ only in their labels and their random numbers."""
        return self.model_dump_json(
            exclude={
                "name",
                "factors",
                "question",
                "data_key",
                "replicate",
                "evaluations_per_lineup",
            }
        )

    @abstractmethod
    def check(self, inputs: Inputs, tryouts: Tryouts) -> Outline:
        """Raise now, naming the field, any InputError that `draw` would raise."""

    @abstractmethod
    def draw(self, inputs: Inputs, seed: int, variant: int = 0) -> Lineup:
        """The same arguments give the same bytes. Only fresh nulls have more than one variant."""

    def draw_image(self, inputs: Inputs, seed: int) -> Lineup:
        """As `draw`, but it may leave out the facts, which take time."""
        return self.draw(inputs, seed)

    @abstractmethod
    def loose_panels(self, inputs: Inputs, seed: int, nulls: int) -> LoosePanels:
        """With up to this many nulls if we make them, and else with those that it came with."""


def secret_seed() -> int:
    return secrets.randbits(SEED_BITS)


def random_stream(seed: int, *purpose: object) -> np.random.Generator:
    """Random numbers that depend on the seed and the purpose alone, not on what else is drawn."""
    digest = hashlib.sha256(json.dumps([seed, *purpose]).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
