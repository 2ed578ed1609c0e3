"""Bring a database up to date: Alembic for the tables, then the SQL that holds no data."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select, text

from oddplot.store.database import transaction
from oddplot.store.schema.base import DOCUMENT_VERSION

_ANALYSE_AGAIN = text("""
    select enqueue(id, 'analysis') from experiments
    where id in (
        select experiment_id from lineups l join results r on r.lineup_id = l.id
        where r.version < :version or r.gist is null
    )
""").bindparams(version=DOCUMENT_VERSION)


def migrate() -> None:
    """Safe to repeat, and to run from several machines at once."""
    with transaction() as db:
        migrate_within(db)


def migrate_within(db: Connection) -> None:
    upgrade_tables(db, "head")
    for script in sorted(Path(__file__).parent.glob("sql/*.sql")):
        db.connection.cursor().execute(script.read_text("utf-8"))
    db.execute(_ANALYSE_AGAIN)


def upgrade_tables(db: Connection, revision: str) -> None:
    db.execute(select(func.pg_advisory_xact_lock(0, 0)))
    command.upgrade(alembic_config(db), revision)


def known_revisions() -> set[str]:
    scripts = ScriptDirectory.from_config(alembic_config())
    return {script.revision for script in scripts.walk_revisions()}


def alembic_config(db: Connection | None = None) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "oddplot.store:migrations")
    return config
