"""Parquet files."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from oddplot.errors import InputError
from oddplot.tables.grid import Grid, as_cell
from oddplot.tables.limits import check_shape, check_unpacked
from oddplot.tables.summary import TableSource

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(data: bytes) -> Grid:
    try:
        table = _read(data)
        if _PANDAS_INDEX in table.column_names:
            table = table.select(sorted(table.column_names, key=_PANDAS_INDEX.__ne__))
        columns = [_as_text(column) for column in table.columns]
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
        raise InputError(f"this is not a readable Parquet file ({error}); save it again") from None
    return Grid(
        TableSource(format="parquet"),
        columns,
        rows=np.arange(1, len(table) + 1),
        widths=np.full(len(table), len(columns)),
        names=["" if name == _PANDAS_INDEX else name for name in table.column_names],
        stored_fractions={
            place
            for place, kind in enumerate(table.schema.types)
            if pa.types.is_floating(kind) or pa.types.is_decimal(kind)
        },
    )


def _read(data: bytes) -> pa.Table:
    about = pq.read_metadata(pa.BufferReader(data))
    check_shape(about.num_rows, about.num_columns)
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    parts = [group.column(place) for group in groups for place in range(group.num_columns)]
    check_unpacked(sum(part.total_uncompressed_size for part in parts))
    check_unpacked(8 * sum(part.num_values for part in parts))

    # Repeated text is stored once, so it is measured before it is spelled out.
    paths = [part.path_in_schema for part in parts]
    table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=paths).read(use_threads=False)
    table.validate(full=True)
    check_unpacked(sum(_spelled_size(chunk) for column in table.columns for chunk in column.chunks))
    return table


def _spelled_size(values: pa.Array) -> int:
    if isinstance(values, pa.ListArray | pa.LargeListArray):
        return _spelled_size(values.flatten())
    if isinstance(values, pa.DictionaryArray):
        lengths = pc.binary_length(values.dictionary.cast(pa.large_string()))
        return int(pc.sum(lengths.take(values.indices)).as_py() or 0)
    return int(values.nbytes)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_nested(column.type):
        return pa.chunked_array([map(as_cell, column.to_pylist())], pa.string())
    text = column.cast(pa.string()).fill_null("")
    return pc.utf8_upper(text) if pa.types.is_boolean(column.type) else text
