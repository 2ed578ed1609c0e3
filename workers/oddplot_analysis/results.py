"""A job brings one experiment's p-values up to date."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pydantic_core import to_json
from sqlalchemy import text

from oddplot.report.overview import Gist
from oddplot.stats.results import judge
from oddplot.stats.tally import Answer, Tally, tally
from oddplot.store.database import lock_experiment, snapshot, transaction
from oddplot.store.experiments import StoredExperiment, find_experiment
from oddplot.store.frames import as_tuples
from oddplot.store.jobs import Job
from oddplot.store.queue import worker_app
from oddplot.store.responses import StoredLineup, stored_lineups, stored_responses
from oddplot.store.schema.base import DOCUMENT_VERSION
from oddplot_analysis.chores import CHORES
from oddplot_analysis.webhooks import announce_final

_STILL_TALLIED = text("""
    select r.lineup_id, r.tally, r.result::text
    from lineups l join results r on r.lineup_id = l.id join coverage c using (lineup_id, revision)
    where l.experiment_id = :experiment and r.version = :version and r.gist is not null
""").bindparams(version=DOCUMENT_VERSION)
_SET_STOPS = text("""
    update coverage set stopped_after = stop.after
    from unnest(cast(:ids as bigint[]), cast(:stops as int[])) stop (id, after)
    where lineup_id = stop.id
""")
# Only a lineup that is being deleted is locked against this, so skipping it loses nothing.
_SAVE = text("""
    insert into results (lineup_id, version, revision, tally, result, gist)
    select l.id, :version, new.revision, new.tally, new.result, new.gist
    from json_to_recordset(:rows)
        new (id bigint, revision bigint, tally json, result json, gist json)
    join lineups l using (id)
    for key share of l skip locked
    on conflict (lineup_id) do update
    set (version, revision, tally, result, gist, computed_at) = (
        excluded.version, excluded.revision, excluded.tally, excluded.result, excluded.gist,
        excluded.computed_at
    )
""").bindparams(version=DOCUMENT_VERSION)


def update_results(job: Job) -> None:
    """Only the responses of lineups that have changed are read."""
    # The snapshot ends before the arithmetic: while it lasts, dead rows pile up in observers' way.
    with snapshot() as db:
        experiment = find_experiment(db, job.experiment_id)
        lineups = [one for one in stored_lineups(experiment) if one.recorded.evaluations_wanted]
        kept = {r.lineup_id: r for r in db.execute(_STILL_TALLIED, {"experiment": experiment.id})}
        tallies = {lineup_id: Tally(*row.tally) for lineup_id, row in kept.items()}
        tallies |= _recount(experiment, [lineup for lineup in lineups if lineup.id not in kept])

    stops, counted = {}, []
    for lineup in lineups:
        stop = tallies[lineup.id].evaluations if tallies[lineup.id].saved else None
        if stop != lineup.stopped_after:
            stops[lineup.id] = stop
        counted.append((replace(lineup, stopped_after=stop).info, tallies[lineup.id]))
    judged = judge(counted, experiment.study.analysis)
    results = {one.id: result for one, result in zip(lineups, judged, strict=True)}
    changed = [
        {"id": one.id, "revision": one.revision, "tally": tallies[one.id], "result": result}
        | {"gist": Gist.of(result)}
        for one, result in zip(lineups, judged, strict=True)
        if one.id not in kept or result.model_dump_json() != kept[one.id].result
    ]

    # Apart, because observers wait for the first of these and not for the second.
    if stops:
        with transaction() as db:
            lock_experiment(db, experiment.id)
            db.execute(_SET_STOPS, {"ids": list(stops), "stops": list(stops.values())})
    with transaction() as db:
        announce_final(db, experiment.id, results)
        db.execute(_SAVE, {"rows": to_json(changed).decode()})


def _recount(experiment: StoredExperiment, lineups: Sequence[StoredLineup]) -> dict[int, Tally]:
    if not lineups:
        return {}
    lead = experiment.study.analysis.stop_at_lead
    by_name = {lineup.recorded.name: lineup for lineup in lineups}
    tallies = {}
    rows = stored_responses(experiment, lineups)
    wanted = {name: rows.columns[name] for name in ("lineup", "turn", "choice", "data_panel")}
    queued = rows.source.where(wanted["turn"].is_not(None))
    with replace(rows, source=queued, columns=wanted).read() as batches:
        for name, given in groupby(_cells(batches), itemgetter(0)):
            answers = [Answer(choice, shown) for _, _, choice, shown in sorted(given)]
            lineup = by_name.pop(name)
            tallies[lineup.id] = tally(lineup.recorded, answers, lead)
    return tallies | {lineup.id: tally(lineup.recorded, [], lead) for lineup in by_name.values()}


def _cells(batches: pa.RecordBatchReader) -> Iterator[tuple[Any, ...]]:
    for batch in batches:
        names, turns, *picks = batch.columns
        yield from zip(names.to_pylist(), turns.to_pylist(), *map(as_tuples, picks), strict=True)


app = worker_app({"analysis": update_results}, chores=CHORES)
