"""What the models worker has fitted. All of it can be fitted again from the responses."""

from sqlalchemy import DateTime, Table, Text

from oddplot.store.schema.base import metadata, owner, required

models = Table(
    "models",
    metadata,
    owner("experiment_id", "experiments.id", primary_key=True),
    # JSON, kept as text: it is only ever read whole, and can run to megabytes.
    required("document", Text),
    # The moment at which the responses were read, and a digest of how they stood then.
    required("as_of", DateTime(timezone=True)),
    required("fingerprint", Text),
)
