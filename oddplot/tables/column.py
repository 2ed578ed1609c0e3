"""A column of text, held as its distinct values so that each is judged only once."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.tables.grid import joined, starts, trim
from oddplot.tables.summary import name_rows, quoted

TEXT = pd.StringDtype("pyarrow", np.nan)
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


@dataclass(frozen=True)
class Column:
    """A mask, wherever one is taken or returned, has an entry for each distinct value."""

    name: str
    values: pa.StringArray
    """In order of first appearance."""
    codes: np.ndarray
    """Each cell's place in `values`; -1 where it is missing."""
    rows: np.ndarray

    @classmethod
    def of(
        cls, name: str, cells: pa.ChunkedArray, rows: np.ndarray, *, padded: bool = False
    ) -> Self:
        """The cells lose their padding, unless `padded`."""
        encoded = cells.dictionary_encode().combine_chunks()
        column = cls(name, encoded.dictionary, encoded.indices.to_numpy(), rows)
        if not padded and not (bare := trim(column.values)).equals(column.values):
            column = column.respelled(bare)
        return column.without([""])

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    @cached_property
    def characters(self) -> bytes:
        return joined(self.values)

    def has_any(self, characters: str) -> bool:
        return any(character.encode() in self.characters for character in characters)

    def shapes(self) -> Column:
        """The values as the cells of a column, in lower case and with 0 for every digit."""
        text = pa.py_buffer(self.characters.lower().translate(_DIGITS_AS_ZEROS))
        offsets = pa.py_buffer(starts(self.values) - starts(self.values)[0])
        encoded = pa.StringArray.from_buffers(len(self.values), offsets, text).dictionary_encode()
        return Column(self.name, encoded.dictionary, encoded.indices.to_numpy(), self.rows[:0])

    def matches(self, pattern: str) -> np.ndarray:
        return as_mask(pc.match_substring_regex(self.values, f"^(?:{pattern})$"))

    def among(self, values: Collection[str]) -> np.ndarray:
        return as_mask(pc.is_in(self.values, pa.array(list(values), pa.string())))

    def mostly(self, mask: np.ndarray) -> bool:
        """Of the cells, or of the distinct values: one placeholder may fill most cells."""
        return bool(2 * self.counts[mask].sum() >= self.counts.sum() or mask.mean() > 0.5)

    def without(self, values: Collection[str]) -> Self:
        """With these values made missing."""
        if (kept := ~self.among(values)).all():
            return self
        places = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)
        return replace(self, values=self.values.filter(kept), codes=self.spread(places, -1))

    def respelled(self, values: pa.StringArray) -> Self:
        """With each value replaced; those that become equal become one."""
        encoded = values.dictionary_encode()
        codes = self.spread(encoded.indices.to_numpy(), -1)
        return replace(self, values=encoded.dictionary, codes=codes)

    def spread(self, per_value: np.ndarray, missing: Any) -> np.ndarray:
        """From an entry for each distinct value to one for each cell."""
        cells: np.ndarray = np.append(per_value, np.array(missing, per_value.dtype))[self.codes]
        return cells

    def cells(self) -> pa.ChunkedArray:
        values = pa.concat_arrays([pa.array([""]), self.values])
        return pa.chunked_array([values.take(self.codes + 1)])

    def text(self) -> pd.arrays.ArrowStringArray:
        places = pa.array(self.codes, mask=missing if (missing := self.codes < 0).any() else None)
        cells = self.values.cast(pa.large_string()).take(places)
        return pd.arrays.ArrowStringArray(cells, dtype=TEXT)  # type: ignore[call-arg]

    def rows_with(self, mask: np.ndarray) -> np.ndarray:
        rows: np.ndarray = self.rows[self.spread(mask, False)]
        return rows

    def first(self, mask: np.ndarray) -> str:
        return str(self.values[int(mask.argmax())])

    def cite(self, mask: np.ndarray) -> str:
        """The start of a message about the first of these values."""
        row = self.rows_with(mask)[0]
        return f"row {row} has {quoted(self.first(mask))} in column {self.name!r}"

    def read_as(self, mask: np.ndarray, meaning: object) -> str:
        """A note that gives the first of these values, and its meaning, as an example."""
        example = f"{quoted(self.first(mask))} as {meaning}"
        return f"column {self.name!r}: read {example}, and the others likewise"

    def odd_ones_out(self, mask: np.ndarray, kind: str) -> str:
        """The message for cells that are not of the kind that the rest of the column is."""
        rows = self.rows_with(mask)
        others = f" (see also {name_rows(rows[1:])})" if len(rows) > 1 else ""
        header = (
            f", header_row={rows[0]} if it names the columns" if rows[0] == self.rows[0] else ""
        )
        return (
            f"{self.cite(mask)}, which otherwise holds {kind}{others}; correct it, or set "
            f"missing={quoted(self.first(mask))} if it means missing, skip_rows={rows[0]} if the "
            f"row is not data{header}, or text_columns={self.name!r} to keep the column as text"
        )


def distinct(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's place among a column's different texts, and those. A missing one is empty."""
    texts = pa.chunked_array(cells if cells.dtype == TEXT else cells.astype(TEXT))
    encoded = texts.dictionary_encode("encode").combine_chunks()
    return encoded.indices.to_numpy(), [text or "" for text in encoded.dictionary.to_pylist()]


def as_mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.asarray(flags, dtype=bool)
