"""The data of all a lineup's panels: what null generators make and plots draw."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddplot.errors import InputError, within
from oddplot.tables import find_column
from oddplot.tables.questions import ask_about

Floats = NDArray[np.float64]
# One of scipy's frozen distributions, which have no public type.
type Distribution = Any

# What a model-based null adds to the data's own columns, under the names of R's broom.
FITTED = ".fitted"
RESIDUAL = ".resid"
STANDARDIZED_RESIDUAL = ".std.resid"
LEVERAGE = ".hat"
MODEL_COLUMNS = (FITTED, RESIDUAL, STANDARDIZED_RESIDUAL, LEVERAGE)
# A mixed model's are named .ranef.group for an intercept, and .ranef.group.x for a slope.
RANDOM_EFFECT = ".ranef"


@dataclass(frozen=True)
class Column:
    """One variable, shaped (panels, rows), or (1, rows) where every panel has the same values.

    Text is held as indices into `levels`. NaN only pads a panel that has fewer rows than another.
    """

    values: Floats
    levels: tuple[str, ...] | None = None
    dates: bool = False
    """If so, the values are days since 1970."""
    groups: NDArray[np.intp] | None = None
    """Each row's group, where a value belongs to a group of rows, as a random effect does."""

    @classmethod
    def of(cls, series: pd.Series) -> Self:
        if pd.api.types.is_datetime64_any_dtype(series):
            days = (series - pd.Timestamp(0)) / pd.Timedelta(days=1)
            return cls(np.asarray(days, np.float64)[None], dates=True)
        if pd.api.types.is_numeric_dtype(series):
            return cls(series.to_numpy(np.float64)[None])
        # Sorted, because the order of first appearance would favour the data panel.
        codes, levels = pd.factorize(series, sort=True)
        return cls(codes.astype(np.float64)[None], tuple(map(str, levels)))

    @property
    def shared(self) -> bool:
        return len(self.values) == 1


@dataclass(frozen=True)
class Panels:
    count: int
    columns: Mapping[str, Column]
    reference: Distribution | None = None
    """The distribution that the nulls were drawn from, where they come from a named family."""

    @classmethod
    def repeating(cls, frame: pd.DataFrame, count: int) -> Self:
        return cls(count, {str(name): Column.of(series) for name, series in frame.items()})

    def with_values(self, values: Mapping[str, Floats]) -> Self:
        """Replace or add columns; a replaced one keeps its kind."""
        changed = {
            name: replace(self.columns.get(name, Column(array)), values=array)
            for name, array in values.items()
        }
        return replace(self, columns={**self.columns, **changed})

    def take(self, order: NDArray[np.intp]) -> Self:
        """The panels at the given indices, in that order."""
        varying = {name: c.values[order] for name, c in self.columns.items() if not c.shared}
        return replace(self.with_values(varying), count=len(order))

    def once_for_each_group(self) -> Self:
        """One row for each group, where all the columns are about those groups."""
        for groups in (c.groups for c in self.columns.values() if c.groups is not None):
            first = np.unique(groups, return_index=True)[1]
            if all((c.values == c.values[:, first[groups]]).all() for c in self.columns.values()):
                kept = {
                    name: replace(column, values=column.values[:, first], groups=None)
                    for name, column in self.columns.items()
                }
                return replace(self, columns=kept)
        return self

    def numbers(self, name: str, field: str) -> Floats:
        """A number column, or an error against the definition's `field` that named it."""
        column = self.columns[name]
        if column.levels is not None:
            raise InputError(f"column {name!r} holds text; choose a number column", field)
        return column.values


def complete_rows(table: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """These columns, without the rows that lack a value in one of them."""
    # By position, which pandas does four times as fast as by name.
    places = {name: place for place, name in enumerate(table.columns.tolist())}
    rows = table.take([places[name] for name in dict.fromkeys(names)], axis=1)
    return rows.dropna() if any(cells.hasnans for _, cells in rows.items()) else rows


def resolve_column(frame: pd.DataFrame, name: str, field: str) -> str:
    """The table's spelling of the column that a definition's `field` names.

    This is the column's first use, so any question about reading it is raised here.
    """
    if (found := find_column(frame.columns, name)) is None:
        known = ", ".join(map(str, frame.columns[:30]))
        raise InputError(f"no column {name!r}; the table has {known}", field)
    with within(field):
        ask_about(frame, [found])
    return found
