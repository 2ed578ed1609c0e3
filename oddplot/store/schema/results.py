"""What the analysis workers have computed. All of it can be computed again from the responses."""

from sqlalchemy import BigInteger, Column, DateTime, Table, Text
from sqlalchemy.dialects.postgresql import JSON

from oddplot.store.schema.base import document_version, metadata, owner, required, stamp

results = Table(
    "results",
    metadata,
    owner("lineup_id", "lineups.id", primary_key=True),
    # The lineup's picks as of this `coverage.revision`; its responses are not read until it moves.
    required("revision", BigInteger),
    required("tally", JSON),
    required("result", JSON),
    stamp("computed_at"),
    document_version(),
    # What the report's summary needs of the result.
    Column("gist", Text),
)

models = Table(
    "models",
    metadata,
    owner("experiment_id", "experiments.id", primary_key=True),
    # JSON, kept as text: it is only ever read whole, and can run to megabytes.
    required("document", Text),
    # The moment at which the responses were read, and a digest of how they stood then.
    required("as_of", DateTime(timezone=True)),
    required("fingerprint", Text),
    document_version(),
    # The same without its long lists, for the live report.
    required("abridged", Text),
)

# Each lineup's part of those lists.
lineup_models = Table(
    "lineup_models",
    metadata,
    owner("experiment_id", "models.experiment_id", primary_key=True),
    Column("lineup", Text, primary_key=True),
    required("document", Text),
)
