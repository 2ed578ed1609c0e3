"""Inputs that are neither in files nor on a server."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Never

import pandas as pd

from oddplot.errors import InputError


@dataclass(frozen=True)
class TablesInMemory:
    tables: Mapping[str, pd.DataFrame]

    def table(self, reference: str) -> pd.DataFrame:
        if reference not in self.tables:
            raise InputError(f"no table {reference!r}")
        return self.tables[reference]

    def picture(self, reference: str) -> Never:
        raise InputError(f"no picture {reference!r}")

    layout = picture
