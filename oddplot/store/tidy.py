"""A query with named columns, whose rows come as Arrow batches."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import adbc_driver_postgresql
import pyarrow as pa
import sqlalchemy as sa
from adbc_driver_manager import AdbcConnection, AdbcDatabase, AdbcStatement, Error, OperationalError
from adbc_driver_postgresql import StatementOptions
from pydantic_core import to_json
from sqlalchemy.dialects.postgresql import JSONB

BATCH_BYTES = 2**21

type Column = sa.ColumnElement[Any]

_ARROW_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    datetime: pa.timestamp("us", "UTC"),
    list: pa.list_(pa.int16()),
}
SQL_TYPES: dict[pa.DataType, sa.types.TypeEngine[Any]] = {
    pa.string(): sa.Text(),
    pa.int64(): sa.BigInteger(),
    pa.float64(): sa.Double(),
    pa.bool_(): sa.Boolean(),
}


class Lookup(sa.Cast[Any]):
    """A column whose values Python holds: for each row, the one of `cells` at `place`, from 0."""

    inherit_cache = True

    def __init__(self, cells: pa.Array, place: Column) -> None:
        listed = sa.literal(to_json(cells.to_pylist()).decode()).cast(JSONB)
        super().__init__(listed.op("->>")(place.self_group()), SQL_TYPES[cells.type])
        self.cells, self.place = cells, place


@dataclass(frozen=True)
class Tidy:
    db: sa.Connection
    source: sa.Select[*tuple[Any, ...]]
    """The rows and their order."""
    columns: Mapping[str, Column]
    """Names are users' text, so they stay here and never reach SQL."""

    @property
    def query(self) -> sa.Select[*tuple[Any, ...]]:
        return self._selecting(self.columns.values())

    def _selecting(self, columns: Iterable[Column]) -> sa.Select[*tuple[Any, ...]]:
        numbered = (column.label(f"c{n}") for n, column in enumerate(columns))
        return self.source.with_only_columns(*numbered, maintain_column_froms=True)

    @contextmanager
    def read(self) -> Iterator[pa.RecordBatchReader]:
        """All rows as `db` sees them, in constant memory.

        ADBC decodes PostgreSQL's binary rows without the interpreter's lock, so other requests go
        on. It needs a connection of its own, which borrows the snapshot of ours.
        """
        moment = self.db.scalar(sa.select(sa.func.pg_export_snapshot()))
        # Of lookups, which may be most of the columns, PostgreSQL need send only the place.
        sent = dict.fromkeys(c.place if isinstance(c, Lookup) else c for c in self.columns.values())
        compiled = self._selecting(sent).compile(self.db)
        sql = self.db.connection.cursor().mogrify(str(compiled), compiled.params)
        schema = pa.schema({k: _ARROW_TYPES[c.type.python_type] for k, c in self.columns.items()})

        def whole(batch: pa.RecordBatch) -> pa.RecordBatch:
            of = dict(zip(sent, batch.columns, strict=True))
            cells = [
                column.cells.take(of[column.place]) if isinstance(column, Lookup) else of[column]
                for column in self.columns.values()
            ]
            return pa.record_batch(cells, schema.names).cast(schema)

        address = self.db.engine.url.set(drivername="postgresql").render_as_string(False)
        with _statement(address) as statement:
            # A change to a table waits for our connection, and this one would wait behind it for
            # ever: PostgreSQL cannot see that ours waits for this one.
            statement.set_sql_query(
                f"begin isolation level repeatable read; set transaction snapshot '{moment}';"
                "set local lock_timeout = '2s'"
            )
            statement.execute_update()
            statement.set_options(**{StatementOptions.BATCH_SIZE_HINT_BYTES.value: BATCH_BYTES})
            statement.set_sql_query(sql.decode())
            with pa.RecordBatchReader.from_stream(statement.execute_query()[0]) as batches:
                yield pa.RecordBatchReader.from_batches(schema, map(whole, batches))


@cache
def _database(address: str) -> AdbcDatabase:
    """It holds no connection, only PostgreSQL's types, which take 50 ms to read."""
    database: AdbcDatabase = adbc_driver_postgresql.connect(address)
    return database


@contextmanager
def _statement(address: str) -> Iterator[AdbcStatement]:
    """A lost connection is an OSError, as Arrow makes it once the rows are flowing."""
    try:
        with AdbcConnection(_database(address)) as link, AdbcStatement(link) as statement:
            yield statement
    except Error as error:
        # Out of resources, locked, and shut down.
        passing = (error.sqlstate or "").startswith(("53", "55P03", "57"))
        if passing or isinstance(error, OperationalError):
            raise ConnectionError(str(error)) from error
        raise
