"""What the analysis worker has computed. All of it can be computed again from the responses."""

from sqlalchemy import Table
from sqlalchemy.dialects.postgresql import JSON

from oddplot.store.schema.base import metadata, owner, required, stamp

results = Table(
    "results",
    metadata,
    owner("lineup_id", "lineups.id", primary_key=True),
    required("result", JSON),
    stamp("computed_at"),
)
