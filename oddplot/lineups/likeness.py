"""What an observer could recognise of one lineup's data in another."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.util import hash_array

from oddplot.panels import Column, complete_rows


class Likeness(NamedTuple):
    """Each member is the `outlook` of some columns."""

    hidden: frozenset[str] = frozenset()
    """What sets the data panel apart from the nulls."""
    shown: frozenset[str] = frozenset()
    """What else can be learnt of the data, such as the places of points whose colours vary."""


def outlook(table: pd.DataFrame, names: Iterable[str], *, in_order: bool = False) -> str:
    """Equal for columns that look alike in a plot, whatever their names, order and units."""
    rows = complete_rows(table, names)
    columns = [Column.of(series).values[0] for _, series in rows.items()]
    mixed = np.arange(len(rows), dtype=np.uint64) * np.uint64(in_order)
    for values in columns:
        scaled = values / 4
        scaled -= scaled.min()
        # The factor is irrational so that no written number falls on an edge of the rounding.
        hashed = hash_array(np.rint(scaled / (scaled.max() or 1) * np.pi * 1e6) + 1)
        # Sums do not depend on the order of the rows or of the columns.
        mixed += hash_array(hashed ^ hashed.sum())
    return f"{len(rows)} {hash_array(mixed).sum()}"
