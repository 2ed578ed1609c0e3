"""Bring a database up to date: Alembic for the tables, then the SQL that holds no data."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import func, select

from oddplot.store.database import transaction

_HERE = Path(__file__).parent


def migrate() -> None:
    """Safe to repeat, and to run from several machines at once."""
    with transaction() as db:
        db.execute(select(func.pg_advisory_xact_lock(0, 0)))
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", "oddplot.store:migrations")
        command.upgrade(config, "head")
        for script in sorted(_HERE.glob("sql/*.sql")):
            db.connection.cursor().execute(script.read_text("utf-8"))
