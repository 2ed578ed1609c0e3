"""Alembic's entry point; `oddplot.store.migrate` hands it the connection."""

from alembic import context

from oddplot.store.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
