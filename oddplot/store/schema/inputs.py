"""What researchers upload. An id is a digest of the content."""

from sqlalchemy import Column, LargeBinary, Table, Text
from sqlalchemy.dialects.postgresql import JSON

from oddplot.store.schema.base import metadata, required, stamp

datasets = Table(
    "datasets",
    metadata,
    Column("id", Text, primary_key=True),
    required("parquet", LargeBinary),
    required("summary", JSON),
    stamp("created_at"),
)

pictures = Table(
    "pictures",
    metadata,
    Column("id", Text, primary_key=True),
    required("png", LargeBinary),
    stamp("created_at"),
)
