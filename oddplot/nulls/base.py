"""What every null generator does."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd

from oddplot.panels import Panels
from oddplot.spec import Spec


class NullGenerator(Spec, ABC):
    @abstractmethod
    def columns(self, frame: pd.DataFrame) -> list[str]:
        """The columns that it reads; an InputError if one is missing."""

    @abstractmethod
    def generate(self, frame: pd.DataFrame, nulls: int, rng: np.random.Generator) -> Panels:
        """The data as panel 0, followed by `nulls` null panels."""
