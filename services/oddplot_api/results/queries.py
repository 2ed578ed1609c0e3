"""The p-values that the analysis worker has stored."""

import pyarrow as pa
import sqlalchemy as sa
from pydantic import BaseModel

from oddplot.stats.export_columns import result_table
from oddplot.stats.lineup import Facts
from oddplot.stats.results import LineupResult, analyze
from oddplot.store import jobs
from oddplot.store.experiments import StoredExperiment
from oddplot.store.responses import stored_lineups
from oddplot.store.schema.base import DOCUMENT_VERSION
from oddplot.store.tidy import Lookup, Tidy
from oddplot_api.tables import Columns

_STORED = sa.text("""
    select l.id, l.facts::text, r.result::text
    from lineups l
    join coverage c on c.lineup_id = l.id
    left join results r on r.lineup_id = l.id and r.version = :version
    where l.experiment_id = :experiment and c.wanted is not null
      and (cast(:ids as bigint[]) is null or l.id = any (cast(:ids as bigint[])))
    order by l.id
""").bindparams(version=DOCUMENT_VERSION)


class Results(BaseModel, use_attribute_docstrings=True):
    up_to_date: bool
    """Whether every response stored before this request is in."""
    error: str | None
    """Why the analysis gave up, if it did. The next response starts it again."""
    simulated: bool
    """The observers are simulated."""
    lineups: list[LineupResult]


def current_results(experiment: StoredExperiment, ids: list[int] | None = None) -> Results:
    """Of every evaluated lineup, or of these. One that is yet to be analysed has no evaluations."""
    job = jobs.pending(experiment.db, experiment.id, "analysis")
    stored = experiment.db.execute(_STORED, {"experiment": experiment.id, "ids": ids}).all()
    new = {row.id for row in stored if row.result is None}
    around = stored_lineups(experiment, min(new), max(new)) if new else []
    unanswered = [(lineup.info, ()) for lineup in around if lineup.id in new]
    blank = iter(analyze(unanswered, experiment.study.analysis))
    return Results(
        up_to_date=job is None,
        error=job.error if job and job.failed_at else None,
        simulated=experiment.study.simulated,
        lineups=[_result(row.result, row.facts) if row.result else next(blank) for row in stored],
    )


def _result(stored: str, facts: str) -> LineupResult:
    """The machine observer may have added to the facts since the analysis."""
    result = LineupResult.model_validate_json(stored)
    result.facts = Facts.model_validate_json(facts)
    return result


def result_rows(experiment: StoredExperiment) -> Tidy:
    table = result_table(current_results(experiment).lineups)
    simulated = pa.repeat(experiment.study.simulated, len(table))
    table = table.append_column("simulated", simulated)
    place = sa.func.generate_series(0, len(table) - 1).column_valued("place")
    columns = {name: Lookup(table[name].combine_chunks(), place) for name in table.column_names}
    return Tidy(experiment.db, sa.select(place).order_by(place), columns)


def result_measures(of: Columns) -> Columns:
    return {
        "lineups": sa.func.count(),
        "lineups_final": sa.func.count().filter(of["final"]),
        "lineups_significant": sa.func.count().filter(of["significant"]),
        "total_evaluations": sa.func.sum(of["evaluations"]).cast(sa.BigInteger),
        "total_saved": sa.func.sum(of["evaluations_saved"]).cast(sa.BigInteger),
        "total_picks": sa.func.sum(of["picks"]),
    }
