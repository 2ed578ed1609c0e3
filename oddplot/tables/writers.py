"""Tables as CSV, JSON Lines or Parquet, a batch at a time.

Arrow does the work for each cell, outside the interpreter's lock, so other requests go on.
"""

import io
import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from oddplot.tables.grid import joined
from oddplot.tables.spreadsheet import FORMULA_START, guard


def write_csv(table: pa.RecordBatchReader) -> Iterator[bytes]:
    """UTF-8, with all text quoted, and guarded where a spreadsheet would run it."""
    names = [guard(name) for name in table.schema.names]
    yield _csv(table.schema.empty_table().rename_columns(names), header=True)
    for batch in table:
        yield _csv(pa.table([_csv_values(cells) for cells in batch.columns], names), header=False)


def write_json_lines(table: pa.RecordBatchReader) -> Iterator[bytes]:
    keys = [json.dumps(name) for name in table.schema.names]
    for batch in table:
        parts = []
        for index, (key, cells) in enumerate(zip(keys, batch.columns, strict=True)):
            parts += [f"{',' if index else '{'}{key}:", _json_values(cells).fill_null("null")]
        yield joined(pc.binary_join_element_wise(*parts, "}\n", ""))


def write_parquet(table: pa.RecordBatchReader) -> Iterator[bytes]:
    sink = io.BytesIO()
    with pyarrow.parquet.ParquetWriter(sink, table.schema) as writer:
        for batch in table:
            writer.write_batch(batch)
            yield sink.getvalue()
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()


class Format(NamedTuple):
    media_type: str
    write: Callable[[pa.RecordBatchReader], Iterator[bytes]]


FORMATS = {
    "csv": Format("text/csv", write_csv),
    "jsonl": Format("application/jsonl", write_json_lines),
    "parquet": Format("application/vnd.apache.parquet", write_parquet),
}


def _csv(table: pa.Table, *, header: bool) -> bytes:
    sink = io.BytesIO()
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=header))
    return sink.getvalue()


def _csv_values(cells: pa.Array) -> pa.Array:
    if pa.types.is_boolean(cells.type):
        # R reads Arrow's own `true` as text.
        return pc.if_else(cells, "TRUE", "FALSE")
    if pa.types.is_timestamp(cells.type):
        return _utc_text(cells)
    if not pa.types.is_string(cells.type):
        return cells
    risky = pc.match_substring_regex(cells.unique(), f"^{FORMULA_START}")
    return _each_text(cells, guard) if risky.true_count else cells


def _json_values(cells: pa.Array) -> pa.Array:
    if pa.types.is_timestamp(cells.type):
        text = pc.replace_substring(_utc_text(cells), " ", "T")
        return pc.binary_join_element_wise('"', text, '"', "")
    if pa.types.is_string(cells.type):
        return _each_text(cells, json.dumps)
    return cells.cast(pa.string())


def _utc_text(times: pa.Array) -> pa.Array:
    """Arrow takes ten times as long to write a time that has a zone."""
    return pc.binary_join_element_wise(times.cast(pa.timestamp("us")).cast(pa.string()), "Z", "")


def _each_text(cells: pa.Array, change: Callable[[str], str]) -> pa.Array:
    """Python sees each distinct text once."""
    distinct = cells.dictionary_encode()
    changed = pa.array(map(change, distinct.dictionary.to_pylist()), pa.string())
    return changed.take(distinct.indices)
