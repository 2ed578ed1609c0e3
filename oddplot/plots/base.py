"""What every plot type does."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from oddplot.panels import Floats, Panels
from oddplot.spec import Spec


@dataclass(frozen=True)
class Scene:
    """The marks of every panel, in data units."""

    count: int
    x: Floats
    y: Floats


class Plot(Spec, ABC):
    @abstractmethod
    def columns(self) -> dict[str, str]:
        """The data's columns that it reads, by the field that names each."""

    @abstractmethod
    def scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        """Compute the marks. It is never told which panel holds the data."""
