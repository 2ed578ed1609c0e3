"""Choosing the part of a large study's lineups that the live report lists."""

import math

from sqlalchemy import BigInteger, any_, literal, select
from sqlalchemy.dialects.postgresql import ARRAY

from oddplot.report.contents import Window
from oddplot.stats.columns import factor_text
from oddplot.stats.lineup import EVALUATED_ROLES, Factors
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.experiments import lineups

SIZE = 120


def choose(
    experiment: StoredExperiment, total: int, find: str, part: int
) -> tuple[Window, list[int]]:
    """The window on `total` lineups, and the ids of those in it.

    Each word of `find` is a part of the name, or a factor's level as in `design=box`.
    """
    db, words = experiment.db, find.casefold().split()
    ids = select(lineups.c.id).where(
        lineups.c.experiment_id == experiment.id, lineups.c.role.in_(EVALUATED_ROLES)
    )
    if words:
        rows = db.execute(ids.add_columns(lineups.c.name, lineups.c.factors))
        found = [row.id for row in rows if all(_has(word, row.name, row.factors) for word in words)]
        ids, total = ids.where(lineups.c.id == any_(literal(found, ARRAY(BigInteger)))), len(found)
    parts = max(math.ceil(total / SIZE), 1)
    part = min(part, parts)
    listed = db.scalars(ids.order_by(lineups.c.id).offset((part - 1) * SIZE).limit(SIZE))
    return Window(find, total, part, parts), list(listed)


def _has(word: str, name: str, factors: Factors) -> bool:
    levels = (f"{factor}={factor_text(level)}" for factor, level in factors.items())
    own = " ".join(levels).casefold().split()
    return word in name.casefold() or word in own or _plain(word) in own


def _plain(word: str) -> str:
    """As in the page's own searches, `effect=0.30` asks for the level 0.3."""
    factor, _, level = word.rpartition("=")
    try:
        return f"{factor}={factor_text(float(level))}"
    except ValueError:
        return word
