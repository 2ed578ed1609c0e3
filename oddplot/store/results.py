"""What the analysis reads, and the results that it leaves."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, exists, select, text
from sqlalchemy.dialects.postgresql import insert

from oddplot.stats.lineup import LineupInfo
from oddplot.stats.results import Answer, LineupResult
from oddplot.store.schema.experiments import lineups
from oddplot.store.schema.operations import jobs
from oddplot.store.schema.results import results

_LINEUPS = text("""
    select l.id, l.name, l.panels, l.role, l.fresh_nulls, l.factors, l.facts,
        c.wanted as evaluations_wanted, e.state = 'closed' as closed,
        coalesce(i.data_panels, '{}') as data_panels
    from lineups l
    join coverage c on c.lineup_id = l.id
    join experiments e on e.id = l.experiment_id
    left join images i on i.lineup_id = l.id and not l.fresh_nulls
    where l.experiment_id = :experiment and c.wanted is not null order by l.id
""")
_ANSWERS = text("""
    select lineup_id, choice, data_panels
    from ranked_responses join trials using (lineup_id, observer_id)
    join images using (lineup_id, variant)
    where experiment_id = :experiment and turn is not null order by turn
""")


def to_analyze(db: Connection, experiment_id: str) -> dict[int, tuple[LineupInfo, list[Answer]]]:
    answers = defaultdict(list)
    for lineup_id, choice, data_panels in db.execute(_ANSWERS, {"experiment": experiment_id}):
        answers[lineup_id].append(Answer(tuple(choice), tuple(data_panels)))
    rows = db.execute(_LINEUPS, {"experiment": experiment_id}).mappings()
    return {row.id: (LineupInfo(**row), answers[row.id]) for row in rows}


def save(db: Connection, lineup_ids: Sequence[int], computed: Sequence[LineupResult]) -> None:
    rows = [
        {"lineup_id": lineup_id, "result": result.model_dump(mode="json")}
        for lineup_id, result in zip(lineup_ids, computed, strict=True)
    ]
    upsert = insert(results)
    db.execute(upsert.on_conflict_do_update("results_pkey", set_=upsert.excluded), rows)


def current(db: Connection, experiment_id: str) -> tuple[bool, list[LineupResult]]:
    pending = exists().where(jobs.c.experiment_id == experiment_id, jobs.c.kind != "models")
    query = select(results.c.result).join(lineups).where(lineups.c.experiment_id == experiment_id)
    stored = db.scalars(query.order_by(lineups.c.id))
    return not db.scalar(select(pending)), [LineupResult(**result) for result in stored]
