"""Stored responses, as the statistics take them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.stats import columns
from oddplot.store.experiments import StoredExperiment
from oddplot.store.responses import stored_lineups, stored_responses
from oddplot.store.tidy import Column, Lookup


def response_frame(experiment: StoredExperiment, **only: str) -> pd.DataFrame:
    """The export as `read_responses` would give it, less the columns that no model reads.

    `only` keeps the rows that have these values. Text is categorical, to save memory.
    """
    rows = stored_responses(experiment, stored_lineups(experiment))
    source = rows.source.where(*(rows.columns[name] == value for name, value in only.items()))
    used = {name: column for name, column in rows.columns.items() if _is_read(name, column)}
    with replace(rows, source=source, columns=used).read() as batches:
        parts = [_compact(part) for part in batches] or [_compact(batches.schema.empty_table())]
    frame = dict(zip(used, map(_series, pa.concat_tables(parts).columns), strict=True))
    # The batches leave holes in the heap that the models' larger arrays cannot fill.
    del parts
    pa.default_memory_pool().release_unused()
    return pd.DataFrame(frame, copy=False)


def _is_read(name: str, column: Column) -> bool:
    if name in (*columns.TRIAL, "detected", "picks_made") or name.startswith(columns.PAGE):
        return False
    return not (isinstance(column, Lookup) and 0 < column.cells.null_count == len(column.cells))


def _compact(rows: pa.RecordBatch | pa.Table) -> pa.Table:
    narrow = {}
    for name, cells in zip(rows.column_names, rows.columns, strict=True):
        if name in ("panels", "turn", "evaluations_wanted"):
            narrow[name] = cells.cast(pa.int32())
        else:
            narrow[name] = cells.dictionary_encode() if cells.type == pa.string() else cells
    return pa.table(narrow)


def _series(cells: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_list(cells.type):
        return pd.Series(as_tuples(cells))
    series: pd.Series = cells.to_pandas()
    if not pa.types.is_dictionary(cells.type):
        return series
    return series.cat.reorder_categories(series.cat.categories.sort_values())


def as_tuples(lists: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Each row's panels as a sorted tuple. Python makes only the few that are distinct."""
    bits = 2.0 ** np.asarray(pc.list_flatten(lists))
    sets = np.bincount(pc.list_parent_indices(lists), bits, len(lists))
    _, firsts, codes = np.unique(sets, return_index=True, return_inverse=True)
    distinct = (tuple(sorted(panels)) for panels in lists.take(firsts).to_pylist())
    return np.asarray(np.fromiter(distinct, object)[codes])
