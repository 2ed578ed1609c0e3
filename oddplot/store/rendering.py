"""What a render job reads and writes."""

import secrets
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, case, exists, select, update
from sqlalchemy.dialects.postgresql import insert

from oddplot.lineups.base import Lineup
from oddplot.store import jobs
from oddplot.store.database import lock_experiment
from oddplot.store.schema.experiments import coverage, experiments, images, lineups


def undrawn(db: Connection, experiment_id: str, batch: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """The batch's lineups that lack images: id, name, spec, seed, drawn and images_wanted."""
    query = (
        select(
            *lineups.c["id", "name", "spec", "images_wanted"], coverage.c.drawn, experiments.c.seed
        )
        .select_from(lineups.join(coverage).join(experiments))
        .where(experiments.c.id == experiment_id, lineups.c.render_batch == batch)
        .where(coverage.c.drawn < lineups.c.images_wanted, experiments.c.state != "failed")
        .order_by(lineups.c.id)
    )
    return db.execute(query).all()


def save_image(
    db: Connection, experiment_id: str, lineup_id: int, variant: int, lineup: Lineup
) -> None:
    """An image that is already stored stays as it is: observers may have seen it."""
    lock_experiment(db, experiment_id)
    next_in_turn = update(coverage).where(
        coverage.c.lineup_id == lineup_id, coverage.c.drawn == variant
    )
    if not db.execute(next_in_turn.values(drawn=variant + 1)).rowcount:
        return
    db.execute(
        insert(images).values(
            lineup_id=lineup_id,
            variant=variant,
            address=secrets.token_hex(16),
            data_panels=list(lineup.data_panels),
            layout=lineup.layout.model_dump(),
            png=lineup.png,
        )
    )
    if variant == 0:
        facts = lineup.facts.model_dump(mode="json")
        db.execute(update(lineups).where(lineups.c.id == lineup_id).values(facts=facts))


def open_when_drawn(db: Connection, experiment_id: str) -> None:
    lock_experiment(db, experiment_id)
    waiting = exists().where(
        lineups.c.experiment_id == experiment_id,
        coverage.c.lineup_id == lineups.c.id,
        coverage.c.drawn < lineups.c.images_wanted,
    )
    if not db.scalar(select(waiting)):
        rendering = (experiments.c.id == experiment_id, experiments.c.state == "rendering")
        db.execute(update(experiments).where(*rendering).values(state="open"))
        jobs.enqueue(db, experiment_id, "analysis")


def record_failure(db: Connection, experiment_id: str, cause: str) -> None:
    """A study that is already running goes on with the lineups that it has."""
    state = case((experiments.c.state == "rendering", "failed"), else_=experiments.c.state)
    change = update(experiments).where(experiments.c.id == experiment_id)
    db.execute(change.values(state=state, error=cause))
