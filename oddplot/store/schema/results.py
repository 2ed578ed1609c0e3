"""What the analysis worker has computed. All of it can be computed again from the responses."""

from sqlalchemy import BigInteger, Column, Integer, Table
from sqlalchemy.dialects.postgresql import JSON

from oddplot.store.schema.base import metadata, owner, required, stamp

results = Table(
    "results",
    metadata,
    owner("lineup_id", "lineups.id", primary_key=True),
    # The lineup's picks as of this `coverage.revision`; its responses are not read until it moves.
    required("revision", BigInteger),
    required("tally", JSON),
    # The turn that a response excluded by hand would have had.
    Column("excluded_turn", Integer),
    required("result", JSON),
    stamp("computed_at"),
)
